"""Where the package's data is, and how a file is written."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DATA = Path(__file__).parent / "data"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the file's place once whole, so a failure leaves no part."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)
