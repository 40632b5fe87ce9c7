"""What a bag of leftover letters is worth, judged without word order."""

import math
from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.compiled import compiled
from anagram_engine.kernels.packed import PackedPuzzle
from anagram_engine.letters import MAX_LETTERS

MAX_BAGS = 600_000  # about 24 letters
MIXING = 1.2  # the weight of the estimate that stands in for the table beyond that
FAST_WHEELS = 5  # symbols whose counts run through while one shortlist of words serves

LOG_FACTORIAL = np.log(np.arange(MAX_LETTERS + 1).clip(min=1)).cumsum()


class Completions(NamedTuple):
    # By a bag's number; both are empty when the puzzle has too many bags.
    best: Floats  # the top unigram score of words that use up the bag, or -inf if none do
    fewest: Ints  # the least number of words that do
    # [symbols, count]. Summed over a bag: the log chance that ordinary text of its length has just
    # these letters. It falls as a bag grows lopsided, so awkward letters get spent early.
    balance: Floats


class _Words(NamedTuple):
    """Sorted by the first symbol that they spend."""

    bag: Ints
    gain: Floats
    start: Ints  # [symbols + 1]


def tabulate(packed: PackedPuzzle, caution: float = 1) -> Completions:
    counts = packed.packing.counts
    amounts = np.arange(counts.max(initial=0) + 1)
    orders = LOG_FACTORIAL[amounts]
    balance = (caution * MIXING * (np.outer(packed.symbol, amounts) - orders)).astype(np.float32)
    total = math.prod((counts + 1).tolist())
    if total > MAX_BAGS:
        total = 0
    table = Completions(np.full(total, -np.inf, np.float32), np.full(total, 100, np.int8), balance)
    if total:
        words = _spenders(packed)
        shortlist = _Words._make(map(np.empty_like, words))
        scratch = np.zeros_like(counts), np.zeros(3, int), np.empty(len(words.gain), np.int32)
        _fill(table, packed.packing, words, shortlist, *scratch)
    return table


def _spenders(packed: PackedPuzzle) -> _Words:
    """The best word for each bag that a word spends."""
    gain, words = packed.gain, np.flatnonzero(packed.size)
    words = words[np.argsort(-gain[words])]
    words = words[np.unique(packed.bag[words, NUMBER], return_index=True)[1]]
    first_symbol = (packed.counts[words].cumsum(axis=1) == 0).sum(axis=1)
    order = np.argsort(first_symbol, kind="stable")
    start = np.searchsorted(first_symbol[order], np.arange(len(packed.symbol) + 1))
    return _Words(packed.bag[words[order]], gain[words[order]], start)


@compiled
def _narrow(words: _Words, bag: Ints, guard: Ints, shortlist: _Words, found: Ints) -> None:
    """Copy the words that fit the bag to the shortlist."""
    count = bags.fitting(bag, words.bag, guard, found)
    for at in range(count):
        shortlist.gain[at] = words.gain[found[at]]
        for lane in range(3):
            shortlist.bag[at, lane] = words.bag[found[at], lane]
    for symbol in range(len(words.start)):
        shortlist.start[symbol] = np.searchsorted(found[:count], words.start[symbol])


@compiled
def _fill(
    table: Completions,
    packing: bags.Packing,
    words: _Words,
    shortlist: _Words,
    counts: Ints,
    bag: Ints,
    found: Ints,
) -> None:
    """Some word must spend a bag's first symbol, so only the words that start there are tried."""
    best, fewest, _ = table
    best[0] = fewest[0] = 0
    fast = min(FAST_WHEELS, len(counts))
    for number in range(1, len(best)):
        symbol = 0  # count up like an odometer; the wheel that advances is the first one in use
        while counts[symbol] == packing.counts[symbol]:
            _turn(bag, packing, symbol, -counts[symbol])
            counts[symbol] = 0
            symbol += 1
        counts[symbol] += 1
        _turn(bag, packing, symbol, 1)
        if symbol >= fast or number == 1:  # rule out the words that no turn of the fast wheels fits
            for wheel in range(fast):
                _turn(bag, packing, wheel, packing.counts[wheel] - counts[wheel])
            _narrow(words, bag, packing.guard, shortlist, found)
            for wheel in range(fast):
                _turn(bag, packing, wheel, counts[wheel] - packing.counts[wheel])
        start, end = shortlist.start[symbol], shortlist.start[symbol + 1]
        top, least = best[number], fewest[number]
        for at in range(bags.fitting(bag, shortlist.bag[start:end], packing.guard, found)):
            word = start + found[at]
            rest = number - shortlist.bag[word, NUMBER]
            top, least = max(top, best[rest] + shortlist.gain[word]), min(least, fewest[rest] + 1)
        best[number], fewest[number] = top, least


@compiled
def _turn(bag: Ints, packing: bags.Packing, symbol: int, by: int) -> None:
    for lane in range(3):
        bag[lane] += by * packing.unit[symbol, lane]
