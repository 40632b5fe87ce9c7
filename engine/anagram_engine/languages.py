"""The languages at hand: the English that we ship and those trained into the data folder."""

import hashlib
import threading
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from anagram_engine.archive import SUFFIX, Archive
from anagram_engine.errors import Refusal
from anagram_engine.letters import MAX_LETTERS, Alphabet, Phrase
from anagram_engine.offensive import Blocklist
from anagram_engine.spelling import Spelling
from anagram_engine.wordlists import read_words

if TYPE_CHECKING:
    from anagram_engine.lexicon import Lexicon

ENGLISH = "en"
ENGLISH_FILE = Path(__file__).parent / "data" / f"{ENGLISH}{SUFFIX}"
ADDED_FREQUENCY = -11.0  # natural log; generous, as an operator adds a word to see it used


class Language:
    def __init__(self, code: str, file: Path, added: list[str], blocked: list[str]) -> None:
        self.code = code
        self._archive = Archive(file)
        self.alphabet = Alphabet(self._archive.text("alphabet"))
        self.blocklist = Blocklist(code, self.alphabet, blocked)
        self._added = added
        for word in added:
            folded = self.alphabet.fold(word)
            if not 0 < len(folded) <= MAX_LETTERS or set(folded) - set(self.alphabet.letters):
                raise Refusal(f"The added word '{word}' cannot be spelled in '{code}'.")
        contents = repr((self._archive.checksum, added, sorted(self.blocklist.words)))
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

    @cached_property
    def lexicon(self) -> "Lexicon":
        from anagram_engine import lexicon  # imports numba, which usernames do without

        words = lexicon.load(self._archive, self.alphabet)
        known = {word.lower() for word in words.words}
        new = {word.lower(): word for word in self._added if word.lower() not in known}
        return words.plus(list(new.values()), ADDED_FREQUENCY)

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling.load(self._archive, self.alphabet)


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
                blocked = self._list("blocked.txt") + self._list(f"{code}.blocked.txt")
                added = self._list(f"{code}.words.txt")
                self._opened[code] = Language(code, files[code], added, blocked)
            return self._opened[code]

    def _list(self, name: str) -> list[str]:
        path = self.folder and self.folder / name
        return read_words(path) if path and path.exists() else []
