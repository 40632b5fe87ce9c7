"""Text files that people hand us: word lists and books."""

from pathlib import Path

from anagram_engine.errors import Refusal
from anagram_engine.letters import split_words, tidy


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


def read_words(path: Path) -> list[str]:
    """The words of a list, however they are separated. `#` starts a comment."""
    lines = (line.partition("#")[0] for line in read_text(path).splitlines())
    return split_words(tidy(" ".join(lines)))
