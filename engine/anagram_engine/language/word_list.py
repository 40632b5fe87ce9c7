"""A solver's words: many more than a lexicon has, with only their letters and their order."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anagram_engine.arrays import Ints
from anagram_engine.letters import Alphabet, is_name


class Group(NamedTuple):
    """The words of one length, commonest first."""

    rank: Ints  # each one's place in the whole list
    letters: NDArray[np.uint8]  # [words, length] as places in the alphabet
    counts: Ints  # [words, alphabet]
    mask: NDArray[np.uint64]  # a bit for each letter that a word has


class WordList:
    def __init__(self, alphabet: Alphabet, lines: str, everyday: int, named: int) -> None:
        """`lines` holds a word each, commonest first. So many of them are `everyday` words.

        Among the first `named`, a capital marks a proper name.
        """
        self.alphabet, self.everyday = alphabet, everyday
        self.words = lines.split("\n")
        self.is_name = np.zeros(len(self.words), bool)
        self.is_name[:named] = [is_name(word) for word in self.words[:named]]
        # Each character becomes the places of its letters, and a line break the one after those.
        edge = len(alphabet.letters)
        places = {ord(c): self._places(alphabet.fold(c)) for c in set(lines) - {"\n"}}
        coded = f"{lines}\n".translate(places | {ord("\n"): chr(edge)})
        self._letters = np.frombuffer(coded.encode("ascii"), np.uint8)
        ends = np.flatnonzero(self._letters == edge)
        self.lengths = np.diff(ends, prepend=-1) - 1
        self._starts = ends - self.lengths
        self.of_length, self._ranks = cache(self._group), lru_cache(10_000)(self._find)

    def _places(self, folded: str) -> str:
        return "".join(chr(self.alphabet.letters.index(letter)) for letter in folded)

    def prepare(self) -> None:
        """Do now what the first puzzle of each length would."""
        for length in range(1, self.lengths.max() + 1):
            self.of_length(length)

    def counts(self, folded: str) -> Ints:
        return np.array([folded.count(letter) for letter in self.alphabet.letters], np.int8)

    def _group(self, length: int) -> Group:
        rank, size = np.flatnonzero(self.lengths == length), len(self.alphabet.letters)
        letters = self._letters[self._starts[rank, None] + np.arange(length)]
        cells = (np.arange(len(rank))[:, None] * size + letters).ravel()
        counts = np.bincount(cells, minlength=len(rank) * size).astype(np.int8).reshape(-1, size)
        mask = np.bitwise_or.reduce(np.uint64(1) << letters, axis=1)
        return Group(rank, letters, counts, mask)

    def ranks_of(self, folded: Iterable[str]) -> Ints:
        """Where these words are, as far as they are here."""
        return np.array([rank for word in folded for rank in self._ranks(word)], int)

    def _find(self, folded: str) -> list[int]:
        if not folded or not set(folded) <= set(self.alphabet.letters):
            return []
        group = self.of_length(len(folded))
        letters = np.frombuffer(self._places(folded).encode("ascii"), np.uint8)
        rows = np.flatnonzero(group.mask == np.bitwise_or.reduce(np.uint64(1) << letters))
        ranks: list[int] = group.rank[rows[(group.letters[rows] == letters).all(axis=1)]].tolist()
        return ranks
