"""Where a ready language's file is kept, and having it made."""

import subprocess
import sys
import zlib
from importlib.metadata import version
from pathlib import Path

from anagram_engine.errors import DamagedLanguage
from anagram_engine.files import DATA
from anagram_engine.language.archive import SUFFIX


def file_for(code: str, folder: Path) -> Path:
    """Its name stands for all that it is made from, so that an upgrade makes a new one."""
    here = Path(__file__).parent
    data = sorted(DATA.glob(f"*/{code}.*"))  # its grammar and its filter
    sources = [here / "preparing.py", here / "grammar.py", *data]
    packages = f"{version('wordfreq')} {version('simplemma')}".encode()
    stamp = zlib.crc32(b"".join([packages, *map(Path.read_bytes, sources)]))
    return folder / f"{code}-{stamp:08x}{SUFFIX}"


def prepare(code: str, file: Path) -> None:
    """Takes some seconds, and shows its progress on standard error."""
    command = [sys.executable, "-P", "-m", f"{__package__}.preparing", code, str(file)]
    if subprocess.call(command, stdin=subprocess.DEVNULL):
        raise DamagedLanguage(
            f"{file} could not be made. Check that its folder is writable and has room."
        )
    for older in set(file.parent.glob(f"{code}-*{SUFFIX}")) - {file}:
        older.unlink(missing_ok=True)
