"""Apt anagrams: what each word is worth in a remark on the input."""

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.puzzle import KEPT_STEM, Puzzle
from anagram_engine.speller import Speller
from anagram_engine.tokens import Next, Steps, Tree

# After each of these a model expects a word about whatever stands before it.
CUES = ":", ": the", " -", " means", " is a", " is all about", " makes me think of"
NOTHING_MUCH = "This"  # a subject that shows which words the cues favour by themselves

# In nats, on top of the puzzle's own bonuses.
ASSOCIATION = 1.5  # for each nat by which the subject makes a word likelier
FAMILIARITY = 0.55  # share of a word's log frequency: the subject already favours its rare words
NAME = -3.3  # a name calls up any other
STEM = -2.0  # for a piece of the input, whose association says nothing
FILLER = -4.5  # for "ah", "lo" and the like

FILLER_FREQUENCY = -8.0  # natural log; a word of one or two letters that is rarer is a filler


def guide(puzzle: Puzzle, tree: Tree, subject: str) -> Steps[Puzzle]:
    """Reward the words that bear on the subject, so that the search goes their way."""
    size = puzzle.board.size
    bonus = FAMILIARITY * puzzle.frequency + NAME * puzzle.is_name
    borrowed = (puzzle.echo == KEPT_STEM) | (puzzle.in_input & (size > 3) & (puzzle.echo == 0))
    bonus += STEM * borrowed
    bonus += FILLER * (size <= 2) * (puzzle.frequency < FILLER_FREQUENCY)
    bonus[size == 0] = 0
    if len(words := np.flatnonzero((size > 2) & (puzzle.echo == 0) & ~borrowed)):
        heads, _ = Speller(puzzle, tree.model).heads(words, first=False)
        lift = yield from _lift(tree, subject, heads)
        bonus[words] += ASSOCIATION * (lift - np.median(lift))
    return puzzle.with_bonus(bonus)


def _lift(tree: Tree, subject: str, tokens: Ints) -> Steps[Floats]:
    """Each token's mean log probability after the cues, less the same without the subject."""
    prompts = tree.model.encode([topic + cue for topic in (subject, NOTHING_MUCH) for cue in CUES])
    ends = [tree.path(tree.root, prompt)[-1] for prompt in prompts]
    scores = yield Next(tree, np.repeat(ends, len(tokens)), np.tile(tokens, len(ends)), exact=False)
    with_subject, without = scores.reshape(2, len(CUES), -1).mean(axis=1)
    lift: Floats = with_subject - without
    return lift
