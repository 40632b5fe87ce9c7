"""A language's file: a versioned zip of plain arrays, with no pickled code."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anagram_engine.errors import DamagedLanguage
from anagram_engine.files import replacing

FORMAT = 1
SUFFIX = ".npz"


def write(path: Path, **parts: str | NDArray[Any]) -> None:
    arrays: dict[str, Any] = {
        name: np.frombuffer(part.encode(), np.uint8) if isinstance(part, str) else part
        for name, part in parts.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        np.savez_compressed(draft, format=FORMAT, **arrays)


class Archive:
    """Unpacks each part only when asked: making a username needs none of the large ones."""

    def __init__(self, path: Path, remedy: str = "") -> None:
        self._path = path
        self._remedy = remedy or f"Make it again with `anagram train --language {path.stem}`."
        with self._reading():
            self._zip = zipfile.ZipFile(path)
            for member in self._zip.infolist():
                self._zip.open(member).close()  # which checks its name against its header
        if (found := int(self.array("format"))) != FORMAT:
            raise self._unusable(f"has format {found}; this release reads {FORMAT}")

    def _unusable(self, why: str) -> DamagedLanguage:
        return DamagedLanguage(f"{self._path} {why}. {self._remedy}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # zipfile, zlib and numpy each have several of their own
            raise self._unusable(f"is damaged, or is no language file ({error})") from error

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._zip.namelist()

    def array(self, name: str) -> NDArray[Any]:
        with self._reading():
            # Read whole, so that its checksum is compared before anything is made of it.
            return np.asarray(np.load(io.BytesIO(self._zip.read(f"{name}.npy"))))

    def text(self, name: str) -> str:
        return self.array(name).tobytes().decode()

    @property
    def checksum(self) -> str:
        return "".join(f"{member.CRC:08x}" for member in self._zip.infolist())
