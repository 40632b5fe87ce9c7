"""How loops are compiled: on first call, cached on disk, and without the GIL.

numba notices a change only in the file that holds a function, so after editing a compiled function
that another file calls, delete `__pycache__`.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """The function cannot allocate: its caller brings the arrays that it fills.

    That lets numba drop its reference counts, which cost ten times the work itself when a tuple
    of arrays is handed to a small function in an inner loop.
    """
    options: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
    options["fastmath"] = {"reassoc", "contract", "nsz"}  # so that sums run in vector registers
    return cast(Callable[P, R], numba.njit(**options)(function))
