"""The look-ahead: the best bigram endings for each bag of leftover letters.

A beam search runs backwards from the end of the sentence, one level per letter. Its work is the
beam's width times the vocabulary times the letters, however many bags there are.
"""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags, heap
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.compiled import compiled
from anagram_engine.kernels.completions import Completions, tabulate
from anagram_engine.kernels.ngrams import EDGE, bigram, row_starts
from anagram_engine.kernels.packed import PackedPuzzle
from anagram_engine.pauses import Pausing

SURPRISE = 5.0  # nats that a pair is assumed to gain at most on its second word's unigram
UNSEEN = -1.5  # on a bag's unigram completion, where the beam kept no ending for it
TIGHT = 14  # letters left, from which on the beam has its full width
WORD_LENGTH = 4  # letters; each letter beyond that is taken to cost a nat under max-words
BUCKETS = 131_071  # a prime


class Endings(NamedTuple):
    """A hash table, keyed by bag."""

    start: Ints  # [buckets + 1] where each bucket's rows lie
    number: Ints  # the bag that the ending spends
    word: Ints  # its first word
    length: Ints  # in words
    score: Floats  # all but the first word's own probability, which depends on what precedes it
    completions: Completions


class _Level(NamedTuple):
    """Endings of one size. Those that leave the same bag are neighbours and form a group."""

    word: Ints
    length: Ints
    score: Floats
    start: Ints  # [groups + 1]
    rest: Ints  # [groups, 3] the bag left for the start of the sentence
    counts: Ints  # [groups, symbols] the same, unpacked
    spare: Ints  # [groups] the words allowed there
    ceiling: Floats  # [groups] the most that a word put in front can gain by joining it


class _Words(NamedTuple):
    """The words of one size."""

    word: Ints
    bag: Ints
    gain: Floats
    tiles: Ints  # [words, size] a tile is one letter of the input: its first e, its second e


class _Candidates(NamedTuple):
    """The best endings for the next level so far."""

    heap: heap.Heap
    row: Ints  # [slots, 5] the bag left (3), the first word, the length
    score: Floats  # [slots]


def find(packed: PackedPuzzle, width: int, caution: float = 1) -> Pausing[Endings]:
    """On a long input, more `caution` gives up fluency to keep the leftovers usable."""
    table, letters = tabulate(packed, caution), int(packed.packing.counts.sum())
    full = packed.packing.counts @ packed.packing.unit
    of_size = {size: _words(packed, size) for size in set(packed.size.tolist()) - {0}}
    scratch = np.empty(len(packed.size), np.int32), np.empty(letters, np.float32)
    levels = [_level(packed, np.array([[*full, EDGE, 0]]), np.zeros(1, np.float32))]
    for used in range(1, letters + 1):
        yield
        # While many letters are left nearly any ending can be completed, so a few will do.
        room = max(int(width * (TIGHT / max(letters - used, TIGHT)) ** 2), 1)
        new = _Candidates(heap.empty(room), np.empty((room, 5), int), np.empty(room, np.float32))
        for size, words in of_size.items():
            if size <= used:
                _extend(packed, table, levels[used - size], words, letters - used, new, *scratch)
        kept = heap.kept(new.heap)
        levels.append(_level(packed, new.row[kept], new.score[kept]))

    left = np.concatenate([np.repeat(at.rest[:, NUMBER], np.diff(at.start)) for at in levels])
    number = full[NUMBER] - left
    bucket = number % BUCKETS
    order = np.argsort(bucket)
    word = np.concatenate([at.word for at in levels])[order]
    length = np.concatenate([at.length for at in levels])[order]
    score = np.concatenate([at.score for at in levels])[order]
    return Endings(row_starts(bucket, BUCKETS), number[order], word, length, score, table)


def _words(packed: PackedPuzzle, size: int) -> _Words:
    words, counts = np.flatnonzero(packed.size == size), packed.packing.counts
    symbol = np.arange(len(counts)).repeat(counts)
    nth = np.arange(len(symbol)) - np.searchsorted(symbol, symbol)
    tiles = np.nonzero(packed.counts[words][:, symbol] > nth)[1].astype(np.int8).reshape(-1, size)
    return _Words(words, packed.bag[words], packed.gain[words], tiles)


