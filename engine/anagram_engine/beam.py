"""The forward search: grow sentences a word at a time, keeping those with the best prospects.

A prefix's prospect is its score so far plus the look-ahead's estimate for the letters left.
"""

from typing import NamedTuple

import numpy as np

from anagram_engine import bags, heap, student
from anagram_engine.arrays import Bools, Floats, Ints, Records
from anagram_engine.bags import NUMBER
from anagram_engine.compiled import compiled
from anagram_engine.endings import Endings, outlook
from anagram_engine.finalists import Finalists
from anagram_engine.ngrams import EDGE, NEVER, NGrams, log_probability, next_words, trigram
from anagram_engine.puzzle import Board, Puzzle
from anagram_engine.sentences import COMMA, WORDS

UNTRIED = -2.0  # nats on a bigram outlook, where the trigram's beam did not think it worth a place
COMMA_NGRAM = -4.0  # the trigram knows no punctuation, so this stands for its log probability
REPEAT, REPEAT_SHORT = -9.0, -2.0  # for a word said twice; short is one or two letters
STUTTER = -6.0  # more, if twice in a row: the trigrams come from speech


# `rest` is the bag left. The prefixes of a beam are of one length, counting commas.
PREFIX = np.dtype([("words", WORDS), ("rest", "i8", 3), ("ngram", "f4"), ("bonus", "f4")])


def is_finished(prefixes: Records) -> Bools:
    spent: Bools = prefixes["rest"][:, NUMBER] == 0
    return spent


def length(beam: Records) -> int:
    return int(np.count_nonzero(beam["words"][0]))


class Moves(NamedTuple):
    """Ways to extend some prefixes, with the totals that they lead to."""

    prefix: Ints
    word: Ints
    ngram: Floats
    bonus: Floats
    outlook: Floats

    def only(self, which: Ints) -> "Moves":
        return Moves._make(column[which] for column in self)

    @property
    def prospect(self) -> Floats:
        return self.ngram + self.bonus + self.outlook


def top(scores: Floats, count: int) -> Ints:
    """Where the highest scores are, best first."""
    best = (
        np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    )
    return best[np.argsort(-scores[best], kind="stable")]


class Routes(NamedTuple):
    """Finished sentences in dictionary order, so that those with one prefix are neighbours."""

    words: Ints  # [places, sentences]
    score: Floats


NO_ROUTES = Routes(np.empty((*WORDS.shape, 0), WORDS.base), np.empty(0))


class Lattice(NamedTuple):
    """The sentences that a puzzle allows, as far as the look-ahead knows them."""

    puzzle: Puzzle
    endings: Endings
    routes: Routes = NO_ROUTES

    def knowing(self, finalists: Finalists) -> "Lattice":
        """The lattice with exact trigram outlooks along the sentences that the trigram found."""
        words = finalists.sentences["words"].T
        order = np.lexsort(words[words.any(axis=1).sum() :: -1])
        routes = Routes(words[:, order].copy(), finalists.sentences["score"][order])
        return self._replace(routes=routes)

    def root(self) -> Records:
        board, words, root = self.puzzle.board, list(self.puzzle.opening), np.zeros(1, PREFIX)
        root["words"][0, : len(words)], root["rest"] = words, self.puzzle.full_bag
        root["ngram"] = log_probability(board.ngrams, words)
        root["bonus"] = board.bonus[words].sum()
        return root

    def moves(self, beam: Records, count: int, lead: Floats | float = 0) -> Moves:
        """The best, in order, of the ways to add a word. `lead` favours some of the prefixes."""
        prefixes = _Prefixes(
            beam["words"][:, : length(beam)].copy(),
            beam["rest"].copy(),
            beam["ngram"].copy(),
            beam["bonus"].copy(),
            np.full(len(beam), lead, np.float32),
        )
        board, best = self.puzzle.board, heap.empty(count)
        out = Moves(*np.empty((2, count), int), *np.empty((3, count), np.float32))
        scratch = np.empty(len(board.size), np.float32), np.empty(len(board.size), np.int32)
        memory = np.empty((3, len(board.student.value)), np.float32)
        _moves(board, self.endings, self.routes, prefixes, best, out, *scratch, memory)
        moves = out.only(heap.kept(best))
        return moves.only(top(moves.prospect + prefixes.lead[moves.prefix], count))

    def follow(self, beam: Records, moves: Moves) -> Records:
        grown = beam[moves.prefix]
        grown["words"][:, length(beam)] = moves.word
        grown["rest"] -= self.puzzle.board.bag[moves.word.clip(min=EDGE)]
        grown["ngram"], grown["bonus"] = moves.ngram, moves.bonus
        return grown

    def closed(self, prefixes: Records) -> Floats:
        """The trigram's log probability of each prefix as a whole sentence."""
        total: Floats = prefixes["ngram"].copy()
        if not self.puzzle.board.open_ended:
            _close(self.puzzle.board.ngrams, prefixes["words"].copy(), total)
        return total


