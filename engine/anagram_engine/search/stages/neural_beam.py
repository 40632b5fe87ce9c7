"""The forward search with a neural model in the score: one pass for each word of the sentence."""

import numpy as np

from anagram_engine.arrays import Floats, Ints, Records
from anagram_engine.kernels.bags import NUMBER
from anagram_engine.kernels.moves import COMMA_NGRAM, Moves
from anagram_engine.kernels.ngrams import COMMA
from anagram_engine.lm.tokens import Question, Steps, Tree
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.sentences import COMMA_SPACING, MARKS, best_orders, unpadded
from anagram_engine.search.stages.lattice import PREFIX, Lattice, is_finished, length, top
from anagram_engine.search.stages.word_tokens import WordTokens

NEURAL = 0.7  # the model's share of a sentence's fluency; the trigram has the rest
COMMA_DELAY = -2.0  # on a comma's estimate: it takes a row and spends no letter
SHORTLIST = 30  # moves that the model gets to choose among, for each row of a pass
ENDING = 1.3  # the last pass's size, against the others'
SLACK = 1.5  # nats by which an unfinished branch must clear the bar, as estimates flatter
ORDERS = 3  # of one set of words in the last pass

# A prefix whose last word the model has yet to read. That word's first token is paid for. Its
# others are owed: they are worth computing only if the branch is chosen.
BRANCH = np.dtype(
    [
        ("prefix", PREFIX),
        ("estimate", "f8"),
        ("neural", "f8"),  # the model's log probability of the prefix, but for what is owed
        ("node", "i8"),  # in the tree, before the last word
        ("cost", "i8"),  # the last word's tokens
    ]
)


def search(lattice: Lattice, tree: Tree, rows: int) -> Steps[Finalists]:
    """Each pass computes about `rows` tokens.

    A branch that has spent its letters waits for the last pass, where it competes with those of
    every length. The worst that would get into that pass sets the bar for the unfinished ones.
    """
    puzzle, word_tokens = lattice.puzzle, WordTokens(lattice.puzzle, tree.model)
    branches, finished = np.zeros(1, BRANCH), np.empty(0, BRANCH)
    branches["prefix"], branches["node"], branches["cost"] = lattice.root(), tree.root, 1
    while len(branches):
        done = is_finished(branches["prefix"])
        finished = np.concatenate([finished, branches[done]])
        varied = best_orders(puzzle, finished["prefix"]["words"], finished["estimate"], ORDERS)
        finished = _affordable(finished[varied], ENDING * rows)
        full = finished["cost"].sum() >= ENDING * rows
        bar = finished["estimate"][-1] + SLACK if full else -np.inf
        if len(branches := _affordable(branches[~done & (branches["estimate"] > bar)], rows)):
            branches = yield from _grow(lattice, tree, word_tokens, branches, rows)

    finalists, prefixes = Finalists(puzzle), finished["prefix"]
    if count := len(finished):
        owners, tokens = np.arange(count).repeat(len(MARKS)), np.tile(word_tokens.marks, count)
        neural, marks, _ = yield from _read(tree, word_tokens, finished, owners, tokens)
        marks = marks.reshape(count, -1)
        fluency = _blend(neural + marks.max(axis=1), lattice.closed(prefixes))
        finalists.add(prefixes["words"], fluency + prefixes["bonus"], marks.argmax(axis=1))
    return finalists


def _affordable(branches: Records, rows: float) -> Records:
    """The best ones, up to the first that takes them to this many tokens."""
    ranked = np.argsort(-branches["estimate"], kind="stable")
    return branches[ranked[: np.searchsorted(branches["cost"][ranked].cumsum(), rows) + 1]]


