"""The adapter to a causal language model: the only place that calls one."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from anagram_engine.arrays import Floats, Ints
from anagram_engine.lm.attention import Pool, Rows
from anagram_engine.lm.decoders import Decoder
from anagram_engine.lm.tokens import Question, Tree

REMEMBERED = 50_000  # words' tokens, in about 10 MB


class LanguageModel:
    def __init__(
        self, decoder: Decoder, tokenizer: Tokenizer, opener: int, device: torch.device
    ) -> None:
        self._decoder, self._tokenizer, self._pool = decoder, tokenizer, Pool()
        self._spelled: dict[str, tuple[int, ...]] = {}
        self._running = threading.Lock()  # a rating does not queue with the searches
        self.device = device
        self.batch = 256 if self.device.type == "cpu" else 4096  # rows in one pass
        self.start: list[int] = [opener, *self.encode(["\n"])[0]]

    def encode(self, pieces: Sequence[str]) -> list[tuple[int, ...]]:
        encoded = self._tokenizer.encode_batch_fast(list(pieces), add_special_tokens=False)
        return [tuple(piece.ids) for piece in encoded]

    def spell(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        """`encode` with a memory, as searches keep meeting the same words."""
        known = self._spelled
        if new := [word for word in words if word not in known]:
            known.update(zip(new, self.encode(new), strict=True))
            if len(known) > REMEMBERED:
                self._spelled = {}  # not cleared: another thread may be reading it
        return [known[word] for word in words]

    def release(self, tree: Tree) -> None:
        self._pool.free.extend(tree.slots)
        tree.slots = []

    @torch.inference_mode()
    def answer(self, asks: Sequence[Question]) -> list[Floats]:
        """Compute every new node of the asks' trees together, then look up the tokens."""
        with self._running:
            return self._answer(asks)

    def _answer(self, asks: Sequence[Question]) -> list[Floats]:
        computed = [len(ask.tree.slots) for ask in asks]
        while True:
            try:
                self._grow([ask.tree for ask in asks])
                return self._look_up(asks)
            except Exception as error:
                for ask, count in zip(asks, computed, strict=True):  # so that it can be retried
                    self._pool.free.extend(ask.tree.slots[count:])
                    del ask.tree.slots[count:]
                if not isinstance(error, torch.OutOfMemoryError) or self.batch == 1:
                    raise
                self.batch //= 2

    def _tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def _grow(self, trees: list[Tree]) -> None:
        slots, tokens = [], []
        self._pool.free.sort(reverse=True)  # low slots first, so that the others take no memory
        for tree in trees:
            for node in range(len(tree.slots), len(tree)):
                parent = tree.parents[node]
                tree.slots.append(self._pool.take(tree.slots[parent] if parent >= 0 else -1))
                slots.append(tree.slots[-1])
                tokens.append(tree.tokens[node])
        for part in self._parts(len(slots)):  # a node comes after its ancestors
            depth = self._pool.depth[slots[part]]
            lineage = self._pool.lineage[slots[part], : depth.max() + 1]
            visible = np.arange(lineage.shape[1]) <= depth[:, None, None, None]
            rows = Rows(self._pool, *map(self._tensor, (slots[part], depth, lineage, visible)))
            self._pool.write("hidden", rows.slots, self._decoder(self._tensor(tokens[part]), rows))

    def _parts(self, count: int) -> list[slice]:
        """Even parts: a last one of a few rows would cost as much as thirty."""
        size = -(-count // max(-(-count // self.batch), 1))
        return [slice(at, at + size) for at in range(0, count, max(size, 1))]

    def _look_up(self, asks: Sequence[Question]) -> list[Floats]:
        slots = np.concatenate([np.array(ask.tree.slots)[ask.nodes] for ask in asks])
        tokens = np.concatenate([ask.tokens for ask in asks])
        sizes = [len(ask.tokens) for ask in asks]
        exact = np.repeat([ask.exact for ask in asks], sizes)
        scores = np.empty(len(tokens), np.float32)
        for is_exact in set(exact.tolist()):
            which = exact == is_exact
            scores[which] = self._scores(slots[which], tokens[which], is_exact)
        return list(np.split(scores, np.cumsum(sizes)[:-1]))

    def _scores(self, slots: Ints, tokens: Ints, exact: bool) -> Floats:
        distinct, row = np.unique(slots, return_inverse=True)
        scores, places = [], []
        for part in self._parts(len(distinct)):
            at = np.flatnonzero((row >= part.start) & (row < part.stop))
            hidden = self._pool.read("hidden", self._tensor(distinct[part]))
            scores.append(
                self._decoder.output.scores(hidden, row[at] - part.start, tokens[at], exact)
            )
            places.append(at)
        return torch.cat(scores).cpu().numpy()[np.argsort(np.concatenate(places))]
