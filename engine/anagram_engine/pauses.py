"""Long work is a generator that yields None now and then, where it can be paused or dropped."""

import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

type Pausing[T] = Generator[None, Any, T]

STRETCH = 0.1  # seconds of work between two pauses of `side_by_side`


def side_by_side[T](*works: Pausing[T]) -> Pausing[list[T]]:
    """Do each on a core of its own, which pays for compiled loops: they hold no GIL."""
    results: dict[Pausing[T], T] = {}

    def work_a_while(work: Pausing[T]) -> None:
        until = time.monotonic() + STRETCH
        try:
            while time.monotonic() < until:
                next(work)
        except StopIteration as stop:
            results[work] = stop.value

    with ThreadPoolExecutor(len(works)) as threads:
        while unfinished := [work for work in works if work not in results]:
            list(threads.map(work_a_while, unfinished))
            yield
    return [results[work] for work in works]
