"""Writing a file so that a failure, such as a full disk, leaves no part of it behind."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the file's place once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)
