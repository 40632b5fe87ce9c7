"""Finished anagrams: how they are written, and which of them are worth showing."""

from collections.abc import Sequence

import numpy as np

from anagram_engine.arrays import Floats, Ints, Records
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.ngrams import EDGE
from anagram_engine.puzzle import Puzzle
from anagram_engine.query import Answer

COMMA = -1  # stands among a sentence's words
COMMA_SPACING = 12  # letters of input for each comma allowed
MARKS = ".?!"
SAMENESS = 2.5  # nats off an answer whose words nearly all appear in one answer above it

# A row of words, padded with at least one EDGE.
WORDS = np.dtype((np.int16, MAX_LETTERS + MAX_LETTERS // COMMA_SPACING + 1))
# Fluency is a blend of log probabilities, and the mark is an index into MARKS.
SENTENCE = np.dtype([("words", WORDS), ("fluency", "f8"), ("bonus", "f8"), ("mark", "i1")])


def score(sentences: Records) -> Floats:
    total: Floats = sentences["fluency"] + sentences["bonus"]
    return total


def unpadded(words: Ints) -> list[int]:
    listed: list[int] = words.tolist()
    return listed[: listed.index(EDGE)]


def piece(puzzle: Puzzle, word: int, first: bool) -> str:
    """The text that a word adds to a sentence."""
    if word == COMMA:
        return ","
    text = puzzle.words[word]
    if not first:
        return f" {text}"
    capital = text[0].upper()  # ß and ı would turn into other letters
    return (capital if capital.lower() == text[0].lower() else text[0]) + text[1:]


def written(puzzle: Puzzle, words: Sequence[int]) -> str:
    return "".join(piece(puzzle, word, at == 0) for at, word in enumerate(words))


def best_orders(puzzle: Puzzle, words: Ints, scores: Floats, orders: int) -> Ints:
    """Where the best rows of words are, best first, with at most `orders` of each set of words."""
    ranked: Ints = np.argsort(-scores, kind="stable")
    sets = puzzle.tag[_trimmed(words)].sum(axis=1)[ranked]
    grouped = np.argsort(sets, kind="stable")
    place = np.arange(len(sets)) - np.searchsorted(sets[grouped], sets[grouped])
    return ranked.take(np.sort(grouped[place < orders]))


def _trimmed(words: Ints) -> Ints:
    """Rows of words with EDGE for their commas, and no more padding than they need."""
    return words[:, : words.any(axis=0).sum()].clip(min=EDGE)


class Finalists:
    """The sentences that a search has finished, less those that merely echo the input."""

    def __init__(self, puzzle: Puzzle, *sentences: Records) -> None:
        self.puzzle = puzzle
        self.sentences = np.concatenate([np.empty(0, SENTENCE), *sentences])

    def __len__(self) -> int:
        return len(self.sentences)

    def add(
        self, words: Ints, fluency: Floats, bonus: Floats | float = 0, mark: Ints | int = 0
    ) -> None:
        new = np.zeros(len(words), SENTENCE)
        new["words"][:, : words.shape[1]] = words
        new["fluency"], new["bonus"], new["mark"] = fluency, bonus, mark
        suspects = np.flatnonzero(self.puzzle.in_input[_trimmed(words)].all(axis=1))
        echoes = [at for at in suspects if self._echoes(words[at])]
        self.sentences = np.concatenate([self.sentences, np.delete(new, echoes)])

    def _folded(self, words: Ints) -> list[str]:
        return [self.puzzle.folded[word] for word in words[words > EDGE]]

    def _echoes(self, words: Ints) -> bool:
        said, source = self._folded(words), self.puzzle.steering.phrase
        return sorted(said) == sorted(source.words) or "".join(said) == source.letters

    def above(self, others: "Finalists") -> "Finalists":
        """These and then the others, whose scores come from weaker models and so are lowered."""
        both = Finalists(self.puzzle, self.sentences, others.sentences)
        drop = score(others.sentences).max(initial=-np.inf)
        drop -= score(self.sentences).min(initial=np.inf)
        both.sentences["fluency"][len(self) :] -= max(drop, 0)
        return both

    def best(self, orders: int = 1) -> Records:
        """Best first, with at most this many orders of each set of words."""
        sentences = self.sentences  # read once: a search may be adding to them
        return sentences[best_orders(self.puzzle, sentences["words"], score(sentences), orders)]

    def answers(self, count: int, varied: bool = True) -> tuple[Answer, ...]:
        """Picked greedily, each pick marking down the sentences that resemble it."""
        pool, board = self.best()[: max(count, 60)], self.puzzle.board
        words, letters = np.sort(_trimmed(pool["words"])), max(board.packing.counts.sum(), 1)
        spent = board.size[words] * (np.diff(words, prepend=EDGE) > 0)  # a repeat counts once
        unspaced = np.array(["".join(self._folded(sentence)) for sentence in pool["words"]])
        worth, answers = score(pool), []
        for _ in range(min(count, len(pool))):
            pick = worth.argmax()
            text = written(self.puzzle, unpadded(pool["words"][pick]))
            mark = MARKS[pool["mark"][pick]].strip(".")
            answers.append(Answer(text + mark, round(float(worth[pick]), 2)))
            shared = (spent * np.isin(words, words[pick])).sum(axis=1)
            shared[unspaced == unspaced[pick]] = letters  # "home page" after "homepage"
            worth = np.minimum(worth, score(pool) - varied * SAMENESS * (shared / letters) ** 2)
            worth[pick] = -np.inf
        return tuple(answers)
