"""The best few of a stream of candidates, for compiled loops."""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.compiled import compiled
from anagram_engine.ngrams import NEVER


class Heap(NamedTuple):
    """The least promising is on top. The caller keeps each candidate in an array, at its slot."""

    promise: Floats
    slot: Ints


def empty(room: int) -> Heap:
    return Heap(np.full(room, NEVER / 2, np.float32), np.arange(room))


def kept(heap: Heap) -> Ints:
    """The slots in use."""
    return heap.slot[heap.promise > NEVER / 2]


@compiled
def replace_top(heap: Heap, promise: float) -> int:
    """Evict the least promising candidate, and return its slot for the new one."""
    promises, slots = heap.promise, heap.slot
    slot: int = slots[0]
    at, child = 0, 1
    while child < len(promises):
        child += child + 1 < len(promises) and promises[child + 1] < promises[child]
        if promises[child] >= promise:
            break
        promises[at], slots[at] = promises[child], slots[child]
        at, child = child, 2 * child + 1
    promises[at], slots[at] = promise, slot
    return slot
