"""Regenerate the English lexicon, n-grams and spelling model.

apt-get install scowl && pip install pocketsphinx==5.1.1
python engine/tools/build_english.py [SCOWL_FOLDER]
"""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
import sphinx_model
from anyascii import anyascii
from numpy.typing import NDArray
from transformers import AutoTokenizer
from wordfreq import zipf_frequency

from anagram_engine.kernels.ngrams import EDGE, NGrams, row_starts
from anagram_engine.language import archive, letter_model, lexicon
from anagram_engine.language.languages import ENGLISH_FILE
from anagram_engine.language.wordlists import read_words
from anagram_engine.letters import LATIN, Alphabet

HERE = Path(__file__).parent
SCOWL = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/dict/scowl")


def scowl(kinds: str, level: int, zipf: float = 0, length: int = 3) -> set[str]:
    """SCOWL's entries of these kinds, up to a level of rarity and at least this frequent."""
    entries = {
        anyascii(entry)
        for file in SCOWL.iterdir()
        if re.fullmatch(f"(english|american|british)-({kinds})", file.stem)
        and int(file.suffix[1:]) <= level
        for entry in file.read_text("utf-8").split()
    }
    return {
        entry
        for entry in entries
        if re.fullmatch("[A-Z]?[a-z']+", entry)
        and len(entry.replace("'", "")) >= length
        and zipf_frequency(entry, "en") >= zipf
    }


def choose_words(spoken: set[str]) -> list[str]:
    """One spelling of each word, in the case that it most often has."""
    common = scowl("words", 60, length=5) | scowl("words", 50, zipf=1, length=4)
    common |= scowl("words", 50, zipf=2.6) | scowl("words", 70, zipf=1.8, length=6)
    names = scowl("upper|proper-names", 60, zipf=2.8, length=4)
    # A byte-pair vocabulary is numbered by frequency, so it knows "China" from "china".
    rank = AutoTokenizer.from_pretrained("distilbert/distilgpt2").get_vocab()
    chosen = {word: word for word in common if word.islower() and "'" not in word}
    for name in sorted(name for name in names if "'" not in name):
        word = name.lower()
        if word not in chosen or 3 * rank.get(f"Ġ{name}", 1e9) < rank.get(f"Ġ{word}", 1e5):
            chosen[word] = name
    added = read_words(HERE / "english_added.txt")
    chosen |= {word.lower(): word for word in [*sorted(scowl("contractions", 50)), *added]}
    for word in read_words(HERE / "english_dropped.txt"):
        chosen.pop(word.lower(), None)
    for word, written in list(chosen.items()):
        if len(word) > 1 and f"{word}'s" in spoken and zipf_frequency(f"{word}'s", "en") >= 2.7:
            chosen[f"{word}'s"] = f"{written}'s"
    return ["", *(chosen[word] for word in sorted(chosen))]


def uninflected(words: set[str]) -> set[str]:
    """Or every other username would end in -ing or -ed."""

    def stems(word: str) -> list[str]:
        endings = [end for end in ("s", "ed", "ing", "ly", "est", "ness") if word.endswith(end)]
        cuts = [word.removesuffix(end) for end in endings]
        return [stem for cut in cuts for stem in (cut, f"{cut}e", cut[:-1], f"{cut[:-1]}y")]

    return {word for word in words if words.isdisjoint(stems(word))}


def coarse(values: NDArray[Any]) -> NDArray[Any]:
    """An eighth of a nat is finer than the model's own error, and halves the file."""
    return np.asarray(np.round(values * 8) / 8)


def main() -> None:
    spoken, unigrams, pairs, triples = sphinx_model.read()
    words = choose_words(set(spoken))
    ids = {word.lower(): at for at, word in enumerate(words)} | {"<s>": EDGE, "</s>": EDGE}
    ours = np.array([ids.get(word, -1) for word in spoken])
    start, end = spoken.index("<s>"), spoken.index("</s>")

    unigram, backoff = np.full(len(words), np.nan), np.zeros(len(words))
    unigram[ours[ours >= 0]] = unigrams.probability[ours >= 0]
    backoff[ours[ours >= 0]] = unigrams.backoff[ours >= 0]
    unigram[EDGE], backoff[EDGE] = unigrams.probability[end], unigrams.backoff[start]

    def usable(order: sphinx_model.Order) -> tuple[NDArray[Any], NDArray[Any]]:
        """The n-grams made of our words, sorted: their places in the source, and their ids."""
        within = (order.words[:, 1:] != start).all(1) & (order.words[:, :-1] != end).all(1)
        at = np.flatnonzero(within & (ours[order.words] >= 0).all(1))
        at = at[np.lexsort(ours[order.words[at]].T[::-1])]
        return at, ours[order.words[at]]

    pair_at, pair_ids = usable(pairs)
    triple_at, triple_ids = usable(triples)
    pair_keys, contexts = (rows[:, :2] @ [len(words), 1] for rows in (pair_ids, triple_ids))
    known = np.isin(contexts, pair_keys)
    ngrams = NGrams(
        unigram,
        backoff,
        row_starts(pair_ids[:, 0], len(words)),
        pair_ids[:, 1],
        coarse(pairs.probability[pair_at]),
        coarse(pairs.backoff[pair_at]),
        row_starts(np.searchsorted(pair_keys, contexts[known]), len(pair_keys)),
        triple_ids[known, 2],
        coarse(triples.probability[triple_at[known]]),
    )
    sayable = uninflected(scowl("words", 35)) | scowl("upper|proper-names", 60)
    letters = letter_model.train(
        (word.lower() for word in sayable if word.isalpha()), Alphabet(LATIN)
    )
    archive.write(
        ENGLISH_FILE,
        alphabet=LATIN,
        words="\n".join(words),
        **letters.packed(),
        **lexicon.packed(ngrams),
    )
    print(f"{len(words) - 1} words, {len(pair_ids)} pairs, {known.sum()} triples")


if __name__ == "__main__":
    main()
