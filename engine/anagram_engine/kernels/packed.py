"""A puzzle as plain arrays."""

from typing import NamedTuple

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags, ngrams, student


class PackedPuzzle(NamedTuple):
    """The part of a puzzle that compiled loops read. Word 0 is the sentence edge."""

    packing: bags.Packing
    bag: Ints  # [words, 3]
    counts: Ints  # [words, symbols]
    size: Ints  # [words] symbols spent
    bonus: Floats  # [words] added to a sentence's log probability for each use
    ngrams: ngrams.NGrams
    student: student.Student
    symbol: Floats  # [symbols] log of each one's share of ordinary text
    max_words: int
    open_ended: bool  # any word may end a sentence, at no cost

    @property
    def gain(self) -> Floats:
        """What each word is worth without its context."""
        return self.ngrams.unigram + self.bonus
