"""The languages that work out of the box: their names, their letters, and signs of each."""

from typing import NamedTuple

import regex
from anyascii import anyascii

from anagram_engine.letters import LATIN, Alphabet

ENGLISH = "en"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщъыьэюя"

# Accented letters that a language's own speakers count as letters of their own.
OWN_LETTERS = {
    "cs": "čřšž", "da": "æøå", "de": "äöü", "es": "ñ", "et": "šžõäöü", "fi": "åäö", "hr": "čćđšž",
    "hu": "öőüű", "is": "áðéíóúýþæö", "nb": "æøå", "nn": "æøå", "no": "æøå", "pl": "ąćęłńóśźż",
    "ro": "ăâîșț", "sl": "čšž", "sv": "åäö", "tr": "çğıöşü",
}  # fmt: skip


class Known(NamedTuple):
    name: str
    own_name: str
    signs: str  # letters that point to it


KNOWN = {
    ENGLISH: Known("English", "English", ""),
    "de": Known("German", "Deutsch", "äöüß"),
    "es": Known("Spanish", "Español", "ñáíóú¿¡"),
    "fr": Known("French", "Français", "àâçèêëîôœù"),
    "it": Known("Italian", "Italiano", "àèìòù"),
    "nl": Known("Dutch", "Nederlands", "ĳ"),
    "pl": Known("Polish", "Polski", "ąćęłńóśźż"),
    "pt": Known("Portuguese", "Português", "ãõáâçêíóôú"),
    "ru": Known("Russian", "Русский", CYRILLIC),
    "sv": Known("Swedish", "Svenska", "åäö"),
    "tr": Known("Turkish", "Türkçe", "çğıöşüİ"),
}
READY = [code for code in KNOWN if code != ENGLISH]  # each is prepared at its first use


def alphabet(code: str) -> Alphabet:
    return Alphabet(CYRILLIC if code == "ru" else LATIN + OWN_LETTERS.get(code, ""))


def spellings(code: str) -> list[str]:
    """What people may call a language, in plain lower case."""
    return [plain(name) for name in [code, *(KNOWN[code][:2] if code in KNOWN else [])]]


def plain(name: str) -> str:
    return anyascii(name).strip().lower().replace("_", "-")


def without_region(code: str) -> str:
    """de for de-at, and es for es-419."""
    return regex.sub(r"-([a-z]{2}|\d{3})$", "", code)


def suggested(text: str, locale: str) -> str | None:
    """The ready language that a text's letters point to, or else its writer's locale."""
    letters, own = set(text) | set(text.lower()), without_region(plain(locale))
    signs = {code: len(letters & set(KNOWN[code].signs)) for code in READY}
    best = max(READY, key=lambda code: (signs[code], code == own))
    return best if signs[best] or best == own else None
