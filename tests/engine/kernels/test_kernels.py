"""Compiled loops against slow, obvious code."""

import functools
import itertools
import math
import operator

import numpy as np
import pytest

from anagram_engine.kernels import completions, student
from anagram_engine.query import Query
from tests.helpers import build


def test_the_table_of_completions_agrees_with_recursion(engine):
    packed = build(engine, Query("jumpy chowder")).packed
    spent = list(zip(packed.counts.tolist(), packed.ngrams.unigram + packed.bonus, strict=True))[1:]

    @functools.cache
    def complete(bag):
        ways = [
            (gain + after[0], 1 + after[1])
            for word, gain in spent
            if all(map(operator.le, word, bag, strict=True))
            and (after := complete(tuple(map(operator.sub, bag, word, strict=True))))[0] > -math.inf
        ]
        if not ways:
            return (-math.inf, 100) if any(bag) else (0, 0)
        return max(best for best, _ in ways), min(fewest for _, fewest in ways)

    bags = itertools.product(*(range(count + 1) for count in packed.packing.counts[::-1]))
    best, fewest = zip(*(complete(bag[::-1]) for bag in bags), strict=True)
    table = completions.tabulate(packed)
    assert table.best == pytest.approx(best, abs=1e-3)
    assert table.fewest.tolist() == list(fewest)


def test_the_student_agrees_with_matrix_products():
    network, _ = student.of(["", "dirty", "room", "zorblat"])
    state, expected = network.entry[0].clip(min=0), []
    for word in 1, 2, 3:
        state = (network.carry @ state + network.entry[word]).clip(min=0)
        expected.append(network.value @ state)
    carried, scratch = np.empty((2, len(network.value)), np.float32)
    student.read(network, np.array([1, -1, 2], np.int16), carried, scratch)  # with a comma
    assert student.step(network, carried, 3, scratch) == pytest.approx(expected[-1], abs=1e-3)
