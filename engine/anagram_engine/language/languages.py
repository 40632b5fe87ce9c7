"""The languages at hand: the English that we ship, the ready ones, and those that were trained."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from anagram_engine.errors import Refusal
from anagram_engine.files import DATA
from anagram_engine.language import catalog, grammar, ready
from anagram_engine.language.archive import SUFFIX, Archive
from anagram_engine.language.blocklist import Blocklist, Screen
from anagram_engine.language.catalog import ENGLISH
from anagram_engine.language.grammar import Patterns
from anagram_engine.language.letter_model import LetterModel
from anagram_engine.language.rules import LONGEST_TERM, NAMED, runs
from anagram_engine.language.word_list import WordList
from anagram_engine.language.wordlists import read_phrases, read_words
from anagram_engine.letters import MAX_LETTERS, Alphabet, Phrase, is_name
lazy from anagram_engine.language import lexicon  # imports numba, which usernames do without
lazy from anagram_engine.language.lexicon import Lexicon

ENGLISH_FILE = DATA / f"{ENGLISH}{SUFFIX}"
ENGLISH_WORD_LIST = DATA / f"en-solver{SUFFIX}"
ADDED_FREQUENCY = -11.0  # natural log; generous, as an operator adds a word to see it used


def is_english(code: str) -> bool:
    """The judge knows no other language."""
    return code.partition("-")[0] == ENGLISH


class Language:
    def __init__(
        self, code: str, file: Path, added: list[str], blocked: list[str], is_ready: bool = False
    ) -> None:
        """A ready language's `file` is made when its words are first needed."""
        self.code, self._file, self.is_built_in = code, file, file == ENGLISH_FILE
        self._is_ready, self._preparing = is_ready, threading.Lock()
        self.alphabet = (
            catalog.alphabet(code) if is_ready else Alphabet(self._archive.text("alphabet"))
        )
        self.blocklist = Blocklist(code, self.alphabet).plus(blocked)
        self._added = added
        for word in added:
            folded = self.alphabet.fold(word)
            if not 0 < len(folded) <= MAX_LETTERS or set(folded) - set(self.alphabet.letters):
                raise Refusal(f"The added word '{word}' cannot be spelled in '{code}'.")
        lists = sorted(self.blocklist.words), sorted(blocked), self.blocklist.risks
        contents = repr(
            (
                file.name if is_ready else self._archive.checksum,
                added,
                lists,
                self.blocklist.rules.checksum,
            )
        )
        self.version = hashlib.sha256(contents.encode()).hexdigest()

    @property
    def is_prepared(self) -> bool:
        return "_archive" in vars(self) or self._file.exists()

    def prepare(self) -> None:
        with self._preparing:
            if not self.is_prepared:
                ready.prepare(self.code, self._file)

    @cached_property
    def _archive(self) -> Archive:
        self.prepare()
        return Archive(self._file, "Delete it, and it is made again." if self._is_ready else "")

    @property
    def _marks_names(self) -> bool:
        """Does a capital make a word a proper name? In German every noun has one."""
        return self.code.partition("-")[0] != "de"

    @cached_property
    def _given_names(self) -> set[str]:
        return {word for word, kind in grammar.kinds("de").items() if kind.startswith("first_name")}

    def with_only_names_capitalised(self, word: str) -> str:
        """As the harm rules want a word: some of them apply only beside a name."""
        return word if self._marks_names or word in self._given_names else word.lower()

    @cached_property
    def _real_words(self) -> dict[str, str]:
        written = self.lexicon.written
        if self._marks_names:
            return written
        return {key: self.with_only_names_capitalised(word) for key, word in written.items()}

    def read(self, text: str, quote: bool = True) -> Phrase:
        """Read text that is to be rearranged, or say why it cannot be, quoting it if allowed."""
        phrase = self.alphabet.read(text)
        if not phrase.letters:
            raise Refusal("There are no letters in that. Try a name or a short phrase.")
        if foreign := [c for c in dict.fromkeys(phrase.letters) if c not in self.alphabet.letters]:
            which = f"These letters ({' '.join(foreign[:12])})" if quote else "Some letters"
            likely = catalog.suggested("".join(foreign), locale="")
            example = f", such as {likely}" if likely else ""
            raise Refusal(
                f"{which} are outside the alphabet of the language '{self.code}'. "
                f"Leave them out or choose another language{example}."
            )
        if len(phrase.letters) > MAX_LETTERS:
            raise Refusal(
                f"That has {len(phrase.letters)} letters and the limit is {MAX_LETTERS}. "
                "Try a shorter phrase."
            )
        return phrase

    def screen(self, phrase: Phrase, blocklist: Blocklist) -> Screen:
        """What tells the answers to this input that must be left out."""
        written, about = self._real_words, runs(phrase.words, LONGEST_TERM, " ")
        if any(word not in written or is_name(written[word]) for word in phrase.words):
            about.add(NAMED)
        return Screen(blocklist, frozenset(about), written)

    @cached_property
    def lexicon(self) -> Lexicon:
        words = lexicon.load(self._archive, self.alphabet, self._marks_names)
        known = {word.lower() for word in words.words}
        new = {word.lower(): word for word in self._added if word.lower() not in known}
        return words.plus(list(new.values()), ADDED_FREQUENCY)

    @cached_property
    def patterns(self) -> Patterns | None:
        """Only a ready language has them."""
        if "word_kind" not in self._archive:
            return None
        return Patterns(*(self._archive.array(field.name) for field in fields(Patterns)))

    @cached_property
    def word_list(self) -> WordList:
        if self.is_built_in:
            archive = Archive(ENGLISH_WORD_LIST)
            everyday, rare = archive.text("everyday").split("\n"), archive.text("rare")
        else:
            words, frequency = (
                self._archive.text("words").split("\n"),
                self._archive.array("frequency"),
            )
            everyday = [words[at] for at in np.argsort(-frequency, kind="stable").tolist()]
            everyday = [word for word in everyday if word.isalpha()]
            rare = self._archive.text("rare") if "rare" in self._archive else ""
        if self._added:
            known = {*everyday, *rare.split("\n")}
            everyday += [word for word in dict.fromkeys(self._added) if word not in known]
        named = len(everyday) if self.is_built_in else len(everyday) + rare.count("\n") + 1
        lines = "\n".join([*everyday, rare])
        return WordList(self.alphabet, lines, len(everyday), named if self._marks_names else 0)

    @cached_property
    def letter_model(self) -> LetterModel:
        return LetterModel.load(self._archive, self.alphabet)


