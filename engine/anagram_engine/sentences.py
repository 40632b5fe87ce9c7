"""Finished anagrams: how they are written, and which of them are worth showing."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from anagram_engine.puzzle import Puzzle
from anagram_engine.query import Answer

T = TypeVar("T")

COMMA = -1  # stands among a sentence's words
MARKS = ".?!"
SAMENESS = 2.5  # nats off an answer whose words nearly all appear in one answer above it


class Sentence(NamedTuple):
    words: tuple[int, ...]
    fluency: float  # a blend of log probabilities
    bonus: float
    mark: str = "."

    @property
    def score(self) -> float:
        return self.fluency + self.bonus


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


def at_most(limit: int, ranked: Iterable[T], kind: Callable[[T], Hashable]) -> list[T]:
    """The first `limit` of each kind, in their order."""
    seen: Counter[Hashable] = Counter()
    kept = []
    for item in ranked:
        seen[key := kind(item)] += 1
        if seen[key] <= limit:
            kept.append(item)
    return kept


class Finalists:
    """The sentences that a search has finished, less those that merely echo the input."""

    def __init__(self, puzzle: Puzzle, sentences: Iterable[Sentence] = ()) -> None:
        self.puzzle = puzzle
        self._sentences = list(sentences)

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    def _folded(self, sentence: Sentence) -> list[str]:
        return [self.puzzle.folded[word] for word in sentence.words if word != COMMA]

    def add(self, sentence: Sentence) -> None:
        words, source = self._folded(sentence), self.puzzle.steering.phrase
        if sorted(words) != sorted(source.words) and "".join(words) != source.letters:
            self._sentences.append(sentence)

    def above(self, others: "Finalists") -> "Finalists":
        """These and then the others, whose scores come from weaker models and so are lowered."""
        ours, theirs = self._sentences, others._sentences
        drop = max(s.score for s in theirs) - min(s.score for s in ours) if ours and theirs else 0
        lowered = [s._replace(fluency=s.fluency - max(drop, 0)) for s in theirs]
        return Finalists(self.puzzle, ours + lowered)

    def best(self, orders: int = 1) -> list[Sentence]:
        """Best first, with at most this many orders of each set of words."""
        ranked = sorted(self._sentences, key=lambda sentence: -sentence.score)
        return at_most(orders, ranked, lambda sentence: tuple(sorted(self._folded(sentence))))

    def answers(self, count: int, varied: bool = True) -> tuple[Answer, ...]:
        """Picked greedily, each pick marking down the sentences that resemble it."""
        pool = {sentence: sentence.score for sentence in self.best()[: max(count, 60)]}
        size = self.puzzle.board.size
        spent = {s: {w: int(size[w]) for w in s.words if w != COMMA} for s in pool}
        letters = max(int(self.puzzle.board.packing.counts.sum()), 1)
        answers: list[Answer] = []
        while pool and len(answers) < count:
            pick = max(pool, key=pool.__getitem__)
            text = written(self.puzzle, pick.words) + pick.mark.strip(".")
            answers.append(Answer(text, round(float(pool.pop(pick)), 2)))
            for other in pool if varied else ():
                shared = sum(n for word, n in spent[other].items() if word in spent[pick])
                pool[other] = min(pool[other], other.score - SAMENESS * (shared / letters) ** 2)
        return tuple(answers)
