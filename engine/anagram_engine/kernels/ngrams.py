"""A word trigram model with back-off, in flat arrays that compiled loops can read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels.compiled import compiled

# Word 0 is the edge of a sentence: its start as a context, its end as an outcome.
EDGE = 0
COMMA = -1  # stands among a sentence's words; the n-grams skip it
NEVER = -1e4  # a log probability that stands for zero, yet can be added and scaled


class NGrams(NamedTuple):
    """Natural log probabilities, as two levels of sorted sparse rows."""

    unigram: Floats  # [words]
    word_backoff: Floats  # [words]
    pair_start: Ints  # [words + 1] where the pairs that begin with each word lie
    pair_word: Ints  # [pairs] the second word
    pair: Floats  # [pairs]
    pair_backoff: Floats  # [pairs]
    triple_start: Ints  # [pairs + 1] where the triples that begin with each pair lie
    triple_word: Ints  # [triples] the third word
    triple: Floats  # [triples]
    # Empty, but in a language that has a grammar in place of a corpus.
    kind: Ints = np.empty(0, np.int32)  # [words] such as a feminine noun
    affinity: Floats = np.empty((0, 0), np.float32)  # [kinds, kinds] added to a backed-off pair


def row_starts(rows: Ints, count: int) -> Ints:
    """Offsets of each row among entries that are sorted by row."""
    return np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=count))]).astype(np.int32)


@compiled
def find_pair(model: NGrams, first: int, second: int) -> int:
    """The pair's index, or -1."""
    low, high = model.pair_start[first], model.pair_start[first + 1]
    end = high
    while low < high:
        middle = (low + high) >> 1
        if model.pair_word[middle] < second:
            low = middle + 1
        else:
            high = middle
    return low if low < end and model.pair_word[low] == second else -1


@compiled
def bigram(model: NGrams, first: int, second: int) -> float:
    at = find_pair(model, first, second)
    backed_off: float = model.word_backoff[first] + model.unigram[second]
    if len(model.kind):
        backed_off += model.affinity[model.kind[first], model.kind[second]]
    return model.pair[at] if at >= 0 else backed_off


@compiled
def next_words(model: NGrams, first: int, second: int, row: Floats) -> None:
    """Fill `row` with log p(w | first, second) for every w. `first` is -1 at a sentence's start."""
    context = find_pair(model, first, second) if first >= 0 else -1
    backoff = model.pair_backoff[context] if context >= 0 else np.float32(0)
    to_unigram = backoff + model.word_backoff[second]
    for word in range(len(row)):
        row[word] = model.unigram[word] + to_unigram
    if len(model.kind):
        affinity = model.affinity[model.kind[second]]
        for word in range(len(row)):
            row[word] += affinity[model.kind[word]]
    for at in range(model.pair_start[second], model.pair_start[second + 1]):
        row[model.pair_word[at]] = model.pair[at] + backoff
    if context >= 0:
        for at in range(model.triple_start[context], model.triple_start[context + 1]):
            row[model.triple_word[at]] = model.triple[at]


@compiled
def trigram(model: NGrams, first: int, second: int, word: int) -> float:
    """One entry of `next_words`."""
    context = find_pair(model, first, second) if first >= 0 else -1
    if context < 0:
        return bigram(model, second, word)
    for at in range(model.triple_start[context], model.triple_start[context + 1]):
        if model.triple_word[at] == word:
            return float(model.triple[at])
    return float(model.pair_backoff[context]) + bigram(model, second, word)


def log_probability(model: NGrams, words: Sequence[int]) -> float:
    """Of a sentence's opening words."""
    triples = zip([-1, EDGE, *words], [EDGE, *words], words, strict=False)
    return sum((trigram(model, *triple) for triple in triples), 0.0)


@compiled
def _select(starts: Ints, words: Ints, rows: Ints, new_id: Ints, again: Ints, out: Ints) -> int:
    """Write (row, entry, new id) for each of the rows' entries whose word was chosen."""
    count = 0
    for row in range(len(rows)):
        for at in range(starts[rows[row]], starts[rows[row] + 1]):
            new = new_id[words[at]]
            while new >= 0:
                if count < len(out):
                    out[count, 0], out[count, 1], out[count, 2] = row, at, new
                count, new = count + 1, again[new]
    return count


def restricted(model: NGrams, words: Ints) -> NGrams:
    """The model over just these words, numbered from 0. EDGE comes first; a word may recur."""
    new_id, again = np.full(len(model.unigram), -1, np.int32), np.empty(len(words), np.int32)
    for new, word in reversed(list(enumerate(words.tolist()))):
        again[new], new_id[word] = new_id[word], new

    def select(starts: Ints, following: Ints, rows: Ints) -> Ints:
        arguments = starts, following, rows.astype(np.int32), new_id, again
        out = np.empty((_select(*arguments, np.empty((0, 3), np.int32)), 3), np.int32)
        _select(*arguments, out)
        return out

    found = select(model.pair_start, model.pair_word, words)
    order = np.argsort(found[:, 0] * np.int64(len(words)) + found[:, 2], kind="stable")
    first, pairs, second = found[order].T.copy()
    context, triples, third = select(model.triple_start, model.triple_word, pairs).T.copy()
    return NGrams(
        model.unigram[words],
        model.word_backoff[words],
        row_starts(first, len(words)),
        second,
        model.pair[pairs],
        model.pair_backoff[pairs],
        row_starts(context, len(pairs)),
        third,
        model.triple[triples],
        model.kind[words] if len(model.kind) else model.kind,
        model.affinity,
    )


def extended(model: NGrams, unigram: Floats) -> NGrams:
    """The model with more words, of which nothing is known but how common they are."""
    unknown = np.full(len(unigram) if len(model.kind) else 0, len(model.affinity) - 1, np.int32)
    return model._replace(
        kind=np.concatenate([model.kind, unknown]),  # the last kind goes with any other
        unigram=np.concatenate([model.unigram, unigram], dtype=np.float32),
        word_backoff=np.pad(model.word_backoff, (0, len(unigram))),
        pair_start=np.pad(model.pair_start, (0, len(unigram)), mode="edge"),
    )


def unsmoothed(model: NGrams, order: int) -> NGrams:
    """Robertz's models: an n-gram that was never seen is impossible.

    As in that paper an answer is any run of words from a text, so it need not begin or end where
    a sentence does: the caller treats EDGE as certain, and here the first word takes its unigram.
    """
    opening = slice(*model.pair_start[:2])
    pair, triple = model.pair.copy(), model.triple
    pair[opening] = model.unigram[model.pair_word[opening]]
    word_backoff = np.full_like(model.word_backoff, NEVER)
    word_backoff[EDGE] = 0
    pair_backoff = np.full_like(model.pair_backoff, NEVER if order == 3 else 0)
    pair_backoff[opening] = 0
    first_used = model.triple_start[opening.stop] if order == 3 else len(triple)
    return model._replace(
        word_backoff=word_backoff,
        pair=pair,
        pair_backoff=pair_backoff,
        triple_start=np.maximum(model.triple_start, first_used),
    )
