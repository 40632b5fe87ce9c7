"""The forward beams' inner loop: weighing every word that could come next after every prefix."""

from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.kernels import bags, heap, student
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.compiled import compiled
from anagram_engine.kernels.endings import Endings, lookahead
from anagram_engine.kernels.ngrams import COMMA, EDGE, NEVER, NGrams, next_words, trigram
from anagram_engine.kernels.packed import PackedPuzzle
from anagram_engine.letters import MAX_LETTERS

UNTRIED = -2.0  # nats on a lookahead that the trigram's beam did not think worth a place
COMMA_NGRAM = -4.0  # the trigram knows no punctuation, so this stands for its log probability
REPEAT, REPEAT_SHORT = -9.0, -2.0  # for a word said twice; short is one or two letters
STUTTER = -6.0  # more, if twice in a row: the trigrams come from speech
STUDENTS_SWAY = 3.0  # the most that it is likely to add to a move; it is not asked about worse ones


class Moves(NamedTuple):
    """Ways to extend some prefixes, with the totals that they lead to."""

    prefix: Ints
    word: Ints
    ngram: Floats
    bonus: Floats
    lookahead: Floats

    def only(self, which: Ints) -> Moves:
        return Moves._make(column[which] for column in self)

    @property
    def estimate(self) -> Floats:
        return self.ngram + self.bonus + self.lookahead


class KnownSentences(NamedTuple):
    """Finished sentences in dictionary order, so that those with one prefix are neighbours."""

    words: Ints  # [places, sentences]
    score: Floats


NONE_KNOWN = KnownSentences(np.empty((MAX_LETTERS + 1, 0), np.int16), np.empty(0))


class Prefixes(NamedTuple):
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
def add_full_stops(model: NGrams, words: Ints, total: Floats) -> None:
    for at in range(len(words)):
        first, second = _context(words[at])
        total[at] += trigram(model, first, second, EDGE)


@compiled
def _along(known: KnownSentences, words: Ints) -> tuple[int, int, int]:
    """The range of known sentences that start with these words, and their next word's place."""
    low, high, place = 0, len(known.score), 0
    for word in words:
        if word != COMMA:
            column = known.words[place, low:high]
            high = low + int(np.searchsorted(column, word + 1))
            low, place = low + int(np.searchsorted(column, word)), place + 1
    return low, high, place


@compiled
def offer_moves(
    packed: PackedPuzzle,
    endings: Endings,
    known: KnownSentences,
    beam: Prefixes,
    best: heap.Heap,
    out: Moves,
    row: Floats,
    found: Ints,
    memory: Floats,
) -> None:
    """Offer the heap every word that leaves a way to finish, after every prefix."""
    untried = UNTRIED if len(known.score) else 0.0
    carried, state, carried_on = memory[0], memory[1], memory[2]
    for prefix in range(len(beam.words)):
        said, rest, spare = beam.words[prefix], beam.rest[prefix], packed.max_words - 1
        for earlier in said:
            if earlier != COMMA and packed.size[earlier] > 0:
                spare -= 1
        first, second = _context(said)
        next_words(packed.ngrams, first, second, row)
        student.read(packed.student, said, carried, state)
        sentence, last_sentence, place = _along(known, said)
        for at in range(bags.fitting(rest, packed.bag, packed.packing.guard, found)):
            word = found[at]
            if not packed.size[word] or row[word] < NEVER / 2:
                continue
            left = rest[NUMBER] - packed.bag[word, NUMBER]
            ahead = lookahead(packed, endings, word, left, spare)
            if ahead < NEVER / 2:
                continue
            ngram = beam.ngram[prefix] + row[word]
            bonus = beam.bonus[prefix] + packed.bonus[word] + (STUTTER if word == second else 0.0)
            best_known = NEVER
            while sentence < last_sentence and known.words[place, sentence] == word:
                best_known, sentence = max(best_known, known.score[sentence]), sentence + 1
            ahead += untried
            estimate = ngram + bonus + ahead + beam.lead[prefix]
            if best_known == NEVER and estimate + STUDENTS_SWAY < best.estimate[0]:
                continue
            bonus += student.step(packed.student, carried, word, state)
            if not left:
                student.carry(packed.student, state, carried_on)
                bonus += student.step(packed.student, carried_on, EDGE, state)
            for earlier in said:
                if earlier == word:
                    bonus += REPEAT if packed.size[word] > 2 else REPEAT_SHORT
            if best_known > NEVER:
                ahead = best_known + COMMA_NGRAM * (len(said) - place) - ngram - bonus
            estimate = ngram + bonus + ahead + beam.lead[prefix]
            if estimate > best.estimate[0]:
                slot = heap.replace_top(best, estimate)
                out.prefix[slot], out.word[slot] = prefix, word
                out.ngram[slot], out.bonus[slot], out.lookahead[slot] = ngram, bonus, ahead
