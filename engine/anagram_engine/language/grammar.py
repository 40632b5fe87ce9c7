"""A ready language's grammar: which kinds of words follow which.

No package has n-grams for these languages. `data/grammar` has model-written lists of words by kind,
such as feminine nouns, and short phrases that show the kinds in use.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anagram_engine.arrays import Bools, Floats, Ints
from anagram_engine.files import DATA
from anagram_engine.letters import split_words, tidy
lazy from anagram_engine.kernels.ngrams import NGrams, row_starts

FOLDER = DATA / "grammar"
OWN_KIND = 25  # uses in the phrases from which a word is a kind of its own
UNLISTED = -2.5  # nats on a word whose kind is only guessed
PRIOR = 3.0  # sightings' worth of belief that any kind can follow any other
STRICTNESS = 1.5  # the weight of the kinds' order against the words' frequencies
PAIR_SHARE = 0.1  # of a word's followers, for those that the phrases show


def kinds(code: str) -> dict[str, str]:
    """Each listed word's kind."""
    listed = tomllib.loads((FOLDER / f"{code}.kinds.toml").read_text("utf-8"))
    return {w: kind for kind, words in reversed(listed.items()) for w in split_words(tidy(words))}


def phrases(code: str) -> list[list[str]]:
    text = tidy((FOLDER / f"{code}.phrases.txt").read_text("utf-8"))
    return list(filter(None, map(split_words, text.splitlines())))


def written_words(code: str) -> list[str]:
    return list(dict.fromkeys([*kinds(code), *(word for p in phrases(code) for word in p)]))


def short_words(code: str) -> set[str]:
    return {word.lower() for word in written_words(code) if len(word) <= 2}


def _kind_of_each(
    words: list[str], listed: Mapping[str, str], lemmas: Mapping[str, str]
) -> list[str]:
    """An unlisted word gets the commonest kind of the listed ones that look most like it."""

    def looks(word: str) -> list[Hashable]:
        lemma, capital = lemmas.get(word, word), word[0].isupper()
        inflection = capital, word == lemma, lemma[-2:]
        return [(inflection, word[-3:]), (inflection, word[-2:]), (inflection, word[-1]), capital]

    votes: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for word, kind in listed.items():
        if len(word) > 3 and word.isalpha():  # the others are mostly articles and the like
            for look in looks(word):
                votes[look][kind] += 1
    winner = {look: kinds.most_common(1)[0][0] for look, kinds in votes.items()}
    return [listed.get(w) or next(filter(None, map(winner.get, looks(w)))) for w in words]


@dataclass(frozen=True)
class Patterns:
    """What the phrases show of whole sentences. Kind 0 is the edge."""

    word_kind: Ints  # [words]
    is_listed: Bools  # [words] its kind is known, not guessed
    phrase_kinds: Ints  # [phrases, places] padded with at least one edge at each end

    @cached_property
    def counts(self) -> Counter[tuple[int, ...]]:
        """How many phrases have each row of kinds."""
        return Counter(tuple(filter(None, row)) for row in self.phrase_kinds.tolist())

    @cached_property
    def affinity(self) -> Floats:
        return _affinity(_neighbours(self.phrase_kinds), int(self.word_kind.max()) + 1)[1]


def _neighbours(rows: Ints) -> Ints:
    """[pairs, 2], less those of padding."""
    pairs = np.stack([rows[:, :-1].ravel(), rows[:, 1:].ravel()], axis=1)
    return pairs[pairs.any(axis=1)]


def _affinity(pairs: Ints, size: int) -> tuple[Floats, Floats]:
    """Each kind's share of the phrases, and the nats by which one kind makes another likelier."""
    counts = np.zeros((size, size))
    np.add.at(counts, tuple(pairs.T), 1)
    share = (counts.sum(axis=0) + 1) / (counts.sum() + size)
    follows = (counts + PRIOR * share) / (counts.sum(axis=1, keepdims=True) + PRIOR)
    return share, np.log(follows / share)


def learn(
    code: str, words: list[str], frequency: Floats, lemmas: Mapping[str, str]
) -> tuple[NGrams, Patterns]:
    """A bigram model of kinds, with the pairs that the phrases show. `words[0]` is the edge."""
    listed, place = kinds(code), {word: at for at, word in enumerate(words)}
    usable = [phrase for phrase in phrases(code) if place.keys() >= set(phrase)]
    rows = np.zeros((len(usable), max(map(len, usable)) + 2), int)
    for row, phrase in zip(rows, usable, strict=True):
        row[1 : len(phrase) + 1] = [place[word] for word in phrase]
    seen = _neighbours(rows)
    uses = np.bincount(seen[:, 1], minlength=len(words))
    is_listed = np.array([word in listed for word in words]) | (uses > 0)
    _, broad = np.unique(["", *_kind_of_each(words[1:], listed, lemmas)], return_inverse=True)
    own = broad.max() + 1 + np.arange(len(words))
    _, kind = np.unique(np.where((uses >= OWN_KIND) & (broad > 0), own, broad), return_inverse=True)

    share, affinity = _affinity(kind[seen], int(kind.max()) + 1)
    affinity = np.pad(np.where(affinity < 0, STRICTNESS * affinity, affinity), (0, 1))
    weight = np.exp(frequency + np.where(is_listed, 0, UNLISTED))
    unigram = np.log(share[kind] * weight / np.bincount(kind, weight)[kind])

    pairs, times = np.unique(seen[seen.min(axis=1) > 0], axis=0, return_counts=True)
    first, second = pairs.T
    by_kind = np.exp(unigram[second] + affinity[kind[first], kind[second]])
    pair = np.log(by_kind + PAIR_SHARE * times / (uses[first] + PRIOR))
    ngrams = NGrams(
        unigram,
        word_backoff=np.zeros(len(words)),
        pair_start=row_starts(first, len(words)),
        pair_word=second,
        pair=pair,
        pair_backoff=np.zeros(len(pairs)),
        triple_start=np.zeros(len(pairs) + 1, int),
        triple_word=np.empty(0, int),
        triple=np.empty(0),
        kind=kind,
        affinity=affinity,
    )
    return ngrams, Patterns(broad, is_listed, broad[rows])
