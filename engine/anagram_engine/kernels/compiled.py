"""How loops are compiled: on first call, cached on disk, and without the GIL."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba

SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def compiled[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """The function cannot allocate: its caller brings the arrays that it fills.

    That lets numba drop its reference counts, which cost ten times the work itself when a tuple
    of arrays is handed to a small function in an inner loop.
    """
    # numba's cache watches only the function's own file, not those of the functions that it calls.
    # It names its files after the function, so the name has to stand for all the sources.
    function.__qualname__ += f"_{SOURCES:08x}"
    options: dict[str, Any] = {"nogil": True, "_nrt": False}
    options["fastmath"] = {"reassoc", "contract", "nsz"}  # so that sums run in vector registers
    try:
        return cast(Callable[P, R], numba.njit(cache=True, **options)(function))
    except RuntimeError:  # there is no folder that it may write to
        return cast(Callable[P, R], numba.njit(**options)(function))
