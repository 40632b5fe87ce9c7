"""Every word, or row of words, that some letters make. Words are given as their ranks."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement

import numpy as np

from anagram_engine.arrays import Ints
from anagram_engine.errors import Refusal
from anagram_engine.key_set import KeySet
from anagram_engine.language.word_list import WordList
from anagram_engine.solving.notation import UNKNOWN, Rack

AT_ONCE = 100_000  # pairs of a bag and a word, which stay in the cache
MAX_PAIRS, MAX_ANSWERS = 150_000_000, 5_000_000  # about a second's work
WORD_WORK = 10  # pairs that take as long as packing one word
SIEVE_BITS = 18
TOO_MANY = "That has too many possibilities to list. Give some known letters as a pattern."

type Slot = tuple[Ints, Ints]  # the ranks and letter counts of the words that may stand in a place


def words(word_list: WordList, rack: Rack, pattern: str) -> Slot:
    """Those that match the pattern and lack no more letters than there are blanks."""
    group, have = word_list.of_length(len(pattern)), word_list.counts(rack.letters)
    absent = np.uint64(sum(1 << letter for letter in np.flatnonzero(have == 0).tolist()))
    rows = np.flatnonzero(np.bitwise_count(group.mask & absent) <= rack.blanks)
    for place, letter in enumerate(pattern):
        if letter != UNKNOWN:
            rows = rows[group.letters[rows, place] == word_list.alphabet.letters.index(letter)]
    counts = group.counts.take(rows, axis=0)
    fits = np.einsum("ij->i", np.maximum(counts - have, 0)) <= rack.blanks
    return group.rank[rows[fits]], counts[fits]


def rows(word_list: WordList, rack: Rack, slots: list[Slot]) -> Ints:
    """[answers, slots] a word from each slot, together using every letter and blank."""
    splitter, have, found = _Splitter(), word_list.counts(rack.letters), []
    bits = 1 << np.arange(len(have))
    lacks = [(counts > have) @ bits for _, counts in slots]  # a bit for each letter, for each word
    for blanks in combinations_with_replacement(range(len(have)), rack.blanks):
        bag = have + np.bincount(np.array(blanks, int), minlength=len(have))
        others = ~((bag > have) @ bits)
        likely = (np.flatnonzero(lack & others == 0) for lack in lacks)
        narrowed = [(r[rows], c[rows]) for (r, c), rows in zip(slots, likely, strict=True)]
        found.append(splitter.split(bag, narrowed))
    answers = np.concatenate(found)
    for a, b in combinations(range(len(slots)), 2):
        if rack.patterns[a] == rack.patterns[b]:  # the same words in the other order are no news
            answers = answers[answers[:, a] <= answers[:, b]]
    return answers


class _Splitter:
    """A bag is one integer, with a bit field for each letter and a guard bit on top of each.

    Subtracting a word clears the guard bit of a letter that runs out. Words with the same letters
    have the same bag, and are tried once. The last slot is looked up by what the others leave.
    """

    def __init__(self) -> None:
        self._pairs = self._answers = 0

    def split(self, bag: Ints, slots: list[Slot]) -> Ints:
        widths = np.array([count.bit_length() + 1 if count else 0 for count in bag.tolist()])
        unit = 1 << (widths.cumsum() - widths)
        self._guard = int((unit << widths >> 1)[bag > 0].sum())
        ranks, keys = [], []
        for rank, counts in slots:
            self._spend(WORD_WORK * len(rank))
            fits = (counts <= bag).all(axis=1)
            packed = counts[fits] @ unit
            order = np.argsort(packed)
            ranks.append(rank[fits][order])
            keys.append(packed[order])
        if not all(map(len, keys)):
            return np.empty((0, len(slots)), int)
        distinct = [np.unique(each, return_index=True, return_counts=True) for each in keys]
        order = np.argsort([len(bags) for bags, _, _ in distinct])  # the longest is looked up
        self._last_slot = KeySet(distinct[order[-1]][0], SIEVE_BITS)
        found = self._fill(np.array([bag @ unit]), [distinct[slot][0] for slot in order])
        answers = np.concatenate(
            [chosen for _, chosen in found] or [np.empty((0, len(slots)), int)]
        )
        answers = answers[:, np.argsort(order)]
        for slot, (_, first, many) in enumerate(distinct):
            answers = self._each_word(answers, slot, ranks[slot], first, many)
        self._answers += len(answers)
        return answers

    def _fill(self, left: Ints, slots: list[Ints]) -> Iterator[tuple[Ints, Ints]]:
        """Which of the bags `left` can be used up, and by which bag from each slot."""
        bags, *others = slots
        if not others:
            which, at = self._last_slot.find(left)
            yield which, at[:, None]
            return
        self._spend(len(left) * len(bags))
        step = max(AT_ONCE // len(bags), 1)
        for start in range(0, len(left), step):
            rests = ((left[start : start + step, None] | self._guard) - bags).ravel()
            fits = np.flatnonzero(rests & self._guard == self._guard)
            for which, chosen in self._fill(rests[fits] ^ self._guard, others):
                origin, word = np.divmod(fits[which], len(bags))
                yield start + origin, np.column_stack([word, chosen])

    def _each_word(self, answers: Ints, slot: int, ranks: Ints, first: Ints, many: Ints) -> Ints:
        """Repeat each answer for every word that has its bag in this slot."""
        copies = many[answers[:, slot]]
        if self._answers + copies.sum() > MAX_ANSWERS:
            raise Refusal(TOO_MANY)
        answers = answers.repeat(copies, axis=0)
        nth = np.arange(len(answers)) - (copies.cumsum() - copies).repeat(copies)
        answers[:, slot] = ranks[first[answers[:, slot]] + nth]
        return answers

    def _spend(self, pairs: int) -> None:
        self._pairs += pairs
        if self._pairs > MAX_PAIRS:
            raise Refusal(TOO_MANY)