def _read(
    tree: Tree, word_tokens: WordTokens, branches: Records, owners: Ints, tokens: Ints
) -> Steps[tuple[Floats, Floats, Ints]]:
    """The branches' log probabilities, each token's after its owner, and the branches' nodes."""
    words = branches["prefix"]["words"]
    lengths = np.count_nonzero(words, axis=1)
    if lengths[0] == len(word_tokens.puzzle.opening):  # the root, which owes all of its opening
        spelled, paid = [tuple(word_tokens.sentence(unpadded(words[0])))], 0
    else:
        last = words[np.arange(len(words)), lengths - 1]
        spelled, paid = word_tokens.words(last.tolist(), (lengths == 1).tolist()), 1
    paths = [
        path[paid:] for path in map(tree.path, branches["node"].tolist(), spelled, strict=True)
    ]
    ends = np.array([path[-1] for path in paths])
    nodes = np.array([node for path in paths for node in path[:-1]], int)
    owed = np.array([token for word in spelled for token in word[paid:]], int)
    scores = yield Question(
        tree, np.append(ends[owners], nodes), np.append(tokens, owed), exact=False
    )
    debtors = np.arange(len(branches)).repeat([len(path) - 1 for path in paths])
    debts = np.bincount(debtors, scores[len(tokens) :], len(branches))
    return branches["neural"] + debts, scores[: len(tokens)], ends


def _grow(
    lattice: Lattice, tree: Tree, word_tokens: WordTokens, branches: Records, rows: int
) -> Steps[Records]:
    """The best ways to add a word: some that finish the sentence and some that don't."""
    puzzle, beam = lattice.puzzle, branches["prefix"]
    lead = NEURAL * (branches["neural"] - beam["ngram"])
    moves = _with_commas(beam, lattice.moves(beam, SHORTLIST * rows, lead), puzzle)
    if not len(moves.word):
        return branches[:0]
    heads, costs = word_tokens.heads(moves.word, first=not length(beam))
    neural, head, nodes = yield from _read(tree, word_tokens, branches, moves.prefix, heads)

    # Until a long word's other tokens are in, the trigram keeps its first from flattering it.
    capped = np.minimum(head - 0.5, moves.ngram - beam["ngram"][moves.prefix])
    likely = neural[moves.prefix] + np.where(costs > 1, capped, head)
    estimate = _blend(likely, moves.ngram) + moves.bonus + moves.lookahead
    spends = np.where(moves.word == COMMA, 0, puzzle.packed.bag[moves.word, NUMBER])
    last = spends == beam["rest"][moves.prefix, NUMBER]
    groups = np.flatnonzero(last), np.flatnonzero(~last)
    chosen = np.concatenate([group[top(estimate[group], 2 * rows)] for group in groups])
    grown, parents = np.empty(len(chosen), BRANCH), moves.prefix[chosen]
    grown["prefix"] = lattice.follow(beam, moves.only(chosen))
    grown["estimate"], grown["cost"] = estimate[chosen], costs[chosen]
    grown["neural"], grown["node"] = neural[parents] + head[chosen], nodes[parents]
    return grown


def _blend(neural: Floats, ngram: Floats) -> Floats:
    return NEURAL * neural + (1 - NEURAL) * ngram


def _with_commas(beam: Records, moves: Moves, puzzle: Puzzle) -> Moves:
    """Add a comma's move for each prefix, with the estimate of its best. `moves` is best first."""
    allowed = -(-len(puzzle.steering.phrase.letters) // COMMA_SPACING)
    prefixes, best = np.unique(moves.prefix, return_index=True)
    words = beam["words"][prefixes]
    last = words[:, length(beam) - 1]  # EDGE if there is no word yet
    fits = (last > 0) & ((words == COMMA).sum(axis=1) < allowed)
    prefixes, estimate = prefixes[fits], moves.estimate[best[fits]]
    ngram, bonus = beam["ngram"][prefixes], beam["bonus"][prefixes]
    lookahead = estimate - ngram - bonus + COMMA_DELAY
    commas = prefixes, np.full(len(prefixes), COMMA), ngram + COMMA_NGRAM, bonus, lookahead
    return Moves._make(map(np.append, moves, commas, strict=True))
