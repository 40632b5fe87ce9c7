"""A last look at the leaders by a whole language model, which also gives each its closing mark."""

import numpy as np

from anagram_engine.lm.tokens import Question, Steps, Tree
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.sentences import MARKS, trigram_scores, unpadded
from anagram_engine.search.stages.word_tokens import WordTokens

ORDERS = 2  # of one set of words


def rescore(finalists: Finalists, tree: Tree, count: int, weight: float) -> Steps[Finalists]:
    """Put the model's log probability in the place of the trigram's, which had this weight."""
    puzzle, ranked = finalists.puzzle, finalists.best(ORDERS)
    if not len(leaders := ranked[:count]):
        return finalists
    word_tokens, nodes, tokens, ends = WordTokens(puzzle, tree.model), [], [], []
    for words in leaders["words"]:
        path = tree.path(tree.root, spelled := word_tokens.sentence(unpadded(words)))
        nodes += path[:-1] + path[-1:] * len(MARKS)
        tokens += spelled + word_tokens.marks
        ends.append(len(tokens))
    scores = yield Question(tree, np.array(nodes), np.array(tokens), exact=False)
    marks = scores[np.add.outer(ends, np.arange(-len(MARKS), 0))]
    likelihood = np.add.reduceat(scores, [0, *ends[:-1]]) - marks.sum(axis=1) + marks.max(axis=1)
    gain = likelihood - trigram_scores(puzzle, leaders["words"])
    leaders["score"] += weight * (gain - gain.mean())  # the others are taken to be average
    leaders["mark"] = marks.argmax(axis=1)
    return Finalists(puzzle, ranked)
