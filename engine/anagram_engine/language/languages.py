"""The languages at hand: the English that we ship and those trained into the data folder."""

import hashlib
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from anagram_engine.errors import Refusal
from anagram_engine.files import DATA
from anagram_engine.language.archive import SUFFIX, Archive
from anagram_engine.language.blocklist import Blocklist, Screen
from anagram_engine.language.letter_model import LetterModel
from anagram_engine.language.rules import LONGEST_TERM, NAMED, runs
from anagram_engine.language.wordlists import read_phrases, read_words
from anagram_engine.letters import MAX_LETTERS, Alphabet, Phrase, is_name
lazy from anagram_engine.language import lexicon  # imports numba, which usernames do without
lazy from anagram_engine.language.lexicon import Lexicon

ENGLISH = "en"
ENGLISH_FILE = DATA / f"{ENGLISH}{SUFFIX}"
ADDED_FREQUENCY = -11.0  # natural log; generous, as an operator adds a word to see it used


def is_english(code: str) -> bool:
    """The judge knows no other language."""
    return code.partition("-")[0] == ENGLISH


class Language:
    def __init__(self, code: str, file: Path, added: list[str], blocked: list[str]) -> None:
        self.code = code
        self._archive = Archive(file)
        self.alphabet = Alphabet(self._archive.text("alphabet"))
        self.blocklist = Blocklist(code, self.alphabet).plus(blocked)
        self._added = added
        for word in added:
            folded = self.alphabet.fold(word)
            if not 0 < len(folded) <= MAX_LETTERS or set(folded) - set(self.alphabet.letters):
                raise Refusal(f"The added word '{word}' cannot be spelled in '{code}'.")
        lists = sorted(self.blocklist.words), sorted(blocked), self.blocklist.risks
        contents = repr((self._archive.checksum, added, lists, self.blocklist.rules.checksum))
        self.version = hashlib.sha256(contents.encode()).hexdigest()

    def read(self, text: str, quote: bool = True) -> Phrase:
        """Read text that is to be rearranged, or say why it cannot be, quoting it if allowed."""
        phrase = self.alphabet.read(text)
        if not phrase.letters:
            raise Refusal("There are no letters in that. Try a name or a short phrase.")
        if foreign := [c for c in dict.fromkeys(phrase.letters) if c not in self.alphabet.letters]:
            which = f"These letters ({' '.join(foreign[:12])})" if quote else "Some letters"
            raise Refusal(
                f"{which} are outside the alphabet of the language '{self.code}'. "
                "Leave them out or choose another language."
            )
        if len(phrase.letters) > MAX_LETTERS:
            raise Refusal(
                f"That has {len(phrase.letters)} letters and the limit is {MAX_LETTERS}. "
                "Try a shorter phrase."
            )
        return phrase

    def screen(self, phrase: Phrase, blocklist: Blocklist) -> Screen:
        """What tells the answers to this input that must be left out."""
        written, about = self.lexicon.written, runs(phrase.words, LONGEST_TERM, " ")
        if any(word not in written or is_name(written[word]) for word in phrase.words):
            about.add(NAMED)
        return Screen(blocklist, frozenset(about), written)

    @cached_property
    def lexicon(self) -> Lexicon:
        words = lexicon.load(self._archive, self.alphabet)
        known = {word.lower() for word in words.words}
        new = {word.lower(): word for word in self._added if word.lower() not in known}
        return words.plus(list(new.values()), ADDED_FREQUENCY)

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

    def codes(self) -> list[str]:
        return list(self._files())

    def __getitem__(self, code: str) -> Language:
        code = code.strip().lower()
        with self._opening:
            if code not in self._opened:
                if code not in (files := self._files()):
                    raise Refusal(
                        f"That language is not installed. Choose from: {', '.join(files)}. "
                        "`anagram train` adds one."
                    )
                blocked = self._list("blocked.txt", read_phrases)
                blocked += self._list(f"{code}.blocked.txt", read_phrases)
                added = self._list(f"{code}.words.txt", read_words)
                self._opened[code] = Language(code, files[code], added, blocked)
            return self._opened[code]

    def _list(self, name: str, read: Callable[[Path], list[str]]) -> list[str]:
        path = self.folder and self.folder / name
        return read(path) if path and path.exists() else []
