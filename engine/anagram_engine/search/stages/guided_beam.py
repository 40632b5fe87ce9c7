"""The forward search with the judge as its guide: it reads every prefix, and estimates its end."""

import numpy as np

from anagram_engine.arrays import Floats
from anagram_engine.lm.tokens import Question, Steps, Tree
from anagram_engine.search import judge
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.sentences import piece, unpadded
from anagram_engine.search.stages.lattice import Lattice, is_finished, length

TRUST = 10.0  # nats for each point of sense or spark that a prefix is heading for


def search(lattice: Lattice, tree: Tree, width: int) -> Steps[Finalists]:
    """The judge reads about `width` words in each pass. `tree` holds its prompt."""
    puzzle, beam, finalists = lattice.puzzle, lattice.root(), Finalists(lattice.puzzle)
    while len(beam):
        said = [[piece(puzzle, word, False) for word in unpadded(row)] for row in beam["words"]]
        lead: Floats = np.zeros(1)
        if length(beam):
            ends = np.array([judge.path(tree, pieces)[-2] for pieces in said])
            lead = TRUST * (yield Question(tree, ends, np.full(len(ends), judge.ESTIMATE)))
        done = is_finished(beam)
        finished = beam[done]
        finalists.add(finished["words"], lattice.closed(finished) + finished["bonus"] + lead[done])
        if len(beam := beam[~done]):
            beam = lattice.follow(beam, lattice.moves(beam, width, lead[~done]))
    return finalists
