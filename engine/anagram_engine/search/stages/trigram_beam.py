"""The forward search by n-grams alone."""

from anagram_engine.kernels import endings
from anagram_engine.kernels.ngrams import NEVER
from anagram_engine.pauses import Pausing
from anagram_engine.query import USUAL_COUNT
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages.lattice import Lattice, is_finished
from anagram_engine.search.stages.plans import Plan

CAUTIONS = 1, 2.5  # see `endings.find`


def explore(puzzle: Puzzle, plan: Plan, count: int) -> Pausing[tuple[Lattice, Finalists]]:
    """Look ahead, then search. Awkward letters can lead a long input into dead ends: try again."""
    for caution in CAUTIONS:
        lattice = Lattice(puzzle, (yield from endings.find(puzzle.packed, plan.endings, caution)))
        yield from search(lattice, max(plan.ngram, count), found := Finalists(puzzle))
        if len(lattice.endings.completions.best) or len(found.best()) >= USUAL_COUNT:
            break
    return lattice, found


def search(
    lattice: Lattice, width: int, finalists: Finalists, floor: float = NEVER / 2
) -> Pausing[None]:
    """Add to `finalists`. Unfinished prefixes whose score is under `floor` are dropped."""
    beam = lattice.root()
    while True:
        finished = is_finished(beam)
        if len(done := beam[finished]):
            finalists.add(done["words"], lattice.closed(done) + done["bonus"])
        if not len(beam := beam[~finished & (beam["ngram"] >= floor)]):
            return
        yield
        beam = lattice.follow(beam, lattice.moves(beam, width))
