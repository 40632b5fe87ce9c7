"""The judge's student: a network small enough to have a say in every move of the beam.

It gives each word a bonus, and reads a sentence with one recurrent layer to add a little more or
less for the word in its place. With the trigram's log probability, all of that adds up to a guess
at the judge's opinion, in nats. `engine/tools/fit_student.py` fits it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.files import DATA
from anagram_engine.kernels.compiled import compiled
from anagram_engine.kernels.ngrams import EDGE

STUDENT_FILE = DATA / "student.npz"


class Student(NamedTuple):
    """state = relu(carry @ state + entry[word]), and each state is worth value @ state."""

    entry: Floats  # [words, width]
    carry: Floats  # [width, width]
    value: Floats  # [width]


def absent(words: int) -> Student:
    """One of no width, which adds nothing to any sentence."""
    return Student(*(np.empty(shape, np.float32) for shape in ((words, 0), (0, 0), 0)))


@cache
def _fitted() -> tuple[dict[str, int], dict[str, Floats]]:
    arrays = dict(np.load(STUDENT_FILE))
    words = arrays.pop("words").tobytes().decode().split("\n")
    return {word: row for row, word in enumerate(words)}, arrays


def of(words: list[str]) -> tuple[Student, Floats]:
    """The student for these words, and their bonuses. Its last row stands for any unknown word."""
    row, arrays = _fitted()
    rows = [row.get(word.lower(), -1) for word in words]
    entry = arrays["entry"][rows] * arrays["entry_scale"]  # kept in single bytes
    return Student(entry, arrays["carry"], arrays["value"]), arrays["bonus"][rows]


@compiled
def step(student: Student, carried: Floats, word: int, state: Floats) -> np.float32:
    """What a word is worth after the words that left `carried`. Fills `state`."""
    worth, entry = np.float32(0), student.entry[word]
    for unit in range(len(state)):
        state[unit] = max(carried[unit] + entry[unit], np.float32(0))
        worth += state[unit] * student.value[unit]
    return worth


@compiled
def carry(student: Student, state: Floats, carried: Floats) -> None:
    for unit in range(len(state)):
        total, weights = np.float32(0), student.carry[unit]
        for other in range(len(state)):
            total += weights[other] * state[other]
        carried[unit] = total


@compiled
def read(student: Student, words: Ints, carried: Floats, state: Floats) -> None:
    """Fill `carried` with what the start of a sentence hands on to its next word."""
    carried[:] = 0
    step(student, carried, EDGE, state)
    carry(student, state, carried)
    for word in words:
        if word > EDGE:  # not a comma
            step(student, carried, word, state)
            carry(student, state, carried)
