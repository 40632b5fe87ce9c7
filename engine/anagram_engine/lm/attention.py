"""Attention over token trees: every prefix's keys and values are computed and kept once.

Neighbouring rows have most of their ancestors in common, so a block of rows fetches them together.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anagram_engine.arrays import Ints
from anagram_engine.kernels import ancestry
from anagram_engine.lm.layers import Placement
from anagram_engine.lm.pool import Pool

MAX_DEPTH = 256  # tokens in one sentence
BLOCK = 16  # rows


class Batch(NamedTuple):
    """The nodes in one pass."""

    tokens: Tensor  # [rows]
    slots: Tensor  # [rows]
    depth: Tensor  # [rows]
    ancestors: Tensor  # [blocks, columns] as slots
    visible: Tensor  # [blocks, BLOCK, columns]


def batch_of(tokens: Ints, slots: Ints, pool: Pool, place: Placement) -> Batch:
    """Where the device pads, the last row is repeated, and so is merely computed again."""
    tokens, slots = place.padded(tokens), place.padded(slots)
    depth, blocks = pool.depth[slots], math.ceil(len(slots) / BLOCK)
    in_blocks = slots.take(np.arange(blocks * BLOCK), mode="clip").reshape(blocks, BLOCK)
    room = place.padded_size(BLOCK * (int(depth.max()) + 1))
    ancestors, visible = np.empty((blocks, room), np.int64), np.zeros((blocks, BLOCK, room), bool)
    used = ancestry.gather(in_blocks, pool.parent, pool.column, ancestors, visible)
    columns = place.padded_size(used)
    arrays = tokens, slots, depth, ancestors[:, :columns].copy(), visible[..., :columns].copy()
    return Batch._make(torch.as_tensor(array, device=place.device) for array in arrays)


@dataclass
class Attention:
    """For the layers of one pass."""

    pool: Pool
    batch: Batch
    _masks: dict[int, Tensor] = field(default_factory=dict)

    def __call__(
        self, layer: object, query: Tensor, memory: Tensor, scale: float | None = None
    ) -> Tensor:
        """Each row's token attends to its ancestors in the pool. Returns [rows, width].

        `query` is [rows, heads, size]. `memory` is the same with the keys' heads, then the values'.
        """
        (rows, heads, size), (blocks, columns) = query.shape, self.batch.ancestors.shape
        shared, dtype = memory.shape[1] // 2, torch.float32 if query.is_cpu else query.dtype
        # The pool holds halves on any device: it is what grows with the number of users.
        self.pool.write(layer, self.batch.slots, memory if memory.itemsize == 2 else memory.half())
        past = self.pool.read(layer, self.batch.ancestors.view(-1)).to(dtype)
        keys, values = past.view(blocks, columns, -1, size).transpose(1, 2).chunk(2, 1)
        # Heads that share keys stand where more of a sequence's positions would.
        whole = functional.pad(query, (0, 0, 0, 0, 0, blocks * BLOCK - rows)).to(dtype)
        grouped = whole.view(blocks, BLOCK, shared, -1, size).transpose(1, 2).flatten(2, 3)
        mask = self._mask(heads // shared, dtype)
        out = functional.scaled_dot_product_attention(grouped, keys, values, mask, scale=scale)
        ungrouped: Tensor = out.unflatten(2, (BLOCK, -1)).transpose(1, 2)
        contiguous = ungrouped.to(query.dtype, memory_format=torch.contiguous_format)
        return contiguous.reshape(blocks * BLOCK, -1)[:rows]

    def _mask(self, group: int, dtype: torch.dtype) -> Tensor:
        """[blocks, 1, BLOCK × group, columns], to be added to the scores."""
        if group not in self._masks:
            visible = self.batch.visible.repeat_interleave(group, 1)[:, None]
            self._masks[group] = torch.where(visible, 0, -math.inf).to(dtype)
        return self._masks[group]
