"""The forward search with a neural model in the score: one pass for each word of the sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.beam import COMMA_NGRAM, Lattice, Moves, Prefix, top
from anagram_engine.puzzle import Puzzle
from anagram_engine.sentences import COMMA, MARKS, Finalists, Sentence, at_most, piece
from anagram_engine.tokens import CausalModel, Next, Steps, Tree

NEURAL = 0.7  # the model's share of a sentence's fluency; the trigram has the rest
COMMA_DELAY = -2.0  # on a comma's prospect: it takes a row and spends no letter
COMMA_SPACING = 12  # letters of input for each comma allowed
SHORTLIST = 30  # moves that the model gets to choose among, for each row of a pass
ENDING = 1.3  # the last pass's size, against the others'
SLACK = 1.5  # nats by which an unfinished branch must clear the bar, as prospects flatter
ORDERS = 3  # of one set of words in the last pass


class Speller:
    """A puzzle's words as a model's tokens."""

    def __init__(self, puzzle: Puzzle, model: CausalModel) -> None:
        self._puzzle, self._model = puzzle, model
        self._known: dict[bool, dict[int, tuple[int, ...]]] = {True: {}, False: {}}
        self.marks = [tokens[0] for tokens in model.encode(MARKS)]

    def words(self, words: Sequence[int], first: bool) -> list[tuple[int, ...]]:
        known = self._known[first]
        if new := list(set(words) - known.keys()):
            pieces = [piece(self._puzzle, word, first) for word in new]
            known.update(zip(new, self._model.encode(pieces), strict=True))
        return [known[word] for word in words]

    def sentence(self, words: Sequence[int]) -> list[int]:
        spelled = self.words(words[:1], first=True) + self.words(words[1:], first=False)
        return [token for tokens in spelled for token in tokens]


class Branch(NamedTuple):
    """A prefix whose last word the model has yet to read."""

    prospect: float
    prefix: Prefix
    neural: float  # the model's log probability of it, but for `owed`
    node: int  # in the tree, before the last word
    paid: tuple[int, ...]  # that word's first token
    owed: tuple[int, ...]  # its others, which are worth computing only if it is chosen


def search(lattice: Lattice, tree: Tree, rows: int) -> Steps[Finalists]:
    """Each pass computes about `rows` tokens.

    A branch that has spent its letters waits for the last pass, where it competes with those of
    every length. The worst that would get into that pass sets the bar for the unfinished ones.
    """
    speller, root = Speller(lattice.puzzle, tree.model), lattice.root()
    branches = [Branch(0, root, 0, tree.root, (), tuple(speller.sentence(root.words)))]
    finished: list[Branch] = []
    while branches:
        finished += [branch for branch in branches if not branch.prefix.left]
        finished = _affordable(_varied(finished), ENDING * rows)
        bar = finished[-1].prospect + SLACK if _cost(finished) >= ENDING * rows else -np.inf
        branches = _affordable([b for b in branches if b.prefix.left and b.prospect > bar], rows)
        if branches:
            branches = yield from _grow(lattice, tree, speller, branches, rows)

    finalists = Finalists(lattice.puzzle)
    if finished:
        owners = np.arange(len(finished)).repeat(len(MARKS))
        neural, marks, _ = yield from _read(tree, finished, owners, speller.marks * len(finished))
        for at, (branch, mark) in enumerate(
            zip(finished, marks.reshape(-1, len(MARKS)), strict=True)
        ):
            fluency = float(_blend(neural[at] + mark.max(), lattice.closed(branch.prefix)))
            words, bonus = branch.prefix.words, branch.prefix.bonus
            finalists.add(Sentence(words, fluency, bonus, MARKS[mark.argmax()]))
    return finalists


def _cost(branches: list[Branch]) -> int:
    return sum(1 + len(branch.owed) for branch in branches)


def _varied(branches: list[Branch]) -> list[Branch]:
    ranked = sorted(branches, key=lambda branch: -branch.prospect)
    return at_most(ORDERS, ranked, lambda branch: frozenset(branch.prefix.words) - {COMMA})


def _affordable(branches: list[Branch], rows: float) -> list[Branch]:
    """The best ones, up to the first that takes them to this many tokens."""
    branches = sorted(branches, key=lambda branch: -branch.prospect)
    spent = np.cumsum([1 + len(branch.owed) for branch in branches])
    return branches[: np.searchsorted(spent, rows) + 1]


def _read(
    tree: Tree, branches: list[Branch], owners: Ints, tokens: list[int]
) -> Steps[tuple[Floats, Floats, list[int]]]:
    """The branches' log probabilities, each token's after its owner, and the branches' nodes."""
    paths = [tree.path(b.node, b.paid + b.owed)[len(b.paid) :] for b in branches]
    ends = [path[-1] for path in paths]
    nodes = [*np.array(ends)[owners], *(node for path in paths for node in path[:-1])]
    owed = [token for branch in branches for token in branch.owed]
    scores = yield Next(tree, np.array(nodes), np.array(tokens + owed), exact=False)
    debtors = np.arange(len(branches)).repeat([len(branch.owed) for branch in branches])
    debts = np.bincount(debtors, scores[len(tokens) :], len(branches))
    return np.array([branch.neural for branch in branches]) + debts, scores[: len(tokens)], ends


