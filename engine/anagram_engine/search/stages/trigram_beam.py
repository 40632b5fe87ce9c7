"""The forward search by n-grams alone."""

import numpy as np

from anagram_engine.kernels import endings
from anagram_engine.kernels.ngrams import NEVER
from anagram_engine.query import USUAL_COUNT
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages.lattice import Lattice, is_finished
from anagram_engine.search.stages.plans import Plan

CAUTIONS = 1, 2.5  # see `endings.find`


def explore(puzzle: Puzzle, plan: Plan, count: int) -> tuple[Lattice, Finalists]:
    """Look ahead, then search. Awkward letters can lead a long input into dead ends: try again."""
    for caution in CAUTIONS:
        lattice = Lattice(puzzle, endings.find(puzzle.packed, plan.endings, caution))
        found = search(lattice, max(plan.ngram, count))
        if len(lattice.endings.completions.best) or len(found.best()) >= USUAL_COUNT:
            break
    return lattice, found


def search(lattice: Lattice, width: int, floor: float = NEVER / 2) -> Finalists:
    """Unfinished prefixes whose score is under `floor` are dropped."""
    finalists, beam = Finalists(lattice.puzzle), lattice.root()
    finished, beam = [beam[is_finished(beam)]], beam[~is_finished(beam)]
    while len(beam):
        beam = lattice.follow(beam, lattice.moves(beam, width))
        finished.append(beam[is_finished(beam)])
        beam = beam[~is_finished(beam) & (beam["ngram"] >= floor)]
    done = np.concatenate(finished)
    finalists.add(done["words"], lattice.closed(done) + done["bonus"])
    return finalists
