"""A language's file: a versioned zip of plain arrays, with no pickled code."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anagram_engine.errors import Unavailable

FORMAT = 1
SUFFIX = ".npz"


def write(path: Path, **parts: str | NDArray[Any]) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    arrays: dict[str, Any] = {
        name: np.frombuffer(part.encode(), np.uint8) if isinstance(part, str) else part
        for name, part in parts.items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    with draft.open("wb") as file:
        np.savez_compressed(file, format=FORMAT, **arrays)
    draft.replace(path)


class Archive:
    """Unpacks each part only when asked: making a username needs none of the large ones."""

    def __init__(self, path: Path) -> None:
        again = f"Make it again with `anagram train --language {path.stem}`."
        try:
            self._parts = np.load(path, allow_pickle=False)
            found = int(self._parts["format"])
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise Unavailable(f"{path} is not a language file ({error}). {again}") from error
        if found != FORMAT:
            raise Unavailable(f"{path} has format {found}; this release reads {FORMAT}. {again}")

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def array(self, name: str) -> NDArray[Any]:
        return np.asarray(self._parts[name])

    def text(self, name: str) -> str:
        return self.array(name).tobytes().decode()

    @property
    def checksum(self) -> str:
        return "".join(f"{member.CRC:08x}" for member in self._parts.zip.infolist())
