"""Making a ready language's file from wordfreq, simplemma and our grammar.

Their terms do not let us ship the result, so it is made where it is used, by running this file:
a process of its own holds no GIL of ours, and gives back the dictionary's memory.
"""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import regex
import wordfreq
from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY
from tqdm import tqdm

from anagram_engine.language import archive, catalog, grammar, letter_model, lexicon
from anagram_engine.language.blocklist import LISTS, Blocklist
from anagram_engine.language.wordlists import read_words
from anagram_engine.letters import Alphabet

EVERYDAY, LOOKED_AT = 40_000, 200_000  # words
RAREST_WRITTEN = 2e-6  # the frequency that a word of our grammar has at least
BORROWED, STRAY = 3, 40  # times as common in English, a word counts as rare, or as English
PRONOUNCED = 15_000  # words that teach the usernames' letter model


def prepare(code: str, file: Path) -> None:
    alphabet = catalog.alphabet(code)
    print(f"Preparing {catalog.KNOWN[code].name}, once.", file=sys.stderr)
    lemmas = DEFAULT_DICTIONARY_FACTORY.get_dictionary(code)
    ours = {
        word: max(wordfreq.word_frequency(word, code), RAREST_WRITTEN)
        for word in grammar.written_words(code)
        if set(alphabet.fold(word)) <= set(alphabet.letters)
    }
    taken, offends = {word.casefold() for word in ours}, _offence_test(code, alphabet, lemmas)
    others = {
        w: f
        for w, f in _dictionary_words(code, alphabet, lemmas, ours)
        if w.casefold() not in taken and not offends(w)
    }
    # Among the others' shortest words are many abbreviations, which only a solver wants.
    everyday = ours | dict(
        islice(((w, f) for w, f in others.items() if f and len(w) > 3), EVERYDAY)
    )
    words = ["", *sorted(everyday, key=everyday.__getitem__, reverse=True)]
    frequency = np.log([1, *map(everyday.__getitem__, words[1:])])
    ngrams, patterns = grammar.learn(code, words, frequency, lemmas)
    plain = (word for word in words[1:PRONOUNCED] if word.isalpha())
    archive.write(
        file,
        alphabet=alphabet.letters,
        words="\n".join(words),
        rare="\n".join(word for word in others if word not in everyday),
        frequency=frequency.astype("f2"),
        observed_pair=ngrams.pair.astype("f2"),
        observed_triple=ngrams.triple.astype("f2"),
        **letter_model.train(map(alphabet.fold, plain), alphabet).packed(),
        **lexicon.packed(ngrams),
        **asdict(patterns),
    )


def _offence_test(
    code: str, alphabet: Alphabet, lemmas: Mapping[str, str]
) -> Callable[[str], bool]:
    """No list has every inflection and compound of an offensive word, so leave those out here."""
    blocked, file = Blocklist(code, alphabet).words, LISTS / f"{code}.fragments.txt"
    stems = regex.compile("|".join(map(alphabet.fold, read_words(file))))

    def offends(word: str) -> bool:
        lemma = lemmas.get(word) or lemmas.get(alphabet.lower(word), word)
        return alphabet.fold(lemma) in blocked or bool(stems.search(alphabet.fold(word)))

    return offends


def _dictionary_words(
    code: str, alphabet: Alphabet, lemmas: Mapping[str, str], ours: Collection[str]
) -> Iterator[tuple[str, float]]:
    """Those of wordfreq's that simplemma knows, as they are written, commonest first."""
    english, letters = wordfreq.get_frequency_dict("en", "small"), set(alphabet.letters)
    voiced = set(letter_model.vowels(alphabet))
    listed = list(islice(wordfreq.get_frequency_dict(code).items(), LOOKED_AT))
    for word, frequency in tqdm(listed, unit=" words", leave=False, disable=None):
        if len(word) < 3 or not word.isalpha():
            continue
        if (in_english := english.get(word, 0) / frequency) > STRAY:
            continue
        if in_english > BORROWED:
            frequency = 0
        if written := _as_written(word, alphabet, lemmas, ours):
            folded = set(alphabet.fold(word))
            if folded <= letters and folded & voiced:
                yield written, frequency


def _as_written(
    word: str, alphabet: Alphabet, lemmas: Mapping[str, str], ours: Collection[str]
) -> str | None:
    """wordfreq folds case, which turns ß into ss too, and simplemma has Swiss spellings."""

    def lemma_of(form: str) -> str:
        return lemmas.get(form) or lemmas.get(alphabet.capitalised(form)) or ""

    lemma, sharp = lemma_of(word), word.replace("ss", "ß")
    is_sharp = (
        "ss" not in lemma or regex.search("(ei|ie|au|äu|eu)ss", word) or lemma_of(sharp) in ours
    )
    if sharp != word and "ß" in lemma_of(sharp) and is_sharp:
        word, lemma = sharp, lemma_of(sharp)
    if not lemma or lemma[1:] != lemma[1:].lower():  # unknown, or an acronym
        return None
    return alphabet.capitalised(word) if lemma[0].isupper() else word


if __name__ == "__main__":
    try:
        prepare(sys.argv[1], Path(sys.argv[2]))
    except OSError as error:
        sys.exit(str(error))
