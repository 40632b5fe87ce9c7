"""The sentences that a search has finished, and which of them are shown."""

from collections import Counter
from itertools import islice

import numpy as np

from anagram_engine.arrays import Floats, Ints, Records
from anagram_engine.kernels.ngrams import EDGE
from anagram_engine.letters import spells
from anagram_engine.query import Answer
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import MARKS, SENTENCE, best_orders, trimmed, unpadded, written

POOL = 100  # sentences that the answers are picked from, at least
SAMENESS = 9.0  # off an answer for saying all that one above it says
SLIGHT = 2  # letters of each word that carry no idea, so that "a" and "is" count for nothing


class Finalists:
    """Mere echoes of the input never enter, and what the puzzle forbids never leaves."""

    def __init__(self, puzzle: Puzzle, *sentences: Records) -> None:
        self.puzzle = puzzle
        self.sentences = np.concatenate([np.empty(0, SENTENCE), *sentences])

    def __len__(self) -> int:
        return len(self.sentences)

    def add(self, words: Ints, score: Floats, mark: Ints | int = 0) -> None:
        new = np.zeros(len(words), SENTENCE)
        new["words"][:, : words.shape[1]] = words
        new["score"], new["mark"] = score, mark
        suspects = np.flatnonzero(self.puzzle.in_input[trimmed(words)].all(axis=1))
        echoes = [at for at in suspects if self._echoes(words[at])]
        self.sentences = np.concatenate([self.sentences, np.delete(new, echoes)])

    def _folded(self, words: Ints) -> list[str]:
        return [self.puzzle.folded[word] for word in words[words > EDGE]]

    def _echoes(self, words: Ints) -> bool:
        return spells(Counter(self._folded(words)), self.puzzle.steering.phrase.letters)

    def allows(self, words: Ints) -> bool:
        return self.puzzle.allows(*(self.puzzle.words[w] for w in words[words > EDGE].tolist()))

    def above(self, others: Finalists) -> Finalists:
        """These and then the others, whose scores come from weaker models and so are lowered."""
        both = Finalists(self.puzzle, self.sentences, others.sentences)
        drop = others.sentences["score"].max(initial=-np.inf)
        drop -= self.sentences["score"].min(initial=np.inf)
        both.sentences["score"][len(self) :] -= max(drop, 0)
        return both

    def best(self, orders: int = 1) -> Records:
        """Best first, with at most this many orders of each set of words."""
        sentences = self.sentences  # read once: a search may be adding to them
        return sentences[best_orders(self.puzzle, sentences["words"], sentences["score"], orders)]

    def answers(self, count: int, varied: bool = True) -> tuple[Answer, ...]:
        """Picked greedily, each pick marking down the sentences that share its ideas."""
        ranked = self.best()
        allowed = (at for at, words in enumerate(ranked["words"]) if self.allows(words))
        pool = ranked[list(islice(allowed, max(count, POOL)))]
        said = [self._folded(words) for words in pool["words"]]
        unspaced, ideas = np.array(list(map("".join, said))), _ideas(said)
        overlap, picked, answers = np.zeros(len(pool)), np.zeros(len(pool), bool), []
        sameness = SAMENESS if varied else 0
        for _ in range(min(count, len(pool))):
            worth = np.where(picked, -np.inf, pool["score"] - sameness * overlap)
            pick = worth.argmax()
            text = written(self.puzzle, unpadded(pool["words"][pick]))
            mark = MARKS[pool["mark"][pick]].strip(".")
            answers.append(Answer(text + mark, round(float(worth[pick]), 2)))
            picked[pick] = True
            shared = ideas[:, ideas[pick] > 0].sum(axis=1)
            shared[unspaced == unspaced[pick]] = 2  # "home page" after "homepage"
            overlap = np.maximum(overlap, shared) + 0.25 * np.minimum(overlap, shared)
        return tuple(answers)


def _ideas(sentences: list[list[str]]) -> Floats:
    """[sentences, stems] each word's share of what its sentence says."""
    column: dict[str, int] = {}
    shares = np.zeros((len(sentences), sum(map(len, sentences))))
    for row, words in enumerate(sentences):
        for word in words:
            stem = column.setdefault(word.rstrip("s")[:5], len(column))
            shares[row, stem] = max(len(word) - SLIGHT, 0)
    normalised: Floats = shares[:, : len(column)] / shares.sum(axis=1, keepdims=True).clip(min=1)
    return normalised
