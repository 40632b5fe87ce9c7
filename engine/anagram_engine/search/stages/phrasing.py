"""Ranking a ready language's sentences by how much they are built like its phrases."""

from itertools import pairwise

import numpy as np

from anagram_engine.kernels.ngrams import find_pair
from anagram_engine.language.grammar import Patterns
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.sentences import unpadded

POOL, ORDERS = 600, 4  # sentences that are ranked, and of one set of words

# In tenths of a point of sense, by regression on 2,000 labels in German, Spanish and French.
BEAM = 0.25  # for a nat of the beam's own score
AFFINITY = 0.9  # for a nat of neighbouring kinds' affinity
PATTERN = 1.9  # for each e-fold of the phrases that have the sentence's row of kinds
PAIR, WORD, UNLISTED = 3.0, -4.5, -1.3  # for each: a pair that the phrases show, a word, a guess
ONE_WORD = 8.0  # not fitted: whoever has a one-word anagram wants to see it


def rank(finalists: Finalists, patterns: Patterns) -> Finalists:
    puzzle, pool = finalists.puzzle, finalists.best(ORDERS)[:POOL]
    affinity, counts = patterns.affinity.tolist(), patterns.counts
    # A word that the lexicon was given later counts as its last, which is rare and unlisted.
    kind = patterns.word_kind.take(puzzle.ids, mode="clip").tolist()
    cost = (WORD + np.where(patterns.is_listed.take(puzzle.ids, mode="clip"), 0, UNLISTED)).tolist()

    def merit(words: list[int]) -> float:
        kinds = tuple(kind[word] for word in words)
        total: float = sum(cost[word] for word in words) + PATTERN * np.log1p(counts[kinds])
        if len(words) == 1:
            return total + ONE_WORD
        total += AFFINITY * sum(affinity[a][b] for a, b in pairwise([0, *kinds, 0]))
        shown = sum(find_pair(puzzle.packed.ngrams, a, b) >= 0 for a, b in pairwise(words))
        return total + PAIR * shown

    pool["score"] = BEAM * pool["score"] + [merit(unpadded(row)) for row in pool["words"]]
    return Finalists(puzzle, pool)
