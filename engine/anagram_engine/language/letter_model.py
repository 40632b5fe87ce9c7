"""A character n-gram model: how much a string looks and sounds like a word of the language."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from anyascii import anyascii

from anagram_engine.arrays import Floats, Ints
from anagram_engine.language.archive import Archive
from anagram_engine.letters import Alphabet

GAP = 0  # pads both ends of a word; letters are numbered from 1
DISCOUNT = 0.9
LONG_CONTEXT = 0.5  # the 4-gram's share of a step's score; the trigram has the rest
RARE_CLUSTER = 1 / 2500  # of the words; a cluster that fewer begin or end with is a loan
DEAD, START, AFTER_VOWEL = 0, 1, 2  # states of `LetterModel.syllables`


def vowels(alphabet: Alphabet) -> str:
    return "".join(c for c in alphabet.letters if anyascii(c)[-1:] in tuple("aeiouy"))


@dataclass(frozen=True)
class LetterModel:
    alphabet: Alphabet
    letter: Floats  # log p(letter)
    trigram: Floats  # [first, second, third] log p(third | first, second)
    step: Floats  # the score of a letter after three others
    onsets: list[str]  # the consonant clusters that begin words
    codas: list[str]  # and those that end them

    @classmethod
    def load(cls, archive: Archive, alphabet: Alphabet) -> LetterModel:
        letter, trigram, step = (
            archive.array(n).astype("f4") for n in ("letter", "trigram", "step")
        )
        onsets, codas = (archive.text(name).split() for name in ("onsets", "codas"))
        return cls(alphabet, letter, trigram, step, onsets, codas)

    def packed(self) -> dict[str, str | Floats]:
        """The model as a language file holds it."""
        tables = {name: getattr(self, name).astype("f2") for name in ("letter", "trigram", "step")}
        return tables | {"onsets": " ".join(self.onsets), "codas": " ".join(self.codas)}

    def encode(self, folded: str) -> list[int]:
        return [self.alphabet.letters.index(letter) + 1 for letter in folded]

    def score(self, folded: str) -> float:
        """The mean score of a step through the word, its end included."""
        ids = [GAP] * 3 + self.encode(folded) + [GAP]
        return float(self.step[ids[:-3], ids[1:-2], ids[2:-1], ids[3:]].mean())

    @cached_property
    def syllables(self) -> Ints:
        """[state, letter] → state, for words whose every consonant run can be said.

        That is an onset at the start, a coda at the end, and a coda then an onset between vowels.
        """
        onsets, codas = ["", *self.onsets], ["", *self.codas]
        before_vowel = {f"^{o}" for o in onsets} | {c + o for c in codas for o in onsets}
        runs = {run[:end] for run in before_vowel for end in range(1, len(run) + 1)} - {"^"}
        state = {run: at for at, run in enumerate(["^", "", *runs], START)}
        table = np.full((len(state) + 1, len(self.letter)), DEAD)
        for run in runs:
            table[state[run[:-1]], self.alphabet.letters.index(run[-1]) + 1] = state[run]
        voiced = self.encode(vowels(self.alphabet))
        table[np.ix_([state[run] for run in before_vowel], voiced)] = AFTER_VOWEL
        table[[state[coda] for coda in codas], GAP] = START
        return table

    @cached_property
    def short_runs(self) -> Ints:
        """Likewise, but any two consonants may begin or end a word, and any three lie within."""
        by_run = [  # the state after a gap, a vowel and a consonant
            (DEAD, DEAD, DEAD),
            (DEAD, AFTER_VOWEL, 3),  # START
            (START, AFTER_VOWEL, 5),  # AFTER_VOWEL
            (DEAD, AFTER_VOWEL, 4),  # one consonant from the start
            (DEAD, AFTER_VOWEL, DEAD),  # two from the start, or three from a vowel
            (START, AFTER_VOWEL, 6),  # one from a vowel
            (START, AFTER_VOWEL, 4),  # two from a vowel
        ]
        voiced = vowels(self.alphabet)
        return np.array(by_run)[:, [GAP, *(1 if c in voiced else 2 for c in self.alphabet.letters)]]


def train(folded: Iterable[str], alphabet: Alphabet) -> LetterModel:
    """Interpolated absolute discounting over distinct words, so "the" counts once."""
    words, size = sorted(set(folded)), len(alphabet.letters) + 1
    number = {letter: at + 1 for at, letter in enumerate(alphabet.letters)}
    ids = np.array([number.get(c, GAP) for word in words for c in f"   {word} "])
    steps = np.lib.stride_tricks.sliding_window_view(ids, 4)
    counts = np.zeros((size,) * 4, np.float32)
    np.add.at(counts, tuple(steps[steps[:, 2:].any(axis=1)].T), 1)
    probability, tables = np.full(size, 1 / size), []
    for order in 1, 2, 3, 4:
        seen = counts.sum(axis=tuple(range(4 - order)))
        spare = DISCOUNT * (seen > 0).sum(-1, keepdims=True) + 1
        kept = np.maximum(seen - DISCOUNT, 0)
        probability = (kept + spare * probability) / (seen.sum(-1, keepdims=True) + 1)
        tables.append(np.log(probability, dtype=np.float32))
    step = LONG_CONTEXT * tables[3] + (1 - LONG_CONTEXT) * tables[2]

    vowel = re.compile(f"[{vowels(alphabet)} ]")
    clusters = [parts for word in words if len(parts := vowel.split(word)) > 1]

    def common(end: int) -> list[str]:
        seen = Counter(parts[end] for parts in clusters)
        return sorted(run for run, n in seen.items() if run and n > RARE_CLUSTER * len(words))

    return LetterModel(alphabet, tables[0], tables[2], step, common(0), common(-1))
