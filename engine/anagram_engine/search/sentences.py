"""Finished anagrams as rows of words, and how they are written."""

from collections.abc import Sequence

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels.ngrams import COMMA, EDGE, log_probability
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.search.puzzle import Puzzle

COMMA_SPACING = 12  # letters of input for each comma allowed
MARKS = ".?!"

# A row of words, padded with at least one EDGE.
WORDS = np.dtype((np.int16, MAX_LETTERS + MAX_LETTERS // COMMA_SPACING + 1))
# The mark is an index into MARKS.
SENTENCE = np.dtype([("words", WORDS), ("score", "f8"), ("mark", "i1")])


def unpadded(words: Ints) -> list[int]:
    listed: list[int] = words.tolist()
    return listed[: listed.index(EDGE)]


def piece(puzzle: Puzzle, word: int, first: bool) -> str:
    """The text that a word adds to a sentence."""
    if word == COMMA:
        return ","
    text = puzzle.words[word]
    return puzzle.alphabet.capitalised(text) if first else f" {text}"


def written(puzzle: Puzzle, words: Sequence[int]) -> str:
    return "".join(piece(puzzle, word, at == 0) for at, word in enumerate(words))


def trigram_scores(puzzle: Puzzle, words: Ints) -> Floats:
    """The log probability of each row of words as a whole sentence."""
    model = puzzle.packed.ngrams
    return np.array([log_probability(model, [*row[row > EDGE].tolist(), EDGE]) for row in words])


def best_orders(puzzle: Puzzle, words: Ints, scores: Floats, orders: int) -> Ints:
    """Where the best rows of words are, best first, with at most `orders` of each set of words."""
    ranked: Ints = np.argsort(-scores, kind="stable")
    sets = puzzle.tag[trimmed(words)].sum(axis=1)[ranked]
    grouped = np.argsort(sets, kind="stable")
    place = np.arange(len(sets)) - np.searchsorted(sets[grouped], sets[grouped])
    return ranked.take(np.sort(grouped[place < orders]))


def trimmed(words: Ints) -> Ints:
    """Rows of words with EDGE for their commas, and no more padding than they need."""
    return words[:, : words.any(axis=0).sum()].clip(min=EDGE)
