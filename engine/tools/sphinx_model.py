"""Read the English trigram model in the `pocketsphinx` wheel, whose own ARPA export crashes.

The file is a bit-packed trie that runs backwards: under each word lie the words seen before it.
"""

from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAGIC = b"Trie Language Model"
NATS = np.log(1.0001)  # its logarithms have base 1.0001
BINS = 1 << 16


@dataclass
class Order:
    words: NDArray[Any]  # [n-grams, n] in reading order
    probability: NDArray[Any]
    backoff: NDArray[Any]


def read() -> tuple[list[str], Order, Order, Order]:
    path = distribution("pocketsphinx").locate_file("pocketsphinx/model/en-us/en-us.lm.bin")
    data, at = Path(str(path)).read_bytes(), len(MAGIC) + 1

    def take(dtype: Any, count: int) -> NDArray[Any]:
        nonlocal at
        array = np.frombuffer(data, dtype, count, at)
        at += array.nbytes
        return array

    def records(count: int, *widths: int) -> list[NDArray[Any]]:
        size = (count + 1) * sum(widths)
        bits = np.unpackbits(take(np.uint8, (size + 7) // 8 + 8), bitorder="little")
        fields = np.split(bits[:size].reshape(count + 1, -1), np.cumsum(widths)[:-1], axis=1)
        return [field @ (1 << np.arange(field.shape[1])) for field in fields]

    words, pairs, triples, _ = map(int, take("<u4", 4))
    pair_bins, backoff_bins, triple_bins = take("<f4", 3 * BINS).reshape(3, -1) * NATS
    unigrams = take([("p", "<f4"), ("backoff", "<f4"), ("start", "<u4")], words + 1)
    before, backoff, pair, start = records(pairs, words.bit_length(), 16, 16, triples.bit_length())
    first, triple = records(triples, words.bit_length(), 16)
    vocabulary = data[at + 4 :].decode().split("\0")[:words]

    last = np.repeat(np.arange(words), np.diff(unigrams["start"].astype(int)))
    pairs = len(last)  # the header counts a few that the trie does not hold
    pair_words = np.column_stack([before[:pairs], last])
    tails = np.repeat(pair_words, np.diff(start[: pairs + 1]), axis=0)
    triples = len(tails)
    return (
        vocabulary,
        Order(np.arange(words), unigrams["p"][:-1] * NATS, unigrams["backoff"][:-1] * NATS),
        Order(pair_words, pair_bins[pair[:pairs]], backoff_bins[backoff[:pairs]]),
        Order(
            np.column_stack([first[:triples], tails]), triple_bins[triple[:triples]], np.empty(0)
        ),
    )
