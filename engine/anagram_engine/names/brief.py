"""A request for names, checked: what they must be made of, and what they must not show."""

from collections import Counter
from collections.abc import Iterable, Sequence

from anagram_engine import options
from anagram_engine.errors import Refusal
from anagram_engine.language.languages import Language
from anagram_engine.language.letter_model import vowels
from anagram_engine.letters import with_final_form, without
from anagram_engine.names import hiding
from anagram_engine.query import NameQuery

MAX_HANDLE = 32  # characters: Discord's limit
MAX_DIGITS = 20
RESERVED_PARTS, RESERVED_NAMES = {"discord"}, {"everyone", "here"}  # Discord refuses these

type Parts = tuple[str, ...]  # folded


class Brief:
    """Its refusals never quote the secret."""

    def __init__(self, query: NameQuery, language: Language, blocked: Iterable[str]) -> None:
        options.check(query)
        self.query, self.language, alphabet = query, language, language.alphabet
        self.secret = language.read(query.secret, quote=False)
        self.letters, self.prefix = self.secret.letters, alphabet.read(query.prefix).letters
        self.first = alphabet.read(query.first).words
        is_auto = query.style == "auto"
        self.is_handle = query.style == "handle" or (is_auto and query.separator is not None)
        self.is_person = query.style == "person" or bool(self.first) or query.gender != "any"
        self.separator = {None: "_", "none": ""}.get(query.separator, query.separator or "")
        self._check()

        self._blocklist, have = language.blocklist.plus(blocked), Counter(self.letters)
        rude = self._blocklist.fragments | RESERVED_PARTS
        self.forbidden = {w for w in rude if w and have.keys() >= set(w) and Counter(w) <= have}
        self.forbidden |= hiding.telling_strings(self.secret)
        self._near_spellings = hiding.NearSpellings(self.secret)
        if self._shows([self.prefix]):
            raise Refusal(
                "That prefix would give the secret away, or is blocked. Try a shorter one."
            )
        if self.first and not self.allows(self.first):
            raise Refusal("That given name would give the secret away, or is blocked. Try another.")

    def _check(self) -> None:
        query, given = self.query, "".join(self.first)
        if len(self.secret.digits) > MAX_DIGITS:
            raise Refusal(f"That has too many digits: the limit is {MAX_DIGITS}.")
        if not set(self.letters) & set(vowels(self.language.alphabet)):
            raise Refusal(
                "With no vowels, nobody could say the name. Try adding a word that has some."
            )
        if without(self.prefix, self.letters):
            raise Refusal("The prefix needs letters that the secret doesn't have. Try another.")
        if without(given, self.letters):
            raise Refusal(
                "That given name needs letters that the secret doesn't have. Try another."
            )
        if given and not given.startswith(self.prefix):
            raise Refusal("That given name does not start with the prefix. Leave one of them out.")
        if query.style == "word" and (self.is_person or (query.parts or 1) > 1):
            raise Refusal(
                "first, gender and parts are for names of several parts. Try style person."
            )
        if self.is_person and query.parts and query.parts <= max(len(self.first), 1):
            raise Refusal("A person's name needs a part for the surname. Ask for more parts.")
        if query.gender != "any" and not self.language.is_built_in:
            raise Refusal(
                "I know real given names only in English. Leave gender out, or use first."
            )
        if query.separator and not self.is_handle:
            raise Refusal("separator is only for style handle. Leave one of them out.")
        if self.is_handle and len(self.letters + self.secret.digits) > MAX_HANDLE:
            raise Refusal(f"A handle holds at most {MAX_HANDLE} characters. Try a shorter secret.")
        if self.is_handle and not self.letters.isascii():
            raise Refusal("Discord's usernames use only the letters a to z. Try another style.")

    @property
    def most_parts(self) -> int:
        """A handle's separators count towards its limit."""
        if self.is_handle and self.separator:
            return MAX_HANDLE + 1 - len(self.letters + self.secret.digits)
        return len(self.letters)

    def _shows(self, parts: Sequence[str]) -> bool:
        joined = "".join(parts)
        return any(string in joined for string in self.forbidden) or self._blocklist.forbids_name(
            parts
        )

    def allows(self, parts: Sequence[str]) -> bool:
        is_reserved = "".join(parts) in RESERVED_NAMES or len(parts) > self.most_parts
        return not (is_reserved or self._shows(parts) or self._near_spellings.show_in(parts))

    def written(self, parts: Parts) -> str:
        words = list(map(with_final_form, parts))
        if self.is_handle:
            return self.separator.join(words) + self.secret.digits
        if self.is_person or len(words) > 1:
            capitalised = map(self.language.alphabet.capitalised, words)
            words = [f"{word}." if len(word) == 1 else word for word in capitalised]
        if self.is_person:
            words = [f"Mc{word[2:].title()}" if word.startswith("Mc") else word for word in words]
        return " ".join(words) + self.secret.digits
