"""A language's words, with their letters and their n-gram statistics."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from wordfreq import available_languages, read_cBpack

from anagram_engine.arrays import Bools, Floats, Ints
from anagram_engine.kernels.ngrams import NGrams, extended
from anagram_engine.language.archive import Archive
from anagram_engine.letters import Alphabet, is_name

RAREST = float(np.log(1e-7))  # the log frequency of a word that is rarer, or unknown
_ASCENDING = ("pair_start", "pair_word", "triple_start", "triple_word")


@dataclass(frozen=True)
class Lexicon:
    """Index 0 of every field is the sentence edge, spelled as the empty string."""

    alphabet: Alphabet
    words: list[str]  # as written in the middle of a sentence
    folded: list[str]
    counts: Ints  # [words, alphabet] how often each word uses each letter
    is_name: Bools
    frequency: Floats  # natural log
    ngrams: NGrams
    observed: tuple[Floats, Floats]  # pairs' and triples' log probabilities before smoothing

    @classmethod
    def of(
        cls,
        alphabet: Alphabet,
        words: list[str],
        frequency: Floats,
        ngrams: NGrams,
        observed: tuple[Floats, Floats],
    ) -> Lexicon:
        folded = [alphabet.fold(word) for word in words]
        counts = letter_counts(folded, alphabet)
        return cls(alphabet, words, folded, counts, _names(words), frequency, ngrams, observed)

    def plus(self, words: list[str], frequency: float) -> Lexicon:
        """The lexicon with these words at its end. Their letters must be in the alphabet."""
        if not words:
            return self
        folded = [self.alphabet.fold(word) for word in words]
        guess = np.full(len(words), frequency, np.float32)
        return replace(
            self,
            words=self.words + words,
            folded=self.folded + folded,
            counts=np.concatenate([self.counts, letter_counts(folded, self.alphabet)]),
            is_name=np.concatenate([self.is_name, _names(words)]),
            frequency=np.concatenate([self.frequency, guess]),
            ngrams=extended(self.ngrams, guess),
        )

    @cached_property
    def letter_share(self) -> Floats:
        """The log of each letter's share of ordinary text."""
        share: Floats = np.log(np.exp(self.frequency) @ self.counts + 1e-9)
        share -= np.logaddexp.reduce(share)
        return share

    @cached_property
    def written(self) -> dict[str, str]:
        """From a word in lower case to how it is written in the middle of a sentence."""
        return {word.lower(): word for word in self.words}

    def fitting(self, letters: str) -> Ints:
        """The words that can be spelled from these letters, after the sentence edge."""
        return np.flatnonzero((self.counts <= letter_counts([letters], self.alphabet)).all(axis=1))


def _names(words: list[str]) -> Bools:
    return np.array([is_name(word) for word in words])


def letter_counts(folded: list[str], alphabet: Alphabet) -> Ints:
    points = np.frombuffer("".join(folded).encode("utf-32-le"), np.int32)
    column = np.zeros(max(map(ord, alphabet.letters)) + 1, np.int64)
    column[[ord(letter) for letter in alphabet.letters]] = range(len(alphabet.letters))
    rows = np.repeat(np.arange(len(folded)), [len(word) for word in folded])
    counts = np.zeros((len(folded), len(alphabet.letters)), np.int8)
    np.add.at(counts, (rows, column[points]), np.int8(1))
    return counts


def packed(ngrams: NGrams) -> dict[str, NDArray[Any]]:
    """The arrays as a language file holds them: differences and half floats compress well."""
    return {
        name: np.diff(array, prepend=0).astype(np.int32)
        if name in _ASCENDING
        else array.astype(np.float16)
        for name, array in ngrams._asdict().items()
        if len(array) or name not in NGrams._field_defaults
    }


def load(archive: Archive, alphabet: Alphabet, marks_names: bool) -> Lexicon:
    def unpack(name: str) -> NDArray[Any]:
        array = archive.array(name)
        if name == "kind":
            return array.astype(np.int32)
        return array.cumsum(dtype=np.int32) if name in _ASCENDING else array.astype(np.float32)

    words = archive.text("words").split("\n")
    present = (
        name for name in NGrams._fields if name in archive or name not in NGrams._field_defaults
    )
    ngrams = NGrams(**{name: unpack(name) for name in present})
    if "frequency" in archive:
        frequency = unpack("frequency")
        observed = unpack("observed_pair"), unpack("observed_triple")
    else:  # the English that we ship, whose source has no raw counts and lacks some of our words
        frequency = _english_frequency(words)
        unigram = np.where(np.isnan(ngrams.unigram), frequency - 1, ngrams.unigram)
        ngrams = ngrams._replace(unigram=unigram)
        observed = ngrams.pair, ngrams.triple
    lexicon = Lexicon.of(alphabet, words, frequency, ngrams, observed)
    return lexicon if marks_names else replace(lexicon, is_name=np.zeros(len(words), bool))


def _english_frequency(words: list[str]) -> Floats:
    """Looked up at each start, as wordfreq's terms discourage shipping exported lists."""
    # Read the bands directly: wordfreq's own look-ups keep 50 MB cached for good.
    place = {word.lower(): at for at, word in enumerate(words)}
    frequency = np.full(len(words), RAREST, np.float32)
    for centibels, band in enumerate(read_cBpack(available_languages()["en"])[:700]):
        frequency[[place[word] for word in band if word in place]] = -centibels * np.log(10) / 100
    return frequency
