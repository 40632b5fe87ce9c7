"""What no answer may say, as far as lists and rules can tell. The judge adds its own opinion."""

import copy
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path
from typing import Self

from anagram_engine.files import DATA
from anagram_engine.language.rules import LONGEST_TERM, NAMED, Rules, runs
from anagram_engine.language.wordlists import MAX_PHRASE, read_words
from anagram_engine.letters import Alphabet, is_name

LISTS = DATA / "blocked"
SHORTEST_HIDDEN = 3  # letters of a rule's word that count inside a made-up one
UNMISTAKABLE = 5  # letters of a blocked word that count even where split up or inside another

_SAME_SOUND = str.maketrans("zycq", "sikk")
_DOUBLED = re.compile(r"(.)\1+")


def covers(code: str) -> bool:
    return (LISTS / f"{code.partition('-')[0]}.words.txt").exists()


class Blocklist:
    """English's lists hold in every language, beside the language's own and the operator's."""

    def __init__(self, code: str, alphabet: Alphabet) -> None:
        own = code.partition("-")[0]

        def files(kind: str) -> list[Path]:
            paths = (LISTS / f"{name}.{kind}" for name in {"en", own})
            return [path for path in paths if path.exists()]

        def listed(kind: str) -> frozenset[str]:
            return frozenset(alphabet.fold(w) for file in files(kind) for w in read_words(file))

        self.alphabet = alphabet
        # Whole real words, with each inflection listed: no rule can tell "spices" from a slur.
        innocent = listed("innocent.txt")  # English's lists have them, but here they mean no harm
        self.words = listed("words.txt") - innocent
        self.phrases: frozenset[str] = frozenset()  # without their spaces
        self._fragments = listed("fragments.txt") | (listed("words.txt") & innocent)
        self.rules = Rules(files("rules.toml"), alphabet)
        self.rules.idioms |= innocent
        self.risks: dict[str, float] = {}  # the one list that does not carry over from English
        for file in LISTS.glob(f"{own}.risks.toml"):
            for grade in tomllib.loads(file.read_text("utf-8"))["grades"]:
                self.risks |= dict.fromkeys(grade["words"].split(), grade["risk"])
        self._by_sound: dict[str, list[str]] = {}
        for term in self.rules.terms:
            self._by_sound.setdefault(_sound(term.replace(" ", "")), []).append(term)

    def plus(self, entries: Iterable[str]) -> Self:
        """The list with an operator's or a server's words and phrases, as `wordlists` has them."""
        more, parted = copy.copy(self), [list(map(self.alphabet.fold, e.split())) for e in entries]
        more.words = self.words | {words[0] for words in parted if len(words) == 1}
        more.phrases = self.phrases | {"".join(words) for words in parted if len(words) > 1}
        return more

    @property
    def fragments(self) -> frozenset[str]:
        """A made-up name has no innocent reading, so none of these may appear anywhere in it."""
        return self.words | self.phrases | self._fragments

    def blocks(self, word: str, folded: str) -> bool:
        """Is this lexicon entry a blocked word, perhaps with "'s", "l'" or "-like" attached?"""
        if word.isalpha():
            return folded in self.words
        return not self.words.isdisjoint([folded, *re.split("['-]", self.alphabet.lower(word))])

    def risk(self, word: str) -> float:
        """What a word that is allowed adds to the log odds that an answer is harmful."""
        return self.risks.get(word.lower().removesuffix("'s"), 0.0)

    def total_risk(self, words: Sequence[str]) -> float:
        """Of an answer's words, and of its pairs."""
        return sum(map(self.risk, [*words, *map("-".join, pairwise(words))]))

    def hidden_terms(self, made_up: str) -> set[str]:
        """The rules' terms that can be heard in a word such as "kilgayz"."""
        sound = _sound(made_up)
        heard = {part for part in runs(sound, len(sound)) if len(part) >= SHORTEST_HIDDEN}
        if len(made_up) > 1:  # an initial is not a word with its letter repeated
            heard.add(sound)
        return {term for part in heard for term in self._by_sound.get(part, ())}

    def forbids_name(self, parts: Sequence[str]) -> bool:
        """Do these folded parts of a username say something harmful, read apart or run together?"""
        joined = "".join(parts)
        listed = not self.words.isdisjoint(parts) or any(p in joined for p in self.phrases)
        return listed or self.rules.broken(set(parts) | self.hidden_terms(joined))


@dataclass(frozen=True)
class Screen:
    """A blocklist, set up for the answers to one input."""

    blocklist: Blocklist
    about: frozenset[str]  # the input's terms
    real_words: Mapping[str, str]  # `Lexicon.written`; any other word is searched for what it hides

    @cached_property
    def _unmistakable(self) -> frozenset[str]:
        long = {word for word in self.blocklist.words if len(word) >= UNMISTAKABLE}
        return self.blocklist.phrases | long

    def stops(self, words: Sequence[str]) -> bool:
        """Must an answer of these words be left out?"""
        blocklist, fold = self.blocklist, self.blocklist.alphabet.fold
        words = [part for word in words for part in word.split("-")]
        folded = list(map(fold, words))
        stems = [fold(word.partition("'")[0]) for word in words]
        counted = blocklist.rules.outside_idioms(folded)
        terms = runs(list(compress(folded, counted)), LONGEST_TERM, " ")
        terms.update(compress(stems, counted))
        spelled = runs(folded, 2 * MAX_PHRASE)
        if stems != folded:
            spelled |= runs(stems, MAX_PHRASE)
        for word, letters in zip(words, folded, strict=True):
            plain = word.lower().removesuffix("'s")
            known = self.real_words.get(word.lower(), self.real_words.get(plain))
            if known is None:
                terms.add(NAMED)
                terms |= blocklist.hidden_terms(letters)
                spelled |= runs(letters, len(letters))
            elif is_name(known) and not known.isupper():  # "TV" is nobody
                terms.add(NAMED)
        return (
            any(map(blocklist.blocks, words, folded, strict=True))
            or not self._unmistakable.isdisjoint(spelled)
            or blocklist.rules.broken(terms, self.about)
        )


def _sound(letters: str) -> str:
    """Equal for a word and its simplest respellings."""
    return _DOUBLED.sub(r"\1", letters.translate(_SAME_SOUND))
