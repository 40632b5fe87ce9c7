"""The neural depth-first search of Nishino, Takase, Hirao and Nagata (2019), as published."""

import math
from itertools import repeat

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags
from anagram_engine.language.languages import is_english
from anagram_engine.lm.tokens import CausalModel, Question, Steps, Tree, sequence_scores
from anagram_engine.models import JUDGE
from anagram_engine.query import Query
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.methods.method import Method
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages.ranking import finds_harm
from anagram_engine.search.stages.word_tokens import WordTokens


class DepthFirst(Method):
    is_as_published = True
    prunes_by_count = True  # which is the paper's K
    no_answer = "No anagram found: the paper's search prunes hard. Try the default method."

    @property
    def model_names(self) -> list[str]:
        model, _ = self.models.names(self.language.code)
        return [model, JUDGE] if is_english(self.language.code) else [model]

    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        self.finalists = Finalists(puzzle)
        model = self.models.causal(self.model_names[0])
        judge = self.models.causal(JUDGE) if JUDGE in self.model_names else None
        yield from _search(self.finalists, model, self.query, judge)


build = DepthFirst


def _search(
    finalists: Finalists, model: CausalModel, query: Query, judge: CausalModel | None
) -> Steps[None]:
    """Add each harmless sentence to `finalists` as it is found. A step is one prefix's visit."""
    puzzle = finalists.puzzle
    packed, word_tokens = puzzle.packed, WordTokens(puzzle, model)
    lengths = np.array([len(word) or 1 for word in puzzle.folded])
    # p(w | t) · len(w)² > η. A word that the user requires has to pass whatever its chance.
    least = (math.log(query.eta) if query.eta else -np.inf) - 2 * np.log(lengths)
    least[list(puzzle.included)] = -np.inf
    found, bound = np.empty(len(lengths), np.int32), -np.inf
    stack: list[tuple[float, tuple[int, ...], Ints]] = [(0.0, puzzle.opening, puzzle.full_bag)]

    def chances(
        words: tuple[int, ...], options: list[tuple[int, ...]], needed: Floats
    ) -> Steps[Floats]:
        """Exact where above `needed`: a first token's probability caps its word's."""
        with Tree(model) as tree:  # a prefix costs no more to redo than one token, and frees memory
            node = tree.path(tree.root, word_tokens.sentence(words))[-1]
            firsts = np.array([tokens[0] for tokens in options])
            scores: Floats = yield Question(tree, np.full(len(options), node), firsts)
            longer = [at for at in np.flatnonzero(scores > needed) if len(options[at]) > 1]
            if longer:
                scores[longer] = yield from sequence_scores(
                    tree, node, [options[i] for i in longer]
                )
        return scores

    steps = 0
    while stack and steps < query.steps:
        so_far, words, rest = stack.pop()
        if so_far <= bound:
            continue
        steps += 1
        if not rest[bags.NUMBER]:
            if not finalists.allows(np.array(words)):
                continue
            if judge and (yield from finds_harm(judge, puzzle, words)):
                continue
            end = yield from chances(words, [(word_tokens.marks[0],)], np.zeros(1))
            finalists.add(np.array([words]), so_far + end)
            if query.bound and len(best := finalists.best()) >= query.count:
                bound = best["score"][query.count - 1]
        elif len(words) - len(puzzle.opening) < packed.max_words:
            fits = found[: bags.fitting(rest, packed.bag, packed.packing.guard, found)]
            if len(fits := fits[packed.size[fits] > 0]):
                needed = np.maximum(least[fits], bound - so_far)
                options = word_tokens.words(fits.tolist(), repeat(not words))
                step = yield from chances(words, options, needed)
                stack += [
                    (so_far + float(step[at]), (*words, int(fits[at])), rest - packed.bag[fits[at]])
                    for at in np.argsort(step)  # the likeliest word goes on top
                    if step[at] > needed[at]
                ]
