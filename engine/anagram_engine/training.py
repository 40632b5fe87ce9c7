"""Build a language's file from plain text: lexicon, Kneser-Ney trigrams and spelling model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.errors import Refusal
from anagram_engine.kernels.ngrams import EDGE, NGrams, row_starts
from anagram_engine.language import (
    archive,
    blocklist,
    catalog,
    corpus,
    grammar,
    letter_model,
    lexicon,
)
from anagram_engine.language.corpus import UNKNOWN

DISCOUNT = 0.8
MAX_WORDS = 2**21  # three word numbers share one 64-bit key


@dataclass(frozen=True)
class Trained:
    file: Path
    alphabet: str
    tokens: int
    words: int
    has_filter: bool  # the package lists this language's offensive words


def train(
    code: str,
    files: Sequence[Path],
    folder: Path,
    encoding: str = "utf-8",
    own_letters: str | None = None,
) -> Trained:
    code = code.lower()
    if not re.fullmatch("[a-z]{2,8}(-[a-z0-9]{1,12})?", code):
        raise Refusal("A language code looks like sv, fr or en-dickens.")
    spellings, ids = corpus.read(files, encoding)
    alphabet = corpus.alphabet_of(code, spellings, ids, own_letters)
    base = code.partition("-")[0]
    short_words = grammar.short_words(base) if base in catalog.READY else set()
    words, ids = corpus.words_of(spellings, ids, alphabet, short_words)
    if not 1 < len(words) < MAX_WORDS:
        raise Refusal(f"Those files hold {len(words) - 1} usable words; 1 to {MAX_WORDS} will do.")
    ngrams, observed_pair, observed_triple = count(ids, len(words))
    uses = np.bincount(ids[ids > EDGE], minlength=len(words))
    letters = letter_model.train((alphabet.fold(w) for w in words[1:] if "'" not in w), alphabet)
    file = folder / f"{code}{archive.SUFFIX}"
    archive.write(
        file,
        alphabet=alphabet.letters,
        words="\n".join(words),
        frequency=np.log(uses.clip(min=1) / uses.sum()).astype("f2"),
        observed_pair=observed_pair.astype("f2"),
        observed_triple=observed_triple.astype("f2"),
        **letters.packed(),
        **lexicon.packed(ngrams),
    )
    return Trained(file, alphabet.letters, int(uses.sum()), len(words) - 1, blocklist.covers(code))


def count(ids: Ints, size: int) -> tuple[NGrams, Floats, Floats]:
    """Interpolated Kneser-Ney in back-off form, and the pairs' and triples' plain frequencies."""
    known = (ids[:-1] != UNKNOWN) & (ids[1:] != UNKNOWN)
    keys = ids[:-1].astype(np.int64) * size + ids[1:]
    pairs, pair_count = np.unique(keys[known], return_counts=True)
    within = known[:-1] & known[1:] & (ids[1:-1] != EDGE)
    triples, triple_count = np.unique((keys[:-1] * size + ids[2:])[within], return_counts=True)
    first, second = np.divmod(pairs, size)
    context, tail = (
        np.searchsorted(pairs, triples // size),
        np.searchsorted(pairs, triples % size**2),
    )

    def smoothed(rows: Ints, counts: Ints, lower: Floats, many: int) -> tuple[Floats, Floats]:
        total, kinds = np.bincount(rows, counts, many), np.bincount(rows, minlength=many)
        backoff = np.where(kinds, DISCOUNT * kinds / total.clip(min=1), 1)
        return (counts - DISCOUNT) / total[rows] + backoff[rows] * lower, backoff

    # A lower order counts the contexts that an n-gram appears in, not its uses.
    unigram = np.bincount(second, minlength=size) + 0.5
    unigram /= unigram.sum()
    contexts = np.where(first == EDGE, pair_count, np.bincount(tail, minlength=len(pairs)).clip(1))
    pair, word_backoff = smoothed(first, contexts, unigram[second], size)
    triple, pair_backoff = smoothed(context, triple_count, pair[tail], len(pairs))
    ngrams = NGrams(
        np.log(unigram),
        np.log(word_backoff),
        row_starts(first, size),
        second,
        np.log(pair),
        np.log(pair_backoff),
        row_starts(context, len(pairs)),
        triples % size,
        np.log(triple),
    )
    uses = np.bincount(first, pair_count)
    return ngrams, np.log(pair_count / uses[first]), np.log(triple_count / pair_count[context])