class Languages:
    """`folder` holds CODE.npz, and optionally CODE.words.txt, CODE.blocked.txt and blocked.txt."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._opened: dict[str, Language] = {}
        self._opening = threading.Lock()

    def _files(self) -> dict[str, Path]:
        trained = sorted(self.folder.glob(f"*{SUFFIX}")) if self.folder else []
        return {ENGLISH: ENGLISH_FILE} | {file.stem: file for file in trained}

    def installed(self) -> list[str]:
        """The codes of those that need no preparing."""
        return list(self._files())

    def codes(self) -> list[str]:
        return list(dict.fromkeys([*self._files(), *catalog.READY]))

    def _code_for(self, name: str) -> str:
        """For "de", "DE", "de-AT", "German" or "Deutsch"."""
        wanted, codes = catalog.plain(name), self.codes()
        by_name = {spelling: code for code in codes for spelling in catalog.spellings(code)}
        if code := by_name.get(wanted) or by_name.get(catalog.without_region(wanted)):
            return code
        raise Refusal(
            f"That language is not installed. Choose from: {', '.join(codes)}. "
            "Whoever runs the bot can add one with `anagram train`."
        )

    def __getitem__(self, name: str) -> Language:
        code = name if name in self._opened else self._code_for(name)
        with self._opening:
            if code not in self._opened:
                self._opened[code] = self._open(code)
            return self._opened[code]

    def _open(self, code: str) -> Language:
        blocked = self._list("blocked.txt", read_phrases)
        blocked += self._list(f"{code}.blocked.txt", read_phrases)
        added = self._list(f"{code}.words.txt", read_words)
        if file := self._files().get(code):  # so a trained language takes a ready one's place
            return Language(code, file, added, blocked)
        folder = (self.folder or user_cache_path("anagram", appauthor=False)) / "ready"
        return Language(code, ready.file_for(code, folder), added, blocked, is_ready=True)

    def _list(self, name: str, read: Callable[[Path], list[str]]) -> list[str]:
        path = self.folder and self.folder / name
        return read(path) if path and path.exists() else []
