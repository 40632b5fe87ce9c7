"""Multisets of letters, packed so that testing and spending a word are a few subtractions.

A bag is three integers. The first numbers it among the sub-multisets of the puzzle's letters, in
mixed radix; 60 letters have at most 2**60 of them. The other two hold a bit field per letter with
a guard bit on top, which a subtraction clears if the letter runs out.
"""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Ints
from anagram_engine.kernels.compiled import compiled

NUMBER = 0


class Packing(NamedTuple):
    counts: Ints  # [letters] the full bag
    unit: Ints  # [letters, 3] a bag of one such letter
    guard: Ints  # [3] a bag with only the guard bits set


def packing(counts: Ints) -> Packing:
    unit, guard = np.zeros((len(counts), 3), np.int64), np.zeros(3, np.int64)
    lane, shift, stride = 1, 0, 1
    for letter, count in enumerate(counts.tolist()):
        width = count.bit_length() + 1
        if shift + width > 63:
            lane, shift = 2, 0
        unit[letter, NUMBER], unit[letter, lane] = stride, 1 << shift
        shift, stride = shift + width, stride * (count + 1)
        guard[lane] |= 1 << (shift - 1)
    return Packing(counts.astype(np.int64), unit, guard)


@compiled
def fitting(bag: Ints, words: Ints, guard: Ints, found: Ints) -> int:
    """Write into `found` which of the words' bags ([words, 3]) fit in `bag`; return how many."""
    low_guard, high_guard = guard[1], guard[2]
    low, high = bag[1] | low_guard, bag[2] | high_guard
    count = 0
    for word in range(len(words)):
        found[count] = word
        short = (~(low - words[word, 1]) & low_guard) | (~(high - words[word, 2]) & high_guard)
        count += 0 if short else 1  # compiles to no branch, which would often be mispredicted
    return count
