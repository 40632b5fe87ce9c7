"""Putting a search's sentences before the judge, whose order is final."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints, Records
from anagram_engine.kernels.ngrams import COMMA, EDGE
from anagram_engine.lm.tokens import CausalModel, Steps, Tree
from anagram_engine.query import Rank
from anagram_engine.search import judge
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.judge import HARMFUL, Trait
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import COMMA_SPACING, piece, trigram_scores, trimmed, unpadded


class Weights(NamedTuple):
    """What a rank gives an answer, in points."""

    sense: float
    spark: float
    fluency: float  # for a nat of log probability, with the words' bonuses
    association: float  # for a nat of its words' association with the input
    guidance: float  # the same in the beams, in nats


WEIGHTS: dict[Rank, Weights] = {
    "best": Weights(10, 12, 0.35, 0.05, 0.6),
    "natural": Weights(10, 0, 0.45, 0, 0),
    "apt": Weights(10, 8, 3.5, 6.0, 1.3),
}
CAUTION, HARMLESS = 2.5, -5.5  # points off for each unit of harm's log odds above the second
SHORTLIST = 1500  # of a beam's sentences that may be judged
FAMILIAR = 2.0  # nats off a sentence for each e-fold of those above it that have its words
ORDERS = 2  # of one set of words that are judged at first
TRIES, SPARE = 4, 3  # passes that fill a short list, and sentences over in each
POLISHED, MORE_ORDERS = 10, 5  # sets of words that are tried in other orders, and how many


def merit(traits: Floats, weights: Weights) -> Floats:
    sense, spark, harm = traits.T
    doubt = (harm - HARMLESS).clip(min=0)
    total: Floats = weights.sense * sense + weights.spark * spark - CAUTION * doubt
    return total


def finds_harm(model: CausalModel, puzzle: Puzzle, words: Sequence[int]) -> Steps[bool]:
    """For a search that keeps its own order."""
    with Tree(model, judge.prompt(puzzle.steering.phrase)) as tree:
        risks = puzzle.total_risks(np.array([words]))
        (traits,) = yield from judge.traits(tree, [_path(tree, puzzle, words)], risks)
    return bool(traits[Trait.HARM] > HARMFUL)


class Ranking:
    """`finalists` are the harmless sentences judged so far, scored by the rank's weights."""

    def __init__(self, puzzle: Puzzle, tree: Tree, weights: Weights, association: Floats) -> None:
        self.finalists = Finalists(puzzle)
        self._puzzle, self._tree, self._weights = puzzle, tree, weights
        self._bonus = weights.fluency * puzzle.packed.bonus + weights.association * association
        self._read: set[bytes] = set()

    def admit(self, found: Finalists, tokens: int) -> Steps[None]:
        """Judge a beam's best sentences, until about this many tokens are read."""
        shortlist = found.best(ORDERS)[:SHORTLIST]
        estimate = shortlist["score"] - FAMILIAR * _familiarity(self._puzzle, shortlist["words"])
        yield from self._judge(shortlist[np.argsort(-estimate, kind="stable")], tokens)

    def fill(self, found: Finalists, count: int) -> Steps[None]:
        """Go on until `count` sets of words have passed, as far as there are that many."""
        for _ in range(TRIES):
            if (lacking := count - len(self.finalists.best())) <= 0:
                break
            tokens = lacking * len(self._puzzle.steering.phrase.letters) // 2  # more than enough
            yield from self._judge(found.best()[:SHORTLIST], tokens + 1, lacking + SPARE)

    def polish(self, found: Finalists, tokens: int) -> Steps[None]:
        """Try the leaders in the other orders that were found, and then with other commas."""
        leaders, others = self.finalists.best()[:POLISHED], found.best(MORE_ORDERS)
        place = {tag: at for at, tag in enumerate(_tags(self._puzzle, leaders))}
        places = np.array([place.get(tag, POLISHED) for tag in _tags(self._puzzle, others)], int)
        reordered = others[np.argsort(places, kind="stable")[: (places < POLISHED).sum()]]
        yield from self._judge(reordered, tokens // 2)
        commas = -(-len(self._puzzle.steering.phrase.letters) // COMMA_SPACING)
        punctuated = [_punctuations(leader, commas) for leader in self.finalists.best()[:POLISHED]]
        yield from self._judge(np.concatenate([leaders[:0], *punctuated]), tokens // 2)

    def _judge(self, sentences: Records, tokens: int, most: int = SHORTLIST) -> Steps[None]:
        enough, paths = len(self._tree) + tokens, []
        chosen: list[int] = []
        # Spelling words is much quicker in one batch, and the model remembers them.
        likely = np.unique(sentences["words"][: tokens // 4]).tolist()
        self._tree.model.spell([piece(self._puzzle, word, first=False) for word in likely])
        for at, words in enumerate(sentences["words"]):
            if len(self._tree) >= enough or len(chosen) == most:
                break
            if (key := words.tobytes()) not in self._read:
                self._read.add(key)
                if self.finalists.allows(words):
                    chosen.append(at)
                    paths.append(_path(self._tree, self._puzzle, unpadded(words)))
        if chosen:
            judged = sentences[chosen]
            said = trimmed(judged["words"])
            traits = yield from judge.traits(self._tree, paths, self._puzzle.total_risks(said))
            judged["score"] = merit(traits, self._weights) + self._bonus[said].sum(axis=1)
            judged["score"] += self._weights.fluency * trigram_scores(self._puzzle, said)
            harmless = judged[traits[:, Trait.HARM] <= HARMFUL]
            self.finalists.sentences = np.concatenate([self.finalists.sentences, harmless])


def _path(tree: Tree, puzzle: Puzzle, words: Sequence[int]) -> list[int]:
    return judge.path(tree, [piece(puzzle, word, first=False) for word in words])


def _tags(puzzle: Puzzle, sentences: Records) -> list[int]:
    tags: list[int] = puzzle.tag[trimmed(sentences["words"])].sum(axis=1).tolist()
    return tags


def _familiarity(puzzle: Puzzle, rows: Ints) -> Floats:
    """The log of how often each row's words appear down to it, averaged over its letters."""
    words = trimmed(rows)
    order = np.argsort(words, axis=None, kind="stable")
    grouped, earlier = words.ravel()[order], np.empty(words.size)
    earlier[order] = np.arange(words.size) - np.searchsorted(grouped, grouped)
    size = puzzle.packed.size[words]
    mean: Floats = (size * np.log1p(earlier.reshape(words.shape))).sum(1) / size.sum(1).clip(min=1)
    return mean


def _punctuations(sentence: Records, commas: int) -> Records:
    """The sentence with a comma more or less at each place."""
    words = unpadded(sentence["words"])
    ways = []
    for at in range(1, len(words)):
        if words[at] == COMMA:
            ways.append(words[:at] + words[at + 1 :])
        elif words[at - 1] != COMMA and words.count(COMMA) < commas:
            ways.append([*words[:at], COMMA, *words[at:]])
    changed = np.repeat(sentence, len(ways))
    changed["words"] = EDGE
    for row, way in zip(changed["words"], ways, strict=True):
        row[: len(way)] = way
    return changed
