"""How a search talks to a neural model, without importing one.

A search is a generator. It yields a `Question` and is sent back the answer, so whoever drives it
can put several searches into one pass, or stop between two. It may also just pause.
"""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from anagram_engine.arrays import Floats, Ints


class CausalModel(Protocol):
    start: list[int]  # the tokens that put the model at the start of a sentence
    batch: int  # the most rows in one pass

    def encode(self, pieces: Sequence[str]) -> list[tuple[int, ...]]: ...

    def spell(self, words: Sequence[str]) -> list[tuple[int, ...]]: ...

    def answer(self, questions: Sequence[Question]) -> list[Floats]: ...

    def release(self, tree: Tree) -> None: ...


class Tree:
    """Token sequences with their shared prefixes merged, so that each is computed once.

    The model reads them as what follows the `prompt`.
    """

    def __init__(self, model: CausalModel, prompt: str = "") -> None:
        self.model = model
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self.slots: Ints = np.empty(0, np.int64)  # where the model keeps each computed node
        self._children: dict[tuple[int, int], int] = {}
        self.root = self.path(-1, [*model.start, *model.encode([prompt])[0]])[-1]

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def computed(self) -> int:
        return len(self.slots)

    def __enter__(self) -> Tree:
        return self

    def __exit__(self, *_: object) -> None:
        self.model.release(self)

    def path(self, node: int, tokens: Sequence[int]) -> list[int]:
        """`node` and the nodes that spell `tokens` after it, adding any that are new."""
        path = [node]
        for token in tokens:
            child = self._children.setdefault((path[-1], token), len(self.tokens))
            if child == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(path[-1])
            path.append(child)
        return path


@dataclass(frozen=True, repr=False)
class Question:
    """Asks for the log probability that each token follows its node."""

    tree: Tree
    nodes: Ints
    tokens: Ints
    exact: bool = True  # false allows an estimated normaliser

    @property
    def model(self) -> CausalModel:
        return self.tree.model

    @property
    def extent(self) -> int:
        """How many of the tree's nodes must be computed. A node comes after its ancestors."""
        return int(self.nodes.max()) + 1


type Steps[T] = Generator[Question | None, Any, T]  # a question is sent `Floats`; None is a pause


def in_parts[T](steps: Steps[T]) -> Steps[T]:
    """The same search, but no question takes a model more than one pass."""
    with closing(steps):
        reply = None
        while True:
            try:
                question = steps.send(reply)
            except StopIteration as stop:
                return cast(T, stop.value)
            if question:
                reply = yield from _part_by_part(question)
            else:
                reply = yield None


def _part_by_part(question: Question) -> Steps[Floats]:
    tree, nodes, done = question.tree, question.nodes, question.tree.computed
    ends = [done + part.stop for part in even_parts(question.extent - done, tree.model.batch)]
    parts, scores = np.searchsorted(ends, nodes, side="right"), np.empty(len(nodes), np.float32)
    for part in np.unique(parts):
        at = parts == part
        scores[at] = yield Question(tree, nodes[at], question.tokens[at], question.exact)
    return scores


def even_parts(count: int, most: int) -> list[slice]:
    """Even, as a last part of a few rows would cost a model as much as thirty."""
    parts = math.ceil(count / most)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def sequence_scores(tree: Tree, start: int, sequences: Sequence[Sequence[int]]) -> Steps[Floats]:
    """The exact log probability of each token sequence after the node `start`."""
    nodes = [node for sequence in sequences for node in tree.path(start, sequence[:-1])]
    tokens = [token for sequence in sequences for token in sequence]
    steps = yield Question(tree, np.array(nodes), np.array(tokens))
    owners = np.repeat(np.arange(len(sequences)), [len(sequence) for sequence in sequences])
    return np.bincount(owners, steps).astype(np.float64)


def run[T](steps: Steps[T]) -> T:
    """Drive one search by itself."""
    with closing(steps):
        try:
            question = next(steps)
            while True:
                question = steps.send(question.model.answer([question])[0] if question else None)
        except StopIteration as stop:
            return cast(T, stop.value)
