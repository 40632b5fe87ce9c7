"""Whether a name, or an answer, gives a secret phrase away."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from anagram_engine.letters import Alphabet, Phrase, spells

TELLING = 4  # this many of the secret's letters in a row give it away
SHORTEST_TELLING_WORD = 3  # letters
LETTERS_PER_SLIP = 4  # a near spelling has at most one slip for every so many letters
LONG_WORD = 6  # letters from which a word with one slip shows even inside a longer one


def telling_runs(secret: Phrase) -> set[str]:
    """Its letters in a row that a reader would know it by."""
    letters = secret.letters
    return {letters[at : at + TELLING] for at in range(len(letters) - TELLING + 1)}


def telling_strings(secret: Phrase) -> set[str]:
    """What must not stand anywhere in a name."""
    words = {word for word in secret.words if len(word) >= SHORTEST_TELLING_WORD}
    return telling_runs(secret) | words | {secret.letters}


class NearSpellings:
    """Of a secret's words, as "trator" is of "traitor"."""

    def __init__(self, secret: Phrase) -> None:
        words = {word for word in secret.words if len(word) >= SHORTEST_TELLING_WORD}
        slipped = [f"(?:{word}){{e<={-(-len(word) // LETTERS_PER_SLIP)}}}" for word in words]
        swapped = [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :]
            for word in words
            for at in range(len(word) - 1)
        ]
        self._whole = regex.compile("|".join(slipped + swapped))
        self._inner = [regex.compile(f"(?:{w}){{e<=1}}") for w in words if len(w) >= LONG_WORD]

    def show_in(self, parts: Sequence[str]) -> bool:
        joined = "".join(parts)
        is_near = any(map(self._whole.fullmatch, {*parts, joined}))
        return is_near or any(word.search(joined) for word in self._inner)


def is_one_of(phrase: Phrase, names: Iterable[str], alphabet: Alphabet) -> bool:
    """Is this input one of the names, with any case, separators, digits or order of parts?"""
    return any(
        len(name.letters) == len(phrase.letters) and spells(Counter(name.words), phrase.letters)
        for name in map(alphabet.read, names)
    )


def gives_away(secret: Phrase, said: Counter[str], typed: Counter[str]) -> bool:
    """Do an answer's folded words spell the secret, or hold most of it?

    The words that the asker `typed` tell them nothing. Withholding an answer for those alone
    would confirm a guess.
    """
    if not (news := said - typed):
        return False
    shared = said & Counter(secret.words)
    is_most = 2 * len("".join(shared.elements())) > len(secret.letters)
    return (is_most and bool(shared & news)) or spells(said, secret.letters)
