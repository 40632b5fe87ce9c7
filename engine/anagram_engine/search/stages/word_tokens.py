"""A puzzle's words as a model's tokens."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, repeat

import numpy as np

from anagram_engine.arrays import Ints
from anagram_engine.lm.tokens import CausalModel
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import MARKS, piece


class WordTokens:
    def __init__(self, puzzle: Puzzle, model: CausalModel) -> None:
        self.puzzle, self._model = puzzle, model
        self.marks = [tokens[0] for tokens in model.spell(MARKS)]
        # By whether a word opens the sentence, then by word; 0 where not yet spelled. The last
        # word is COMMA.
        self._heads, self._lengths = np.zeros((2, 2, len(puzzle.words) + 1), np.int64)

    def words(self, words: Sequence[int], firsts: Iterable[bool]) -> list[tuple[int, ...]]:
        """`firsts` says of each word whether it opens a sentence."""
        return self._model.spell(
            list(map(partial(piece, self.puzzle), words, firsts, strict=False))
        )

    def heads(self, words: Ints, first: bool) -> tuple[Ints, Ints]:
        """Each word's first token, and how many it has."""
        heads, lengths = self._heads[int(first)], self._lengths[int(first)]
        new = list(set(words[lengths[words] == 0].tolist()))
        spelled = self.words(new, repeat(first))
        heads[new], lengths[new] = [tokens[0] for tokens in spelled], list(map(len, spelled))
        return heads[words], lengths[words]

    def sentence(self, words: Sequence[int]) -> list[int]:
        return list(chain.from_iterable(self.words(words, chain([True], repeat(False)))))
