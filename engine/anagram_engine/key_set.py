"""Looking up many integers at once, where nearly all of them are absent."""

import numpy as np

from anagram_engine.arrays import Ints

SCATTER = np.uint64(0x9E3779B97F4A7C15)  # a multiplicative hash


class KeySet:
    """A table of hashes turns most away, which is far quicker than a binary search for each."""

    def __init__(self, keys: Ints, sieve_bits: int) -> None:
        """`keys` are distinct, ascending and of 64 bits."""
        self._keys, self._shift = keys, np.uint64(64 - sieve_bits)
        self._sieve = np.zeros(2**sieve_bits, bool)
        self._sieve[self._hash(keys)] = True

    def _hash(self, keys: Ints) -> Ints:
        hashes = keys.view(np.uint64) * SCATTER
        hashes >>= self._shift
        return hashes.view(np.int64)

    def find(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Which of `wanted` are here, and their places among the keys."""
        likely = np.flatnonzero(self._sieve[self._hash(wanted)])
        at = np.searchsorted(self._keys, wanted[likely]).clip(max=len(self._keys) - 1)
        is_here = self._keys[at] == wanted[likely]
        return likely[is_here], at[is_here]
