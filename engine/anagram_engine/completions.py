"""What a bag of leftover letters is worth, judged without word order."""

import math
from typing import NamedTuple

import numpy as np

from anagram_engine import bags
from anagram_engine.arrays import Floats, Ints
from anagram_engine.bags import NUMBER
from anagram_engine.compiled import compiled
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.puzzle import Board

MAX_BAGS = 600_000  # about 24 letters
MIXING = 1.2  # the weight of the estimate that stands in for the table beyond that

LOG_FACTORIAL = np.log(np.arange(MAX_LETTERS + 1).clip(min=1)).cumsum()


class Completions(NamedTuple):
    # By a bag's number; both are empty when the puzzle has too many bags.
    best: Floats  # the top unigram score of words that use up the bag, or -inf if none do
    fewest: Ints  # the least number of words that do
    # [symbols, count]. Summed over a bag: the log chance that ordinary text of its length has just
    # these letters. It falls as a bag grows lopsided, so awkward letters get spent early.
    balance: Floats


def tabulate(board: Board, caution: float = 1) -> Completions:
    counts = board.packing.counts
    amounts = np.arange(counts.max(initial=0) + 1)
    orders = LOG_FACTORIAL[amounts]
    balance = (caution * MIXING * (np.outer(board.symbol, amounts) - orders)).astype(np.float32)
    total = math.prod((counts + 1).tolist())
    total *= total <= MAX_BAGS
    table = Completions(np.full(total, -np.inf, np.float32), np.full(total, 100, np.int8), balance)
    if total:
        words = np.flatnonzero(board.size)
        first_symbol = (board.counts[words].cumsum(axis=1) == 0).sum(axis=1)
        order = np.argsort(first_symbol, kind="stable")
        starts = np.searchsorted(first_symbol[order], np.arange(len(counts) + 1))
        gain = (board.ngrams.unigram + board.bonus)[words[order]]
        scratch = np.zeros_like(counts), np.zeros(3, np.int64), np.empty(len(words), np.int32)
        _fill(table, board.packing, board.bag[words[order]], gain, starts, *scratch)
    return table


@compiled
def _fill(
    table: Completions,
    packing: bags.Packing,
    words: Ints,
    gain: Floats,
    starts: Ints,
    counts: Ints,
    bag: Ints,
    found: Ints,
) -> None:
    """Some word must spend a bag's first symbol, so only the words that start there are tried."""
    best, fewest, _ = table
    best[0] = fewest[0] = 0
    for number in range(1, len(best)):
        symbol = 0  # count up like an odometer; the wheel that advances is the first one in use
        while counts[symbol] == packing.counts[symbol]:
            for lane in range(3):
                bag[lane] -= counts[symbol] * packing.unit[symbol, lane]
            counts[symbol] = 0
            symbol += 1
        counts[symbol] += 1
        for lane in range(3):
            bag[lane] += packing.unit[symbol, lane]
        start, end = starts[symbol], starts[symbol + 1]
        for at in range(bags.fitting(bag, words[start:end], packing.guard, found)):
            word = start + found[at]
            rest = number - words[word, NUMBER]
            best[number] = max(best[number], best[rest] + gain[word])
            fewest[number] = min(fewest[number], fewest[rest] + 1)
