"""Rules on which words may not meet in one answer. They need no model, so they hold everywhere.

`data/blocked/en.rules.toml` says how a rule is written.
"""

import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from anagram_engine.letters import Alphabet

LONGEST_TERM = 3  # words
ABOUT = "about:"  # marks a condition on the input rather than on the answer
NAMED = "NAMED"  # the term of a word that may be a person's name; no folded word is in capitals


def runs(words: Sequence[str], longest: int, between: str = "") -> set[str]:
    """Every run of neighbouring words, from one word up to `longest`, each joined up."""
    return {
        between.join(words[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(words) - size + 1)
    }


class Rules:
    """Each condition is one bit, and a rule is the set of bits that break it together."""

    def __init__(self, files: Iterable[Path], alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._in_answer: dict[str, int] = defaultdict(int)  # the conditions that each term meets
        self._in_input: dict[str, int] = defaultdict(int)
        self._rules: list[int] = []
        self._conditions = 0
        self.idioms: set[str] = set()
        self._is_met = lru_cache(10_000)(self._any_rule_within)  # most answers meet the same few
        texts = [file.read_text("utf-8") for file in sorted(files)]
        self.checksum = zlib.crc32("".join(texts).encode())
        for text in texts:
            self._add(**tomllib.loads(text))

    def _add(self, rules: list[str], idioms: str, kinds: dict[str, str]) -> None:
        self.idioms |= set(map(self._term, idioms.split()))
        terms = {kind: list(map(self._term, text.split())) for kind, text in kinds.items()}
        terms[NAMED] = [NAMED]
        bits = {}
        for condition in {condition for rule in rules for condition in rule.split()}:
            bits[condition] = 1 << self._conditions
            self._conditions += 1
            meets = self._in_input if condition.startswith(ABOUT) else self._in_answer
            for choice in condition.removeprefix(ABOUT).split("|"):
                for term in terms[choice] if choice.isupper() else [self._term(choice)]:
                    meets[term] |= bits[condition]
        self._rules += [sum(bits[condition] for condition in rule.split()) for rule in rules]

    def _term(self, written: str) -> str:
        return " ".join(map(self._alphabet.fold, written.split("-")))

    def outside_idioms(self, words: Sequence[str]) -> list[bool]:
        """Which of these folded words the rules look at."""
        counted = [True] * len(words)
        for idiom in self.idioms.intersection(runs(words, LONGEST_TERM, " ")):
            parts = idiom.split()
            for start in range(len(words)):
                if list(words[start : start + len(parts)]) == parts:
                    counted[start : start + len(parts)] = [False] * len(parts)
        return counted

    @property
    def terms(self) -> Iterable[str]:
        """Those that count in an answer: folded words, with a space between two."""
        return self._in_answer.keys()

    def broken(self, in_answer: Iterable[str], in_input: Iterable[str] = ()) -> bool:
        met = 0
        for term in in_answer:
            met |= self._in_answer.get(term, 0)
        for term in in_input:
            met |= self._in_input.get(term, 0)
        return self._is_met(met)

    def _any_rule_within(self, met: int) -> bool:
        return any(met & rule == rule for rule in self._rules)
