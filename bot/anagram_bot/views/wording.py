"""Sentences that more than one command says, and the escaper for users' text."""

import re
import string
import unicodedata

from anagram_engine.letters import Comparison
from anagram_engine.query import Near, Rating, Solution

_HARMLESS = "',?!"
FEW_VOWELS = "With so few vowels, a name is hard to say. These add one, so they are not exact:"
DAMAGED_SCORE = "A score of yours is damaged and cannot be read. It starts again at your next win."
UNSOLVABLE = "Nothing fits those letters. Check them, or try a blank, lengths or partial."
NOT_A_SAFE = (
    "A name hides a phrase from readers, not from solvers: it is no place for a password or "
    "anything dangerous."
)


def plain(text: str, limit: int) -> str:
    """One line with no control characters, cut to `limit` UTF-16 units. For labels and choices."""
    return _clipped(_visible(text), limit)


def escaped(text: str, limit: int = 200) -> str:
    """Users' text for a message: no markdown, mention, link or emoji tag survives."""

    def literal(c: str) -> str:
        if c == "@":
            return "\\@\u200b"
        return f"\\{c}" if c in string.punctuation and c not in _HARMLESS else c

    return _clipped([literal(c) for c in _visible(text)], limit)


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


def _visible(text: str) -> list[str]:
    kept = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    return list(" ".join(kept.split()))


def _clipped(pieces: list[str], limit: int) -> str:
    sizes = [len(piece.encode("utf-16-le")) // 2 for piece in pieces]
    if sum(sizes) <= limit:
        return "".join(pieces)
    count, room = 0, limit - 1
    while sizes[count] <= room:
        count, room = count + 1, room - sizes[count]
    return "".join(pieces[:count]) + "…"


def left_out(digits: str) -> str:
    return f"{plain(digits, 40)} was left out: anagrams use letters only."


def verdict(result: Comparison) -> str:
    if result.are_anagrams:
        return "Yes, those are anagrams."
    sides = ("first", result.only_first), ("second", result.only_second)
    spare = [f"Left over in the {side}: {plain(' '.join(s), 300)}." for side, s in sides if s]
    return " ".join(["No, those are not anagrams.", *spare])


def marks(rating: Rating) -> str:
    return f"Sense {rating.sense:.1f} of 5, spark {rating.spark:.1f} of 2."


def near(anagram: Near, text: str = "") -> str:
    """Marked, so that nobody takes it for an exact one."""
    change = f"+ {anagram.added}" if anagram.added else f"− {anagram.removed}"
    return f"{plain(text, 60)} {change}: {anagram.text}".strip()


def near_text(shown: str) -> str:
    """The anagram itself, from what `near` made of it."""
    return shown.rpartition(": ")[2]


def solution(answer: Solution) -> str:
    return f"{answer.text} ({', '.join(answer.blanks)})" if answer.blanks else answer.text


def counted(total: int) -> str:
    return "1 answer" if total == 1 else f"{total:,} answers"


def shared(user: int, answer: str, source: str) -> str:
    """With no `source`, the answer is posted alone."""
    origin = f", an anagram of {escaped(source)}" if source else ""
    return f"<@{user}> shares **{escaped(answer)}**{origin}"
