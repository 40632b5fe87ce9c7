"""How many threads torch should use just now.

Its threads spin while they wait for each other, so with more of them than there are free cores a
pass takes many times as long. Making them sleep instead costs a quarter on an idle machine.
"""

import time
from functools import cache

import joblib
import psutil
import torch

WINDOW = 0.1  # seconds over which the other processes' load is measured, at least


class _Load:
    """Of the other processes, on the cores that this one may use."""

    def __init__(self) -> None:
        process = psutil.Process()
        has_affinity = hasattr(process, "cpu_affinity")  # macOS has none
        self._cores = process.cpu_affinity() if has_affinity else range(len(psutil.cpu_times(True)))
        self._free, self._last = len(self._cores), self._sample()

    def _sample(self) -> tuple[float, float]:
        """The time, and the seconds that others have had of those cores."""
        times = psutil.cpu_times(percpu=True)
        cores = (times[core] for core in self._cores if core < len(times))
        return time.monotonic(), sum(c.user + c.system for c in cores) - time.process_time()

    def free_cores(self) -> int:
        if time.monotonic() - self._last[0] >= WINDOW:
            (before, used_before), (now, used) = self._last, self._sample()
            self._free = round(len(self._cores) - (used - used_before) / (now - before))
            self._last = now, used
        return self._free


_load = cache(_Load)


@cache
def most() -> int:
    """torch counts every core that it sees, even where a container's quota is smaller."""
    return int(min(torch.get_num_threads(), joblib.cpu_count()))


def fit_threads() -> None:
    threads = max(min(most(), _load().free_cores()), 1)
    if threads != torch.get_num_threads():
        torch.set_num_threads(threads)
