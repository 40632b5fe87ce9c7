"""Attention over token trees: every prefix's keys and values are computed and kept once."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

MAX_DEPTH = 256  # tokens in one sentence
GROWTH = 8192  # slots; on a CPU, those never written take no memory


class Pool:
    """What the model has computed for each node of every live tree, a slot to a node."""

    def __init__(self) -> None:
        self.free: list[int] = []
        self.highest = 0  # of the slots ever taken
        self.depth = np.zeros(0, np.int64)
        self.lineage = np.zeros((0, MAX_DEPTH), np.int32)  # slots from the root down to each node
        self._stores: dict[object, Tensor] = {}

    def take(self, parent: int) -> int:
        if not self.free:
            size = len(self.depth)
            self.depth = np.pad(self.depth, (0, GROWTH))
            self.lineage = np.pad(self.lineage, ((0, GROWTH), (0, 0)))
            self.free += reversed(range(size, size + GROWTH))
        slot = self.free.pop()
        self.highest = max(self.highest, slot)
        depth = self.depth[slot] = self.depth[parent] + 1 if parent >= 0 else 0
        self.lineage[slot] = self.lineage[parent]
        self.lineage[slot, depth:] = slot  # padding too must point at finite values
        return slot

    def write(self, name: object, slots: Tensor, rows: Tensor) -> Tensor:
        store = self._stores.get(name, rows[:0])
        if len(store) <= self.highest:
            grown = rows.new_empty((self.highest // GROWTH + 1) * GROWTH, *rows.shape[1:])
            grown[: len(store)] = store
            store = self._stores[name] = grown
        return store.index_copy_(0, slots, rows)

    def read(self, name: object, slots: Tensor) -> Tensor:
        return self._stores[name].index_select(0, slots)


@dataclass(frozen=True)
class Rows:
    """The nodes in one pass."""

    pool: Pool
    slots: Tensor  # [rows]
    depth: Tensor  # [rows]
    lineage: Tensor  # [rows, depths]
    visible: Tensor  # [rows, 1, 1, depths] false on padding

    def attend(
        self, layer: object, query: Tensor, memory: Tensor, scale: float | None = None
    ) -> Tensor:
        """Each row's token attends to its ancestors in the pool. Returns [rows, width].

        `query` is [rows, heads, size]. `memory` is the same with the keys' heads, then the values'.
        """
        count, size = len(query), query.shape[-1]
        # The pool holds halves on any device: it is what grows with the number of users.
        self.pool.write(layer, self.slots, memory.half())
        past = self.pool.read(layer, self.lineage.view(-1)).to(query.dtype)
        keys, values = past.view(count, -1, *memory.shape[1:]).transpose(1, 2).chunk(2, 1)
        # Heads that share keys stand where a sequence's positions would.
        grouped = query.reshape(count, keys.shape[1], -1, size)
        out = scaled_dot_product_attention(grouped, keys, values, self.visible, scale=scale)
        return out.reshape(count, -1)
