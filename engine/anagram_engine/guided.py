"""The forward search with the judge as its guide: it reads every prefix, and says which promise."""

import numpy as np

from anagram_engine import judge
from anagram_engine.arrays import Floats
from anagram_engine.beam import Lattice, is_finished, length
from anagram_engine.finalists import Finalists
from anagram_engine.sentences import piece, unpadded
from anagram_engine.tokens import Next, Steps, Tree

TRUST = 10.0  # nats for each point of sense or spark that a prefix promises


def search(lattice: Lattice, tree: Tree, width: int) -> Steps[Finalists]:
    """The judge reads about `width` words in each pass. `tree` holds its prompt."""
    puzzle, beam, finalists = lattice.puzzle, lattice.root(), Finalists(lattice.puzzle)
    while len(beam):
        said = [[piece(puzzle, word, False) for word in unpadded(row)] for row in beam["words"]]
        lead: Floats = np.zeros(1)
        if length(beam):
            ends = np.array([judge.path(tree, pieces)[-2] for pieces in said])
            lead = TRUST * (yield Next(tree, ends, np.full(len(ends), judge.PROMISE)))
        done = is_finished(beam)
        finished = beam[done]
        finalists.add(finished["words"], lattice.closed(finished) + finished["bonus"] + lead[done])
        if len(beam := beam[~done]):
            beam = lattice.follow(beam, lattice.moves(beam, width, lead[~done]))
    return finalists
