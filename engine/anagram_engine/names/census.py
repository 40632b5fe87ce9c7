"""Real given names and surnames, from the US census of 1990. `tools/build_census.py` packs them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anagram_engine.arrays import Bools, Floats, Ints
from anagram_engine.files import DATA
from anagram_engine.language.archive import Archive
from anagram_engine.language.letter_model import LetterModel
from anagram_engine.letters import LATIN, Alphabet

CENSUS_FILE = DATA / "census.npz"
SIEVE_BITS = 20

# A bag of letters is known by the sum of a random number for each, which wraps around.
type Sums = NDArray[np.uint64]
LETTER_SUMS = np.random.default_rng(0).integers(2**64, size=len(LATIN), dtype=np.uint64)


class Names(NamedTuple):
    """Commonest first."""

    texts: list[str]
    counts: Ints  # [names, letters]
    sums: Sums


class Census(NamedTuple):
    given: Names
    feminine: Floats  # [given] per cent of women who have it
    masculine: Floats
    surnames: Names
    surname_model: LetterModel
    sorted_sums: Sums  # the surnames' distinct sums,
    commonest: Ints  # and the first surname with each
    sieve: Bools  # by a sum's top bits: may it be a surname's?

    def surnames_with(self, sums: Sums) -> tuple[Ints, Ints]:
        """Which of these bags make a surname, and the commonest that each makes."""
        likely = np.flatnonzero(self.sieve[_top_bits(sums)])
        at = np.searchsorted(self.sorted_sums, sums[likely]).clip(max=len(self.sorted_sums) - 1)
        is_there = self.sorted_sums[at] == sums[likely]
        return likely[is_there], self.commonest[at[is_there]]


def _top_bits(sums: Sums) -> Ints:
    return (sums >> np.uint64(64 - SIEVE_BITS)).view(np.int64)


def counts_of(letters: str) -> Ints:
    return np.array([letters.count(letter) for letter in LATIN], np.int8)


def sums_of(counts: Ints) -> Sums:
    """Of [bags, letters]."""
    return np.asarray(counts.astype(np.uint64) @ LETTER_SUMS)


@cache
def load() -> Census:
    archive = Archive(CENSUS_FILE)

    def names(part: str) -> Names:
        counts = archive.array(f"{part}_counts")
        return Names(archive.text(part).split(), counts, sums_of(counts))

    surnames, sieve = names("surnames"), np.zeros(2**SIEVE_BITS, bool)
    sieve[_top_bits(surnames.sums)] = True
    shares = archive.array("feminine"), archive.array("masculine")
    model = LetterModel.load(archive, Alphabet(LATIN))
    sorted_sums, commonest = np.unique(surnames.sums, return_index=True)
    return Census(names("given"), *shares, surnames, model, sorted_sums, commonest, sieve)
