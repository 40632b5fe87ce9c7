"""What the forward beams share: growing sentences a word at a time.

A beam keeps the prefixes with the best estimates. A prefix's estimate is its score so far, plus the
lookahead: what the letters left are expected to add.
"""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Bools, Floats, Ints, Records
from anagram_engine.kernels import heap
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.endings import Endings
from anagram_engine.kernels.moves import (
    NONE_KNOWN,
    KnownSentences,
    Moves,
    Prefixes,
    add_full_stops,
    offer_moves,
)
from anagram_engine.kernels.ngrams import EDGE, log_probability
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import WORDS

# `rest` is the bag left. The prefixes of a beam are of one length, counting commas.
PREFIX = np.dtype([("words", WORDS), ("rest", "i8", 3), ("ngram", "f4"), ("bonus", "f4")])


def is_finished(prefixes: Records) -> Bools:
    spent: Bools = prefixes["rest"][:, NUMBER] == 0
    return spent


def length(beam: Records) -> int:
    return int(np.count_nonzero(beam["words"][0]))


def top(scores: Floats, count: int) -> Ints:
    """Where the highest scores are, best first."""
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[np.argsort(-scores[best], kind="stable")]


class Lattice(NamedTuple):
    """The sentences that a puzzle allows, as far as the look-ahead knows them."""

    puzzle: Puzzle
    endings: Endings
    known: KnownSentences = NONE_KNOWN

    def knowing(self, finalists: Finalists) -> Lattice:
        """The lattice with exact trigram lookaheads along the sentences that the trigram found."""
        words = finalists.sentences["words"].T
        order = np.lexsort(words[words.any(axis=1).sum() :: -1])
        known = KnownSentences(words[:, order].copy(), finalists.sentences["score"][order])
        return self._replace(known=known)

    def root(self) -> Records:
        packed, words, root = self.puzzle.packed, list(self.puzzle.opening), np.zeros(1, PREFIX)
        root["words"][0, : len(words)], root["rest"] = words, self.puzzle.full_bag
        root["ngram"] = log_probability(packed.ngrams, words)
        root["bonus"] = packed.bonus[words].sum()
        return root

    def moves(self, beam: Records, count: int, lead: Floats | float = 0) -> Moves:
        """The best, in order, of the ways to add a word. `lead` favours some of the prefixes."""
        prefixes = Prefixes(
            beam["words"][:, : length(beam)].copy(),
            beam["rest"].copy(),
            beam["ngram"].copy(),
            beam["bonus"].copy(),
            np.full(len(beam), lead, np.float32),
        )
        packed, best = self.puzzle.packed, heap.empty(count)
        out = Moves(*np.empty((2, count), int), *np.empty((3, count), np.float32))
        scratch = np.empty(len(packed.size), np.float32), np.empty(len(packed.size), np.int32)
        memory = np.empty((3, len(packed.student.value)), np.float32)
        offer_moves(packed, self.endings, self.known, prefixes, best, out, *scratch, memory)
        moves = out.only(heap.kept(best))
        return moves.only(top(moves.estimate + prefixes.lead[moves.prefix], count))

    def follow(self, beam: Records, moves: Moves) -> Records:
        grown = beam[moves.prefix]
        grown["words"][:, length(beam)] = moves.word
        grown["rest"] -= self.puzzle.packed.bag[moves.word.clip(min=EDGE)]
        grown["ngram"], grown["bonus"] = moves.ngram, moves.bonus
        return grown

    def closed(self, prefixes: Records) -> Floats:
        """The trigram's log probability of each prefix as a whole sentence."""
        total: Floats = prefixes["ngram"].copy()
        if not self.puzzle.packed.open_ended:
            add_full_stops(self.puzzle.packed.ngrams, prefixes["words"].copy(), total)
        return total
