"""The adapter to a causal language model: the only place that calls one."""

import threading
from collections import deque
from collections.abc import Sequence

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.attention import SDPBackend, sdpa_kernel

from anagram_engine.arrays import Floats, Ints
from anagram_engine.lm import cores
from anagram_engine.lm.attention import Attention, Batch, batch_of
from anagram_engine.lm.decoders import Decoder
from anagram_engine.lm.devices import is_out_of_memory
from anagram_engine.lm.pool import Pool
from anagram_engine.lm.tokens import Question, Tree, even_parts

REMEMBERED = 50_000  # words' tokens, in about 10 MB
# Not cuDNN's, the default on some cards, which makes a plan for each new shape.
BACK_ENDS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class LanguageModel:
    def __init__(self, decoder: Decoder, tokenizer: Tokenizer, opener: int) -> None:
        self._decoder, self._tokenizer, self._pool = decoder, tokenizer, Pool()
        self._spelled: dict[str, tuple[int, ...]] = {}
        self._released: deque[Ints] = deque()  # slots, until the next pass takes them back
        self._running = threading.Lock()  # a rating does not queue with the searches
        self._place, device = decoder.place, decoder.place.device
        self.batch = 256 if device.type == "cpu" else 4096  # rows in one pass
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
        self._released.append(tree.slots)
        tree.slots = tree.slots[:0]

    @torch.inference_mode()
    def answer(self, questions: Sequence[Question]) -> list[Floats]:
        """Compute the new nodes of the questions' trees together, then look up the tokens."""
        with self._running, sdpa_kernel(BACK_ENDS):
            computed, rows = [question.tree.computed for question in questions], self.batch
            while True:
                try:
                    self._grow(questions, rows)
                    return self._look_up(questions, rows)
                except Exception as error:
                    for question, count in zip(questions, computed, strict=True):  # for a retry
                        self._released.append(question.tree.slots[count:])
                        question.tree.slots = question.tree.slots[:count]
                    if not is_out_of_memory(error) or rows == 1:
                        raise
                    rows //= 2  # only this once: the memory may be back for the next

    def _grow(self, questions: Sequence[Question], rows: int) -> None:
        pool, slots, tokens = self._pool, [], []
        while self._released:
            pool.release(self._released.popleft())
        pool.shrink()
        for question in questions:
            tree = question.tree
            new = slice(tree.computed, max(question.extent, tree.computed))
            slots.append(pool.take(new.stop - new.start))
            tree.slots = np.append(tree.slots, slots[-1])
            parents = np.array(tree.parents[new], int)
            pool.link(slots[-1], np.where(parents < 0, -1, tree.slots[parents]))
            tokens += tree.tokens[new]
        all_tokens, all_slots = np.array(tokens), np.concatenate(slots)
        for part in even_parts(len(tokens), rows):
            batch = batch_of(all_tokens[part], all_slots[part], pool, self._place)
            self._forward(batch)

    def _forward(self, batch: Batch) -> None:
        if batch.tokens.is_cpu:
            cores.fit_threads()
        hidden = self._decoder(batch.tokens, batch.depth, Attention(self._pool, batch))
        self._pool.write("hidden", batch.slots, hidden)

    def _look_up(self, questions: Sequence[Question], rows: int) -> list[Floats]:
        slots = np.concatenate([question.tree.slots[question.nodes] for question in questions])
        tokens = np.concatenate([question.tokens for question in questions])
        sizes = [len(question.tokens) for question in questions]
        exact = np.repeat([question.exact for question in questions], sizes)
        scores = np.empty(len(tokens), np.float32)
        for is_exact in {question.exact for question in questions}:
            which = exact == is_exact
            scores[which] = self._scores(slots[which], tokens[which], is_exact, rows)
        return list(np.split(scores, np.cumsum(sizes)[:-1]))

    def _scores(self, slots: Ints, tokens: Ints, exact: bool, rows: int) -> Floats:
        distinct, row = np.unique(slots, return_inverse=True)
        scores = np.empty(len(tokens), np.float32)
        for part in even_parts(len(distinct), rows):
            at = np.flatnonzero((row >= part.start) & (row < part.stop))
            hidden = self._pool.read("hidden", self._place.ids(distinct[part]))
            found = self._decoder.output.scores(hidden, row[at] - part.start, tokens[at], exact)
            scores[at] = found.cpu().numpy()[: len(at)]
        return scores
