"""Attention over token trees: every prefix's keys and values are computed and kept once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor, nn
from transformers import AttentionInterface

MAX_DEPTH = 256  # tokens in one sentence
GROWTH = 8192  # slots; on a CPU, those never written take no memory
TREE_ATTENTION = "anagram_tree"


class Pool:
    """What the model has computed for each node of every live tree, a slot to a node."""

    def __init__(self) -> None:
        self.free: list[int] = []
        self.last = 0  # the slot most recently taken: the highest of its pass
        self.depth = np.zeros(0, np.int64)
        self.lineage = np.zeros((0, MAX_DEPTH), np.int32)  # slots from the root down to each node
        self._stores: dict[object, Tensor] = {}

    def take(self, parent: int) -> int:
        if not self.free:
            size = len(self.depth)
            self.depth = np.pad(self.depth, (0, GROWTH))
            self.lineage = np.pad(self.lineage, ((0, GROWTH), (0, 0)))
            self.free += reversed(range(size, size + GROWTH))
        slot = self.last = self.free.pop()
        depth = self.depth[slot] = self.depth[parent] + 1 if parent >= 0 else 0
        self.lineage[slot] = self.lineage[parent]
        self.lineage[slot, depth:] = slot  # padding too must point at finite values
        return slot

    def write(self, name: object, slots: Tensor, rows: Tensor) -> Tensor:
        store = self._stores.get(name, rows[:0])
        if len(store) <= self.last:
            grown = rows.new_empty((self.last // GROWTH + 1) * GROWTH, *rows.shape[1:])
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
    lineage: Tensor  # [rows, depth]
    visible: Tensor  # [rows, 1, 1, depth] false on padding


def tree_attention(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    """Each row is one token ([rows, heads, 1, size]) that attends to its ancestors in the pool."""
    rows: Rows = options["rows"]
    count, shared_heads, _, size = key.shape

    def gather(name: str, new: Tensor) -> Tensor:
        """The pool holds halves on any device: it is what grows with the number of users."""
        rows.pool.write((name, layer), rows.slots, new[:, :, 0].half())
        past = rows.pool.read((name, layer), rows.lineage.view(-1)).to(new.dtype)
        return past.view(count, -1, shared_heads, size).transpose(1, 2)

    # Heads that share keys stand where a sequence's positions would.
    grouped = query.reshape(count, shared_heads, -1, size)
    out = nn.functional.scaled_dot_product_attention(
        grouped, gather("key", key), gather("value", value), rows.visible, scale=options["scaling"]
    )
    return out.reshape(count, 1, -1, size), None


AttentionInterface.register(TREE_ATTENTION, tree_attention)
