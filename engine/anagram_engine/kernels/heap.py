"""The best few of a stream of candidates, for compiled loops."""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels.compiled import compiled
from anagram_engine.kernels.ngrams import NEVER


class Heap(NamedTuple):
    """The lowest estimate is on top. The caller keeps each candidate in an array, at its slot."""

    estimate: Floats
    slot: Ints


def empty(room: int) -> Heap:
    return Heap(np.full(room, NEVER / 2, np.float32), np.arange(room))


def kept(heap: Heap) -> Ints:
    """The slots in use."""
    return heap.slot[heap.estimate > NEVER / 2]


@compiled
def replace_top(heap: Heap, estimate: float) -> int:
    """Evict the candidate with the lowest estimate, and return its slot for the new one."""
    estimates, slots = heap.estimate, heap.slot
    slot: int = slots[0]
    at, child = 0, 1
    while child < len(estimates):
        if child + 1 < len(estimates) and estimates[child + 1] < estimates[child]:
            child += 1
        if estimates[child] >= estimate:
            break
        estimates[at], slots[at] = estimates[child], slots[child]
        at, child = child, 2 * child + 1
    estimates[at], slots[at] = estimate, slot
    return slot
