"""The forward search: grow sentences a word at a time, keeping those with the best prospects.

A prefix's prospect is its score so far plus the look-ahead's estimate for the letters left.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from anagram_engine import bags
from anagram_engine.arrays import Floats, Ints
from anagram_engine.bags import NUMBER
from anagram_engine.compiled import compiled
from anagram_engine.endings import Endings, outlook
from anagram_engine.ngrams import EDGE, NEVER, log_probability, next_words
from anagram_engine.puzzle import Board, Puzzle
from anagram_engine.sentences import COMMA, Finalists, Sentence

UNTRIED = -2.0  # nats on a bigram outlook, where the trigram's beam did not think it worth a place
COMMA_NGRAM = -4.0  # the trigram knows no punctuation, so this stands for its log probability
REPEAT, REPEAT_SHORT = -9.0, -2.0  # for a word said twice; short is one or two letters
STUTTER = -6.0  # more, if twice in a row: the trigrams come from speech


class Prefix(NamedTuple):
    words: tuple[int, ...]
    rest: Ints  # the bag left
    left: int  # its size
    ngram: float
    bonus: float


class Moves(NamedTuple):
    """Ways to extend some prefixes, with the totals that they lead to. EDGE ends a sentence."""

    prefix: Ints
    word: Ints
    ngram: Floats
    bonus: Floats
    outlook: Floats

    def only(self, which: Ints) -> "Moves":
        return Moves(*(column[which] for column in self))  # type: ignore[arg-type]

    @property
    def prospect(self) -> Floats:
        return self.ngram + self.bonus + self.outlook


def top(scores: Floats, count: int) -> Ints:
    """Where the highest scores are, best first."""
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[np.argsort(-scores[best], kind="stable")]


@dataclass(frozen=True)
class Lattice:
    """The sentences that a puzzle allows, as far as the look-ahead knows them."""

    puzzle: Puzzle
    endings: Endings
    # After these words, for each next word: the best score of a finished sentence that goes so.
    routes: Mapping[tuple[int, ...], Mapping[int, float]] = field(default_factory=dict)

    def knowing(self, finalists: Finalists) -> "Lattice":
        """The lattice with exact trigram outlooks along the sentences that the trigram found."""
        routes: dict[tuple[int, ...], dict[int, float]] = defaultdict(dict)
        for sentence in sorted(finalists, key=lambda sentence: sentence.score):
            for at, word in enumerate(sentence.words):
                routes[sentence.words[:at]][word] = sentence.score
        return replace(self, routes=routes)

    def root(self) -> Prefix:
        board, words = self.puzzle.board, self.puzzle.opening
        left, bonus = int(board.packing.counts.sum()), float(board.bonus[list(words)].sum())
        ngram = log_probability(board.ngrams, words)
        return Prefix(words, self.puzzle.full_bag, left, ngram, bonus)

    def moves(self, beam: list[Prefix]) -> Moves:
        board, words = self.puzzle.board, len(self.puzzle.words)
        row, found, out = np.empty(words, "f4"), np.empty(words, "i4"), np.empty((words, 4), "f4")
        parts = []
        for prefix in beam:
            said = tuple(word for word in prefix.words if word != COMMA)
            count = _moves(
                board, self.endings, np.array([EDGE, *said]), prefix.rest, row, found, out
            )
            parts.append(part := out[:count].copy())
            if self.routes:
                part[:, 3] += UNTRIED
                if known := self.routes.get(said):
                    at = np.searchsorted(part[:, 0], list(known))
                    so_far = prefix.ngram + prefix.bonus - COMMA_NGRAM * prefix.words.count(COMMA)
                    part[at, 3] = np.array([*known.values()]) - so_far - part[at, 1] - part[at, 2]
        owner = np.repeat(np.arange(len(beam)), [len(part) for part in parts])
        steps = np.concatenate(parts).T
        word = steps[0].astype(np.int64)
        ngram, bonus = np.array([(prefix.ngram, prefix.bonus) for prefix in beam])[owner].T
        return Moves(owner, word, ngram + steps[1], bonus + steps[2], steps[3])

    def follow(self, beam: list[Prefix], moves: Moves) -> list[Prefix]:
        board, grown = self.puzzle.board, []
        for at, word, ngram, bonus, _ in zip(*(column.tolist() for column in moves), strict=True):
            words, rest, left, _, _ = beam[at]
            if word != COMMA:
                rest, left = rest - board.bag[word], left - int(board.size[word])
            grown.append(Prefix((*words, word), rest, left, ngram, bonus))
        return grown


@compiled
def _moves(
    board: Board, endings: Endings, said: Ints, rest: Ints, row: Floats, found: Ints, out: Floats
) -> int:
    """Write (word, trigram, bonus, outlook) for every word that leaves a way to finish."""
    next_words(board.ngrams, said[-2] if len(said) > 1 else -1, said[-1], row)
    if not rest[NUMBER]:
        out[0, 0], out[0, 1], out[0, 2], out[0, 3] = EDGE, row[EDGE] * (not board.open_ended), 0, 0
        return 1
    spare, count = board.max_words - 1, 0
    for earlier in said:
        spare -= board.size[earlier] > 0
    for at in range(bags.fitting(rest, board.bag, board.packing.guard, found)):
        word = found[at]
        if not board.size[word] or row[word] < NEVER / 2:
            continue
        ahead = outlook(board, endings, word, rest[NUMBER] - board.bag[word, NUMBER], spare)
        if ahead > NEVER / 2:
            bonus = board.bonus[word] + STUTTER * (word == said[-1])
            for earlier in said:
                bonus += (earlier == word) * (REPEAT if board.size[word] > 2 else REPEAT_SHORT)
            out[count, 0], out[count, 1] = word, row[word]
            out[count, 2], out[count, 3] = bonus, ahead
            count += 1
    return count


def by_ngrams(lattice: Lattice, width: int, floor: float = NEVER / 2) -> Finalists:
    """Search by n-grams alone, dropping unfinished prefixes whose score is under `floor`."""
    finalists, beam = Finalists(lattice.puzzle), [lattice.root()]
    while beam:
        moves = lattice.moves(beam)
        for at in np.flatnonzero(moves.word == EDGE):
            finalists.add(Sentence(beam[moves.prefix[at]].words, moves.ngram[at], moves.bonus[at]))
        moves = moves.only(np.flatnonzero(moves.word != EDGE))
        grown = lattice.follow(beam, moves.only(top(moves.prospect, width)))
        beam = [prefix for prefix in grown if prefix.ngram >= floor or not prefix.left]
    return finalists
