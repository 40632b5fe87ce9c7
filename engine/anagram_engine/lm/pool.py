"""What a model has computed for each node of every live tree, a slot to a node."""

import numpy as np
from torch import Tensor

from anagram_engine.arrays import Ints
from anagram_engine.kernels import ancestry

LEAST = 8192  # slots; on a CPU, those never written take no memory


class Pool:
    """It doubles when it is full, and halves when all that is in use lies in its first quarter."""

    def __init__(self) -> None:
        self._is_taken = np.zeros(LEAST, bool)
        self.parent, self.depth = np.zeros((2, LEAST), np.int64)
        self.column = np.full(LEAST, -1)  # scratch space for `ancestry.gather`
        self._stores: dict[object, Tensor] = {}

    @property
    def size(self) -> int:
        return len(self._is_taken)

    @property
    def in_use(self) -> int:
        return int(np.count_nonzero(self._is_taken))

    def take(self, count: int) -> Ints:
        """The lowest free slots, so that the others stay untouched."""
        while self.size - self.in_use < count:
            self._resize(2 * self.size)
        slots = np.flatnonzero(~self._is_taken)[:count]
        self._is_taken[slots] = True
        return slots

    def link(self, slots: Ints, parents: Ints) -> None:
        """A root's parent is -1."""
        self.parent[slots] = parents
        ancestry.deepen(slots, self.parent, self.depth)

    def release(self, slots: Ints) -> None:
        self._is_taken[slots] = False

    def shrink(self) -> None:
        while self.size > LEAST and not self._is_taken[self.size // 4 :].any():
            self._resize(self.size // 2)

    def _resize(self, size: int) -> None:
        try:
            self._resize_stores(size)
        except RuntimeError:  # out of memory: give back what the first stores took
            self._resize_stores(self.size)
            raise
        self._is_taken, self.parent, self.depth = (
            np.pad(array[:size], (0, max(size - len(array), 0)))
            for array in (self._is_taken, self.parent, self.depth)
        )
        self.column = np.full(size, -1)

    def _resize_stores(self, size: int) -> None:
        for name in self._stores:  # one at a time, to need little room
            self._stores[name] = _resized(self._stores[name], size)

    def write(self, name: object, slots: Tensor, rows: Tensor) -> None:
        if name not in self._stores:
            self._stores[name] = _resized(rows[:0], self.size)
        self._stores[name].index_copy_(0, slots, rows)

    def read(self, name: object, slots: Tensor) -> Tensor:
        return self._stores[name].index_select(0, slots)


def _resized(store: Tensor, size: int) -> Tensor:
    if len(store) == size:
        return store
    new = store.new_empty(size, *store.shape[1:])
    new[: len(store)] = store[:size]
    return new
