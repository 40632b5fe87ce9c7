"""Real given names and surnames, from the US census of 1990. `tools/build_census.py` packs them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anagram_engine.arrays import Floats, Ints
from anagram_engine.files import DATA
from anagram_engine.key_set import KeySet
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
    distinct_sums: KeySet  # the surnames',
    commonest: Ints  # and the first surname with each

    def surnames_with(self, sums: Sums) -> tuple[Ints, Ints]:
        """Which of these bags make a surname, and the commonest that each makes."""
        which, at = self.distinct_sums.find(sums.view(np.int64))
        return which, self.commonest[at]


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

    surnames = names("surnames")
    shares = archive.array("feminine"), archive.array("masculine")
    model = LetterModel.load(archive, Alphabet(LATIN))
    sums, commonest = np.unique(surnames.sums.view(np.int64), return_index=True)
    return Census(names("given"), *shares, surnames, model, KeySet(sums, SIEVE_BITS), commonest)
