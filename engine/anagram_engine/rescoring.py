"""A second opinion on the best finalists, from a stronger model and with exact probabilities."""

import numpy as np

from anagram_engine.neural import Speller
from anagram_engine.sentences import MARKS, Finalists, Sentence
from anagram_engine.tokens import Next, Steps, Tree

WEIGHT = 0.5  # the second model's share of a sentence's fluency
ORDERS = 2  # of one set of words: the first model often prefers the wrong one


def rescore(finalists: Finalists, tree: Tree, rows: int) -> Steps[Finalists]:
    """Rescore from the top until about `rows` tokens are spent. The others rank below those."""
    speller, queue = Speller(finalists.puzzle, tree.model), finalists.best(ORDERS)
    done: list[Sentence] = []
    while queue and len(tree) < rows:
        batch: list[tuple[Sentence, int]] = []
        nodes, tokens, enough = [], [], min(len(tree) + tree.model.batch, rows)
        while queue and len(tree) < enough:
            spelled = speller.sentence((sentence := queue.pop(0)).words)
            path = tree.path(tree.root, spelled)
            nodes += path[:-1] + path[-1:] * len(MARKS)
            tokens += spelled + speller.marks
            batch.append((sentence, len(tokens)))
        scores, start = (yield Next(tree, np.array(nodes), np.array(tokens))), 0
        for sentence, end in batch:
            words, marks = np.split(scores[start:end], [-len(MARKS)])
            fluency = (1 - WEIGHT) * sentence.fluency + WEIGHT * float(words.sum() + marks.max())
            done.append(sentence._replace(fluency=fluency, mark=MARKS[marks.argmax()]))
            start = end
    return Finalists(finalists.puzzle, done).above(Finalists(finalists.puzzle, queue))
