"""Apt anagrams: what each word is worth in a remark on the input."""

import numpy as np

from anagram_engine.bags import NUMBER
from anagram_engine.beam import top
from anagram_engine.completions import tabulate
from anagram_engine.puzzle import KEPT_STEM, Puzzle
from anagram_engine.tokens import Embed, Model, Steps

WORDS = 700  # embedded for one query

# In nats, on top of the puzzle's own bonuses.
CLOSENESS = 10.0  # for each unit of a word's cosine above the typical word's
FAMILIARITY = 0.4  # share of a word's log frequency: the subject already favours its rare words
PER_WORD = -0.5
NAME = -3.0  # any name is close to any other
STEM = -3.0  # for a piece of the input, whose closeness says nothing
FILLER = -4.0  # for "ah", "lo" and the like

FILLER_FREQUENCY = -8.0  # natural log; a word of one or two letters that is rarer is a filler


def guide(puzzle: Puzzle, model: Model, subject: str) -> Steps[Puzzle]:
    """Reward the words that bear on the subject, so that the search goes their way."""
    board, table = puzzle.board, tabulate(puzzle.board)
    bonus = PER_WORD + FAMILIARITY * puzzle.frequency + NAME * puzzle.is_name
    bonus += STEM * (puzzle.echo == KEPT_STEM)
    bonus += FILLER * (board.size <= 2) * (puzzle.frequency < FILLER_FREQUENCY)
    bonus[board.size == 0] = 0

    promise = board.ngrams.unigram + board.bonus + board.size
    if len(table.best):
        promise += table.best[puzzle.full_bag[NUMBER] - board.bag[:, NUMBER]] - board.size
    promise[(board.size < 3) | (puzzle.echo < 0)] = -np.inf
    words = top(promise, min(WORDS, int(np.isfinite(promise).sum())))
    if len(words):
        vectors = yield Embed(model, [subject, *(puzzle.words[word] for word in words)])
        cosine = vectors[1:] @ vectors[0]
        bonus[words] += CLOSENESS * (cosine - np.median(cosine)).clip(min=0)
    return puzzle.with_bonus(bonus)
