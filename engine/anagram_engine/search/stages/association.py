"""Apt anagrams: how much each word has to do with the input."""

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.lm.tokens import Question, Steps, Tree
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages.word_tokens import WordTokens

# After each of these a model expects a word about whatever stands before it.
CUES = ":", ": the", " -", " means", " is a", " is all about", " makes me think of"
NOTHING_MUCH = "This"  # a subject that shows which words the cues favour by themselves


def of_words(puzzle: Puzzle, tree: Tree) -> Steps[Floats]:
    """The nats by which the input makes each word likelier, against the median word.

    It is 0 for the shortest words, and for names and pieces of the input, which it calls up
    whatever they mean.
    """
    size, found = puzzle.packed.size, np.zeros(len(puzzle.words))
    borrowed = (puzzle.echo != 0) | (puzzle.in_input & (size > 3))
    if len(words := np.flatnonzero((size > 2) & ~borrowed)):
        heads, _ = WordTokens(puzzle, tree.model).heads(words, first=False)
        lift = yield from _lift(tree, puzzle.steering.phrase.title, heads)
        found[words] = lift - np.median(lift)
    return np.where(puzzle.is_name, found.clip(max=0), found)


def _lift(tree: Tree, subject: str, tokens: Ints) -> Steps[Floats]:
    """Each token's mean log probability after the cues, less the same without the subject."""
    prompts = tree.model.encode([topic + cue for topic in (subject, NOTHING_MUCH) for cue in CUES])
    ends = [tree.path(tree.root, prompt)[-1] for prompt in prompts]
    scores = yield Question(
        tree, np.repeat(ends, len(tokens)), np.tile(tokens, len(ends)), exact=False
    )
    with_subject, without = scores.reshape(2, len(CUES), -1).mean(axis=1)
    lift: Floats = with_subject - without
    return lift
