"""A second opinion on the best finalists, from a stronger model and with exact probabilities."""

import numpy as np

from anagram_engine.sentences import MARKS, Finalists, unpadded
from anagram_engine.speller import Speller
from anagram_engine.tokens import Next, Steps, Tree

WEIGHT = 0.5  # the second model's share of a sentence's fluency
ORDERS = 2  # of one set of words: the first model often prefers the wrong one


def rescore(finalists: Finalists, tree: Tree, rows: int) -> Steps[Finalists]:
    """Rescore from the top until about `rows` tokens are spent. The others rank below those."""
    speller, queue = Speller(finalists.puzzle, tree.model), finalists.best(ORDERS)
    done = 0
    while done < len(queue) and len(tree) < rows:
        nodes, tokens, ends, enough = [], [], [], min(len(tree) + tree.model.batch, rows)
        for words in queue["words"][done:]:
            path = tree.path(tree.root, spelled := speller.sentence(unpadded(words)))
            nodes += path[:-1] + path[-1:] * len(MARKS)
            tokens += spelled + speller.marks
            ends.append(len(tokens))
            if len(tree) >= enough:
                break
        scores = yield Next(tree, np.array(nodes), np.array(tokens))
        marks = scores[np.add.outer(ends, np.arange(-len(MARKS), 0))]
        second = np.add.reduceat(scores, [0, *ends[:-1]]) - marks.sum(axis=1) + marks.max(axis=1)
        batch, done = queue[done : done + len(ends)], done + len(ends)
        batch["fluency"] += WEIGHT * (second - batch["fluency"])
        batch["mark"] = marks.argmax(axis=1)
    rescored, others = (Finalists(finalists.puzzle, part) for part in np.split(queue, [done]))
    return rescored.above(others)
