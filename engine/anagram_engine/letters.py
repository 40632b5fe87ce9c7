"""From text as people type it to the letters that an anagram must use."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import regex
from anyascii import anyascii

from anagram_engine.errors import Refusal

MAX_LETTERS = 60
MAX_CHARACTERS = 1000
LATIN = "abcdefghijklmnopqrstuvwxyz"

_APOSTROPHES = regex.compile("[’‘ʼ´`′]")
# A letter drawn as an emoji (Ⓜ️, 🅰️) or with a keycap (1️⃣) is a picture.
_EMOJI = regex.compile(r".\ufe0f\u20e3?|[\p{Emoji_Presentation}™]")
# Chat fonts borrow these symbols for the alphabet: Ⓐ, 🄰, 🅐, 🅰.
_BOXED = regex.compile(r"[\u249c-\u24e9\U0001f110-\U0001f129\U0001f130-\U0001f189]")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_SYMBOLS = regex.compile(r"[\p{S}\p{No}]")
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}[\p{L}\p{M}]*)*")
_COMPOUND = regex.compile(f"{WORD.pattern}(?:-{WORD.pattern})*")
# Between the words of "SleepyPanda", but nowhere in "McDonald" or "sArCaSm".
_HUMP = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll}{2})")
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_HYPHENS = regex.compile("[\u2010\u2011]")
# Hebrew and Greek write these letters differently at the end of a word.
_FINAL_FORMS = dict(zip("כמנפצσ", "ךםןףץς", strict=True))
_ORDINARY_FORMS = {final: letter for letter, final in _FINAL_FORMS.items()}


def tidy(text: str) -> str:
    """Undo decorated fonts and drop pictures, keeping case, accents and punctuation."""
    text = _EMOJI.sub(" ", _APOSTROPHES.sub("'", text))
    text = _BOXED.sub(lambda boxed: anyascii(boxed[0]).strip("()"), text)
    # Symbols go before NFKC, which would spell some out: ℃ → °C, ₨ → Rs.
    return unicodedata.normalize("NFKC", _SYMBOLS.sub(" ", _INVISIBLE.sub("", text)))


def split_words(text: str) -> list[str]:
    """The words of tidy text, with their inner apostrophes."""
    return WORD.findall(text)


def listed_words(text: str, source: str) -> list[str]:
    """The words of a list that someone typed, where "K-pop" is one word."""
    text = _HYPHENS.sub("-", tidy(text))
    if any(map(str.isdecimal, text)):
        raise Refusal(f"{source} holds a digit, and a word can have only letters. Take it out.")
    return _COMPOUND.findall(text)


def with_final_form(word: str) -> str:
    """A folded word as it is written."""
    return word[:-1] + _FINAL_FORMS.get(word[-1], word[-1])


def is_name(word: str) -> bool:
    """For a word as it is written in the middle of a sentence."""
    return word[:1].isupper() and word.partition("'")[0] != "I"


@dataclass(frozen=True)
class Phrase:
    """What counts in a piece of text."""

    words: tuple[str, ...]  # folded letters only
    digits: str

    @cached_property
    def letters(self) -> str:
        return "".join(self.words)

    @property
    def title(self) -> str:
        """As models read it: the same however it was typed."""
        return " ".join(self.words).title()


@dataclass(frozen=True)
class Alphabet:
    """The letters that a language tells apart. Any other accented letter folds into one of them."""

    letters: str

    def lower(self, text: str) -> str:
        """An alphabet with a dotless ı, as Turkish has, pairs I with ı and İ with i."""
        if "ı" in self.letters:
            text = unicodedata.normalize("NFC", text).replace("I", "ı").replace("İ", "i")
        return text.lower()

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if "ı" in self.letters else text).upper()

    def capitalised(self, word: str) -> str:
        capital = self.upper(word[0])
        if self.lower(capital) != self.lower(word[0]):  # as ß would become SS
            return word
        return capital + word[1:]

    def fold(self, word: str) -> str:
        """The word in this alphabet. Letters of other scripts stay, for the caller to refuse."""
        word = self.lower(word)
        if word.isascii():
            return word.replace("'", "").replace("-", "")
        return "".join(map(self._fold_letter, unicodedata.normalize("NFC", word)))

    def _fold_letter(self, letter: str) -> str:
        ordinary = _ORDINARY_FORMS.get(letter, letter)
        for form in ordinary, letter:
            if form in self.letters:
                return form
        if _LATIN_LETTER.match(letter):
            return "".join(filter(str.isalpha, anyascii(letter).lower()))
        bare = unicodedata.normalize("NFD", ordinary.casefold())
        return "".join(c for c in bare if c.isalpha() and unicodedata.category(c) != "Lm")

    def read(self, text: str) -> Phrase:
        if len(text) > MAX_CHARACTERS:
            raise Refusal(
                f"That is too long: the limit is {MAX_LETTERS} letters "
                f"in at most {MAX_CHARACTERS} characters."
            )
        text = tidy(text)
        words = tuple(filter(None, map(self.fold, split_words(_HUMP.sub(" ", text)))))
        digits = "".join(str(unicodedata.decimal(c)) for c in text if c.isdecimal())
        return Phrase(words, digits)


@dataclass(frozen=True)
class Comparison:
    """The letters and digits left over on each side when two phrases are matched up."""

    only_first: str
    only_second: str

    @property
    def are_anagrams(self) -> bool:
        return not self.only_first and not self.only_second


def without(letters: str, spent: str) -> str:
    """The letters that `spent` leaves over, sorted."""
    return "".join(sorted((Counter(letters) - Counter(spent)).elements()))


def spells(words: Counter[str], letters: str) -> bool:
    """Can these words, in some order, be strung together into these letters?"""
    return not letters or any(
        letters.startswith(word) and spells(words - Counter([word]), letters[len(word) :])
        for word in words
    )


def compare(first: str, second: str, alphabet: Alphabet) -> Comparison:
    a, b = (phrase.letters + phrase.digits for phrase in map(alphabet.read, (first, second)))
    if not a or not b:
        raise Refusal("There are no letters in one of those. Give two phrases to compare.")
    return Comparison(without(a, b), without(b, a))