class _Prefixes(NamedTuple):
    """A beam's fields, each contiguous and without padding."""

    words: Ints  # [prefixes, length]
    rest: Ints
    ngram: Floats
    bonus: Floats
    lead: Floats


@compiled
def _context(words: Ints) -> tuple[int, int]:
    first, second = -1, EDGE
    for word in words:
        if word > EDGE:
            first, second = second, word
    return first, second


@compiled
def _close(model: NGrams, words: Ints, total: Floats) -> None:
    for at in range(len(words)):
        first, second = _context(words[at])
        total[at] += trigram(model, first, second, EDGE)


@compiled
def _along(routes: Routes, words: Ints) -> tuple[int, int, int]:
    """The range of the routes that start with these words, and the place of their next word."""
    low, high, place = 0, len(routes.score), 0
    for word in words:
        if word != COMMA:
            column = routes.words[place, low:high]
            high = low + int(np.searchsorted(column, word + 1))
            low, place = low + int(np.searchsorted(column, word)), place + 1
    return low, high, place


@compiled
def _moves(
    board: Board,
    endings: Endings,
    routes: Routes,
    beam: _Prefixes,
    best: heap.Heap,
    out: Moves,
    row: Floats,
    found: Ints,
    memory: Floats,
) -> None:
    """Offer the heap every word that leaves a way to finish, after every prefix."""
    untried = UNTRIED if len(routes.score) else 0.0
    carried, state, carried_on = memory[0], memory[1], memory[2]
    for prefix in range(len(beam.words)):
        said, rest, spare = beam.words[prefix], beam.rest[prefix], board.max_words - 1
        for earlier in said:
            spare -= earlier != COMMA and board.size[earlier] > 0
        first, second = _context(said)
        next_words(board.ngrams, first, second, row)
        student.read(board.student, said, carried, state)
        route, last_route, place = _along(routes, said)
        for at in range(bags.fitting(rest, board.bag, board.packing.guard, found)):
            word = found[at]
            if not board.size[word] or row[word] < NEVER / 2:
                continue
            left = rest[NUMBER] - board.bag[word, NUMBER]
            ahead = outlook(board, endings, word, left, spare)
            if ahead < NEVER / 2:
                continue
            ngram = beam.ngram[prefix] + row[word]
            bonus = beam.bonus[prefix] + board.bonus[word] + STUTTER * (word == second)
            bonus += student.step(board.student, carried, word, state)
            if not left:
                student.carry(board.student, state, carried_on)
                bonus += student.step(board.student, carried_on, EDGE, state)
            for earlier in said:
                bonus += (earlier == word) * (REPEAT if board.size[word] > 2 else REPEAT_SHORT)
            known = NEVER
            while route < last_route and routes.words[place, route] == word:
                known, route = max(known, routes.score[route]), route + 1
            ahead += untried
            if known > NEVER:
                ahead = known + COMMA_NGRAM * (len(said) - place) - ngram - bonus
            promise = ngram + bonus + ahead + beam.lead[prefix]
            if promise > best.promise[0]:
                slot = heap.replace_top(best, promise)
                out.prefix[slot], out.word[slot] = prefix, word
                out.ngram[slot], out.bonus[slot], out.outlook[slot] = ngram, bonus, ahead


def by_ngrams(lattice: Lattice, width: int, floor: float = NEVER / 2) -> Finalists:
    """Search by n-grams alone, dropping unfinished prefixes whose score is under `floor`."""
    finalists, beam = Finalists(lattice.puzzle), lattice.root()
    finished, beam = [beam[is_finished(beam)]], beam[~is_finished(beam)]
    while len(beam):
        beam = lattice.follow(beam, lattice.moves(beam, width))
        finished.append(beam[is_finished(beam)])
        beam = beam[~is_finished(beam) & (beam["ngram"] >= floor)]
    done = np.concatenate(finished)
    finalists.add(done["words"], lattice.closed(done) + done["bonus"])
    return finalists
