"""Puzzles as solvers write them: blanks, patterns and word lengths."""

from dataclasses import dataclass

import regex

from anagram_engine.errors import Refusal
from anagram_engine.language.languages import Language
from anagram_engine.letters import MAX_CHARACTERS, tidy
from anagram_engine.query import Query, SolveQuery

MAX_BLANKS = 3
MAX_SPLIT = 30  # letters that can be split into words
UNKNOWN = "?"

_BLANK = regex.compile("[?_]")
_LENGTHS = r"\s*\d{1,2}(?:\s*[-–,;+/ ]\s*\d{1,2})*\s*"
_ENUMERATION = regex.compile(rf"\(({_LENGTHS})\)\s*$")
_PATTERN = regex.compile(r"[?_]{2}|[?_]\p{L}|\.{4}|^\.+\p{L}|\p{L}\.\.+\p{L}")


@dataclass(frozen=True)
class Rack:
    letters: str  # folded
    blanks: int
    patterns: list[str]  # one for each word, of folded letters and UNKNOWN; none for any one word

    @property
    def size(self) -> int:
        return len(self.letters) + self.blanks


def read(query: SolveQuery, language: Language) -> Rack:
    if len(query.letters + query.pattern + query.lengths) > MAX_CHARACTERS:
        raise Refusal(f"That is too long: the limit is {MAX_CHARACTERS} characters.")
    typed, lengths = tidy(query.letters), tidy(query.lengths).strip("() ")
    if enumeration := _ENUMERATION.search(typed):
        if lengths and _numbers(lengths) != _numbers(enumeration[1]):
            raise Refusal("The lengths are given twice, and differ. Leave one out.")
        typed, lengths = typed[: enumeration.start()], enumeration[1]
    phrase = language.read(typed)
    if phrase.digits:
        raise Refusal("Letters can hold no digits. Word lengths go last, as in dormitory (5,4).")
    if (blanks := len(_BLANK.findall(typed))) > MAX_BLANKS:
        raise Refusal(f"That has {blanks} blanks, and the limit is {MAX_BLANKS}.")
    patterns = _patterns(query.pattern, language)
    if lengths:
        if patterns and list(map(len, patterns)) != _numbers(lengths):
            raise Refusal("The pattern's words do not have those lengths. Leave one of them out.")
        patterns = patterns or [UNKNOWN * length for length in _numbers(lengths)]
    _check_sizes(rack := Rack(phrase.letters, blanks, patterns), query.partial)
    return rack


def _numbers(lengths: str) -> list[int]:
    numbers = list(map(int, regex.findall(r"\d+", lengths)))
    if not regex.fullmatch(_LENGTHS, lengths) or 0 in numbers:
        raise Refusal("Write lengths as numbers with commas between them, such as 5,4.")
    return numbers


def _patterns(typed: str, language: Language) -> list[str]:
    marked = regex.sub("[_.]", UNKNOWN, tidy(typed).replace("'", ""))
    if regex.search(r"[^\p{L}\p{M}\s?,-]", marked):
        raise Refusal("A pattern holds letters, spaces, and ? or _ or . for an unknown letter.")
    folded = regex.sub(r"[\p{L}\p{M}]+", lambda known: language.read(known[0]).letters, marked)
    return regex.findall(r"[^\s,-]+", folded)


def _check_sizes(rack: Rack, partial: bool) -> None:
    needed = sum(map(len, rack.patterns))
    if len(rack.patterns) > 1 and partial:
        raise Refusal("partial finds single words. Give one length, or leave partial out.")
    if needed > rack.size or (0 < needed < rack.size and not partial):
        raise Refusal(f"The answer is to have {needed} letters, but you gave {rack.size}.")
    if len(rack.patterns) > 1 and rack.size > MAX_SPLIT:
        raise Refusal(f"I can split at most {MAX_SPLIT} letters into words. Try `find`.")


def refuse_in_find(query: Query, letters: int) -> None:
    """`find` would drop the notation in silence. A question, a handle or a year is none of it."""
    text, steering = tidy(query.text).strip(), tidy(f"{query.starts_with} {query.include}").strip()
    is_one_word = len(text.split()) == 1
    has_blank = is_one_word and regex.search(r"\?\p{L}", text)
    if is_one_word and query.max_words == 1:
        has_blank = regex.search(r"\?|^_|_$", text)
    enumeration = _ENUMERATION.search(text)
    lengths = list(map(int, regex.findall(r"\d+", enumeration[1]))) if enumeration else []
    if has_blank or _PATTERN.search(steering) or len(lengths) > 1 or lengths == [letters]:
        raise Refusal(
            "Blanks, patterns and word lengths are for `solve`, which lists every answer. "
            "For `find`, leave them out."
        )
