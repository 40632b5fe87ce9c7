"""A last look at the leaders by a whole language model, which also gives each its closing mark."""

import numpy as np

from anagram_engine.finalists import Finalists
from anagram_engine.sentences import MARKS, trigram_scores, unpadded
from anagram_engine.speller import Speller
from anagram_engine.tokens import Next, Steps, Tree

ORDERS = 2  # of one set of words


def rescore(finalists: Finalists, tree: Tree, count: int, weight: float) -> Steps[Finalists]:
    """Put the model's log probability in the place of the trigram's, which had this weight."""
    puzzle, ranked = finalists.puzzle, finalists.best(ORDERS)
    if not len(leaders := ranked[:count]):
        return finalists
    speller, nodes, tokens, ends = Speller(puzzle, tree.model), [], [], []
    for words in leaders["words"]:
        path = tree.path(tree.root, spelled := speller.sentence(unpadded(words)))
        nodes += path[:-1] + path[-1:] * len(MARKS)
        tokens += spelled + speller.marks
        ends.append(len(tokens))
    scores = yield Next(tree, np.array(nodes), np.array(tokens), exact=False)
    marks = scores[np.add.outer(ends, np.arange(-len(MARKS), 0))]
    likelihood = np.add.reduceat(scores, [0, *ends[:-1]]) - marks.sum(axis=1) + marks.max(axis=1)
    gain = likelihood - trigram_scores(puzzle, leaders["words"])
    leaders["score"] += weight * (gain - gain.mean())  # the others are taken to be average
    leaders["mark"] = marks.argmax(axis=1)
    return Finalists(puzzle, ranked)
