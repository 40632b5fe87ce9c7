"""The forward search: grow sentences a word at a time, keeping those with the best prospects.

A prefix's prospect is its score so far plus the look-ahead's estimate for the letters left.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from anagram_engine import bags, heap
from anagram_engine.arrays import Floats, Ints
from anagram_engine.bags import NUMBER
from anagram_engine.compiled import compiled
from anagram_engine.endings import Endings, outlook
from anagram_engine.ngrams import EDGE, NEVER, log_probability, next_words, trigram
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
    """Ways to extend some prefixes, with the totals that they lead to."""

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

    def moves(self, beam: list[Prefix], count: int, lead: Floats | float = 0) -> Moves:
        """The best, in order, of the ways to add a word. `lead` favours some of the prefixes."""
        board, routes = self.puzzle.board, [self.routes.get(_said(p), {}) for p in beam]
        so_far = np.array([(prefix.ngram, prefix.bonus) for prefix in beam], np.float32)
        commas = np.array([prefix.words.count(COMMA) for prefix in beam], np.float32)
        known = np.array([step for at in routes for step in sorted(at.items())]).reshape(-1, 2)
        starts = np.cumsum([0, *map(len, routes)])
        prefixes = _Prefixes(
            np.array([(EDGE, *prefix.words) for prefix in beam]),
            np.array([prefix.rest for prefix in beam]),
            so_far,
            (np.zeros(len(beam)) + lead).astype(np.float32),
            starts,
            known[:, 0].astype(int),
            known[:, 1] + COMMA_NGRAM * commas.repeat(np.diff(starts)),
            UNTRIED if self.routes else 0.0,
        )
        best, size = heap.empty(count), len(board.size)
        out = Moves(*np.empty((2, count), int), *np.empty((3, count), np.float32))
        _moves(board, self.endings, prefixes, best, out, np.empty(size, "f4"), np.empty(size, "i4"))
        moves = out.only(heap.kept(best))
        return moves.only(top(moves.prospect + prefixes.lead[moves.prefix], count))

    def follow(self, beam: list[Prefix], moves: Moves) -> list[Prefix]:
        board, is_word = self.puzzle.board, moves.word != COMMA
        rests = np.array([prefix.rest for prefix in beam])[moves.prefix]
        rests -= board.bag[moves.word] * is_word[:, None]
        columns = *moves[:4], board.size[moves.word] * is_word
        return [
            Prefix((*beam[at].words, word), rest, beam[at].left - size, ngram, bonus)
            for rest, at, word, ngram, bonus, size in zip(
                rests, *(column.tolist() for column in columns), strict=True
            )
        ]

    def closed(self, prefix: Prefix) -> float:
        """The trigram's log probability of a prefix as a whole sentence."""
        board, (*_, first, second) = self.puzzle.board, (-1, EDGE, *_said(prefix))
        return prefix.ngram + (
            0 if board.open_ended else trigram(board.ngrams, first, second, EDGE)
        )


def _said(prefix: Prefix) -> tuple[int, ...]:
    words = prefix.words
    return tuple(word for word in words if word != COMMA) if COMMA in words else words


class _Prefixes(NamedTuple):
    """A beam as arrays. Its prefixes are of one length, counting commas."""

    words: Ints  # [prefixes, length] from the opening EDGE
    rest: Ints  # [prefixes, 3]
    so_far: Floats  # [prefixes, 2] trigram, bonus
    lead: Floats  # [prefixes]
    route_start: Ints  # [prefixes + 1]
    route_word: Ints  # ascending within a prefix
    route_prospect: Floats
    untried: float


@compiled
def _moves(
    board: Board,
    endings: Endings,
    beam: _Prefixes,
    best: heap.Heap,
    out: Moves,
    row: Floats,
    found: Ints,
) -> None:
    """Offer the heap every word that leaves a way to finish, after every prefix."""
    for prefix in range(len(beam.words)):
        said, rest = beam.words[prefix], beam.rest[prefix]
        first, second, spare = -1, -1, board.max_words - 1
        for earlier in said:
            if earlier != COMMA:
                first, second, spare = second, earlier, spare - (board.size[earlier] > 0)
        next_words(board.ngrams, first, second, row)
        route, last_route = beam.route_start[prefix], beam.route_start[prefix + 1]
        for at in range(bags.fitting(rest, board.bag, board.packing.guard, found)):
            word = found[at]
            if not board.size[word] or row[word] < NEVER / 2:
                continue
            ahead = outlook(board, endings, word, rest[NUMBER] - board.bag[word, NUMBER], spare)
            if ahead < NEVER / 2:
                continue
            ngram = beam.so_far[prefix, 0] + row[word]
            bonus = beam.so_far[prefix, 1] + board.bonus[word] + STUTTER * (word == second)
            for earlier in said:
                bonus += (earlier == word) * (REPEAT if board.size[word] > 2 else REPEAT_SHORT)
            ahead += beam.untried
            if route < last_route and beam.route_word[route] == word:
                ahead, route = beam.route_prospect[route] - ngram - bonus, route + 1
            promise = ngram + bonus + ahead + beam.lead[prefix]
            if promise > best.promise[0]:
                slot = heap.replace_top(best, promise)
                out.prefix[slot], out.word[slot] = prefix, word
                out.ngram[slot], out.bonus[slot], out.outlook[slot] = ngram, bonus, ahead


def by_ngrams(lattice: Lattice, width: int, floor: float = NEVER / 2) -> Finalists:
    """Search by n-grams alone, dropping unfinished prefixes whose score is under `floor`."""
    finalists, beam = Finalists(lattice.puzzle), [lattice.root()]
    while beam:
        for prefix in beam:
            if not prefix.left:
                finalists.add(Sentence(prefix.words, lattice.closed(prefix), prefix.bonus))
        beam = [prefix for prefix in beam if prefix.left]
        grown = lattice.follow(beam, lattice.moves(beam, width)) if beam else []
        beam = [prefix for prefix in grown if prefix.ngram >= floor or not prefix.left]
    return finalists
