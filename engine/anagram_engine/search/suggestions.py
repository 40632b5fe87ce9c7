"""Words worth including: they fit the letters left, and what they leave can be finished."""

from itertools import islice

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.completions import LOG_FACTORIAL, MIXING, Completions, tabulate
from anagram_engine.kernels.packed import PackedPuzzle
from anagram_engine.search.puzzle import Puzzle

LENGTH = 1.2  # nats a letter: long words are the interesting ones
TRIED = 80  # words, when each needs a search of its own
PATIENCE = 40  # bags visited in that search


def suggest(puzzle: Puzzle, prefix: str, count: int) -> list[str]:
    packed, table = puzzle.packed, tabulate(puzzle.packed)
    rests = puzzle.full_bag - packed.bag
    appeal = packed.gain + LENGTH * packed.size
    if len(table.best):
        left = rests[:, NUMBER]
        appeal += np.where(table.fewest[left] < packed.max_words, table.best[left], -np.inf)
    else:
        appeal += _ease(table, packed.packing.counts - packed.counts)
    words = [
        word
        for word in np.argsort(-appeal).tolist()
        if 0 < word < puzzle.included.start
        and (
            not puzzle.echo[word]
            and appeal[word] > -np.inf
            and puzzle.folded[word].startswith(prefix)
        )
    ]
    if not len(table.best):
        words = [word for word in words[:TRIED] if _can_finish(packed, table, word)]
    required = puzzle.steering.opening + puzzle.steering.included
    texts = (puzzle.words[word] for word in words)
    return list(islice((text for text in texts if puzzle.allows(*required, text)), count))


def _ease(table: Completions, rests: Ints) -> Floats:
    """How ordinary each bag's letters are ([bags, symbols]), comparably across sizes."""
    balance = table.balance[np.arange(rests.shape[1]), rests].sum(axis=1)
    return np.asarray(balance + MIXING * LOG_FACTORIAL[rests.sum(axis=1)])


def _can_finish(packed: PackedPuzzle, table: Completions, word: int) -> bool:
    """Look briefly for words that use up the rest, spending the rarest letter first."""
    found = np.empty(len(packed.size), np.int32)
    stack: list[tuple[Ints, int]] = [(packed.packing.counts - packed.counts[word], 1)]
    for _ in range(PATIENCE):
        if not stack:
            break
        counts, used = stack.pop()
        if not counts.any():
            return True
        if used < packed.max_words:
            bag = counts @ packed.packing.unit
            fits = found[: bags.fitting(bag, packed.bag, packed.packing.guard, found)]
            rests = counts - packed.counts[fits[packed.counts[fits, (counts > 0).argmax()] > 0]]
            stack += [(rests[at], used + 1) for at in np.argsort(_ease(table, rests))[-3:]]
    return False