def _grow(
    lattice: Lattice, tree: Tree, speller: Speller, branches: list[Branch], rows: int
) -> Steps[list[Branch]]:
    """The most promising ways to add a word: some that finish the sentence and some that don't."""
    beam = [branch.prefix for branch in branches]
    neural, ngram = np.array([(branch.neural, branch.prefix.ngram) for branch in branches]).T
    moves = lattice.moves(beam, SHORTLIST * rows, lead=NEURAL * (neural - ngram))
    moves = _with_commas(beam, moves, lattice.puzzle)
    if not len(moves.word):
        return []
    spelled = speller.words(moves.word.tolist(), first=not beam[0].words)
    neural, first, nodes = yield from _read(tree, branches, moves.prefix, [s[0] for s in spelled])

    # Until a long word's other tokens are in, the trigram keeps its first from flattering it.
    capped = np.minimum(first - 0.5, moves.ngram - ngram[moves.prefix])
    likely = neural[moves.prefix] + np.where([len(s) > 1 for s in spelled], capped, first)
    prospect = _blend(likely, moves.ngram) + moves.bonus + moves.outlook
    last = lattice.puzzle.board.size[moves.word] == np.array([p.left for p in beam])[moves.prefix]
    groups = np.flatnonzero(last), np.flatnonzero(~last)
    chosen = np.concatenate([group[top(prospect[group], 2 * rows)] for group in groups])
    return [
        Branch(
            prospect[at],
            prefix,
            neural[parent] + first[at],
            nodes[parent],
            spelled[at][:1],
            spelled[at][1:],
        )
        for at, parent, prefix in zip(
            chosen, moves.prefix[chosen], lattice.follow(beam, moves.only(chosen)), strict=True
        )
    ]


def _blend(neural: Floats, ngram: Floats | float) -> Floats:
    return NEURAL * neural + (1 - NEURAL) * ngram


def _with_commas(beam: list[Prefix], moves: Moves, puzzle: Puzzle) -> Moves:
    """Add a comma's move for each prefix, with the prospect of its best. `moves` is best first."""
    allowed = -(-len(puzzle.steering.phrase.letters) // COMMA_SPACING)
    commas = [
        (at, COMMA, p.ngram + COMMA_NGRAM, p.bonus, prospect - p.ngram - p.bonus + COMMA_DELAY)
        for at, prospect in dict(zip(moves.prefix[::-1], moves.prospect[::-1], strict=True)).items()
        if (p := beam[at]).words and p.words[-1] != COMMA and p.words.count(COMMA) < allowed
    ]
    if not commas:
        return moves
    columns: list[Any] = [*zip(moves, zip(*commas, strict=True), strict=True)]
    return Moves(*map(np.concatenate, columns))