def _level(packed: PackedPuzzle, rows: Ints, score: Floats) -> _Level:
    # Endings of unlike lengths are interchangeable unless max-words can bind.
    can_bind = packed.max_words < packed.packing.counts.sum()
    counted = rows[:, 4] if can_bind else np.zeros(len(rows), int)
    order = np.lexsort((counted, rows[:, NUMBER]))
    rows, score, counted = rows[order], score[order], counted[order]
    first = np.flatnonzero(np.diff(rows[:, NUMBER], prepend=-1) | np.diff(counted, prepend=-1))
    word, length = rows[:, 3:].T.copy()
    best_join = 0 if packed.open_ended else np.minimum(packed.ngrams.unigram[word] + SURPRISE, 0)
    ceiling = np.maximum.reduceat(score + best_join, first)
    start, spare = np.append(first, len(rows)), packed.max_words - counted[first]
    rest, packing = rows[first, :3], packed.packing
    counts = rest[:, NUMBER, None] // packing.unit[:, NUMBER] % (packing.counts + 1)
    return _Level(word, length, score, start, rest, counts, spare, ceiling)


@compiled
def _follow(packed: PackedPuzzle, word: int, following: int) -> float:
    return (
        0.0 if following == EDGE and packed.open_ended else bigram(packed.ngrams, word, following)
    )


@compiled
def _weigh(table: Completions, packing: bags.Packing, counts: Ints, relief: Floats) -> np.float32:
    """A bag's balance. Fills `relief` with what spending each tile adds to that."""
    total, tile = np.float32(0), 0
    for symbol in range(len(counts)):
        balance, count = table.balance[symbol], counts[symbol]
        total += balance[count]
        for nth in range(count):
            relief[tile + nth] = balance[count - nth - 1] - balance[count - nth]
        tile += packing.counts[symbol]
    return total


@compiled
def _extend(
    packed: PackedPuzzle,
    table: Completions,
    level: _Level,
    words: _Words,
    letters_left: int,
    new: _Candidates,
    found: Ints,
    relief: Floats,
) -> None:
    """Offer `new` each of `words`, put before the ending in each group that suits it best."""
    packing, exact = packed.packing, len(table.best) > 0
    for group in range(len(level.rest)):
        rest, spare = level.rest[group], level.spare[group] - 1
        if spare < (1 if letters_left else 0):
            continue
        fits = bags.fitting(rest, words.bag, packing.guard, found)
        balance = np.float32(min(0, WORD_LENGTH * spare - letters_left))
        if fits and not exact:
            balance += _weigh(table, packing, level.counts[group], relief)
        for at in found[:fits]:
            word, estimate = words.word[at], words.gain[at]
            if exact:
                left = rest[NUMBER] - words.bag[at, NUMBER]
                if table.fewest[left] > spare:
                    continue
                estimate += table.best[left]
            else:
                estimate += balance
                for letter in range(words.tiles.shape[1]):
                    estimate += relief[words.tiles[at, letter]]
            if level.ceiling[group] + estimate <= new.heap.estimate[0]:
                continue
            best, length = -np.inf, 0
            for ending in range(level.start[group], level.start[group + 1]):
                joined = level.score[ending] + _follow(packed, word, level.word[ending])
                if joined > best:
                    best, length = joined, level.length[ending]
            if best + estimate > new.heap.estimate[0]:
                slot = heap.replace_top(new.heap, best + estimate)
                for lane in range(3):
                    new.row[slot, lane] = rest[lane] - packed.bag[word, lane]
                new.row[slot, 3], new.row[slot, 4] = word, length + 1
                new.score[slot] = best + packed.bonus[word]


@compiled
def lookahead(packed: PackedPuzzle, endings: Endings, word: int, number: int, spare: int) -> float:
    """The estimated score of finishing after `word`, with this bag and at most `spare` words."""
    best, table = -np.inf, endings.completions
    if len(table.best) and number:
        if table.fewest[number] > spare:
            return best
        best = table.best[number] + packed.ngrams.unigram[EDGE] + UNSEEN
    bucket = number % BUCKETS
    for at in range(endings.start[bucket], endings.start[bucket + 1]):
        if endings.number[at] == number and endings.length[at] <= spare:
            best = max(best, endings.score[at] + _follow(packed, word, endings.word[at]))
    return best
