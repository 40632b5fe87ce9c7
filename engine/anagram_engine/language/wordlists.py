"""Text files that people hand us: word lists and books."""

import re
from pathlib import Path

from anagram_engine.errors import Refusal
from anagram_engine.letters import listed_words

MAX_PHRASE = 6  # words


def read_text(path: Path, encoding: str = "utf-8", advice: str = "Save it as UTF-8.") -> str:
    try:
        text = path.read_text(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path} is not {encoding} text: see line {line}. {advice}") from None
    except LookupError:
        raise Refusal(f"'{encoding}' is not an encoding. {advice}") from None
    if "\0" in text:
        raise Refusal(f"{path} is not {encoding} text: it holds zero bytes, like UTF-16. {advice}")
    return text


def _uncommented(path: Path) -> str:
    return "\n".join(line.partition("#")[0] for line in read_text(path).splitlines())


def read_words(path: Path) -> list[str]:
    """The words of a list, however they are separated. `#` starts a comment."""
    return listed_words(_uncommented(path), str(path))


def read_phrases(path: Path) -> list[str]:
    return phrases(_uncommented(path), str(path))


def phrases(text: str, source: str) -> list[str]:
    """The entries between commas, semicolons, tabs or lines, each with plain spaces."""
    entries = [
        [part for word in listed_words(entry, source) for part in word.split("-")]
        for entry in re.split("[,;，；\t\n]", text)
    ]
    if any(len(words) > MAX_PHRASE for words in entries):
        raise Refusal(
            f"{source} has a phrase of more than {MAX_PHRASE} words. "
            "If those are separate words, put commas between them."
        )
    return [" ".join(words) for words in entries if words]
