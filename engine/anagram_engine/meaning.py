"""Apt anagrams: closeness of meaning to the input, first of single words and then of sentences."""

import numpy as np

from anagram_engine.arrays import Floats
from anagram_engine.bags import NUMBER
from anagram_engine.beam import top
from anagram_engine.completions import tabulate
from anagram_engine.puzzle import Puzzle
from anagram_engine.sentences import Finalists, written
from anagram_engine.tokens import Embed, Model, Steps

WORDS = 600  # embedded for one query
SENTENCES = 200
WORD_WEIGHT = 7.0  # nats for each unit of a word's cosine above the typical word's
SENTENCE_WEIGHT = 8.0
NAME = -2.0  # nats more off a name: any name is close to any other
ECHO = -5.0  # nats more off a piece of the input, whose closeness says nothing
PER_WORD = -0.7  # nats: a remark on a subject has few words, and telling ones


def _closeness(model: Model, subject: str, texts: list[str]) -> Steps[Floats]:
    vectors = yield Embed(model, [subject, *texts])
    return np.asarray(vectors[1:] @ vectors[0])


def guide(puzzle: Puzzle, model: Model, subject: str) -> Steps[Puzzle]:
    """Reward the words that bear on the subject, so that the search goes their way."""
    board, table = puzzle.board, tabulate(puzzle.board)
    promise = board.ngrams.unigram + board.bonus + board.size
    if len(table.best):
        promise += table.best[puzzle.full_bag[NUMBER] - board.bag[:, NUMBER]] - board.size
    promise[(board.size < 3) | (puzzle.echo < 0)] = -np.inf
    words = top(promise, min(WORDS, int(np.isfinite(promise).sum())))
    bonus = PER_WORD * (board.size > 0) + ECHO * (puzzle.echo < 0) * (board.size > 3)
    bonus += NAME * puzzle.is_name
    if len(words):
        cosine = yield from _closeness(model, subject, [puzzle.words[word] for word in words])
        bonus[words] += WORD_WEIGHT * (cosine - np.median(cosine)).clip(min=0)
    return puzzle.with_bonus(bonus)


def reorder(finalists: Finalists, model: Model, subject: str) -> Steps[Finalists]:
    sentences = finalists.best(orders=2)[:SENTENCES]
    texts = [written(finalists.puzzle, sentence.words) for sentence in sentences]
    cosine = yield from _closeness(model, subject, texts)
    return Finalists(
        finalists.puzzle,
        (
            sentence._replace(bonus=sentence.bonus + SENTENCE_WEIGHT * close)
            for sentence, close in zip(sentences, cosine.tolist(), strict=True)
        ),
    )
