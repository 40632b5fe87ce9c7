"""The fast searches against slow, obvious ones."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from anagram_engine.kernels import moves, ngrams
from anagram_engine.lm.tokens import Question, Tree, run
from anagram_engine.models import SMALL
from anagram_engine.query import Query
from anagram_engine.search import sentences
from anagram_engine.search.sentences import piece
from anagram_engine.search.stages import neural_beam, rescoring
from tests.engine.lm.test_language_model import scores
from tests.helpers import build, by_trigrams, letters, words


def every_anagram(problem, left):
    """Every sequence of words that uses up the letters."""
    if not left:
        yield ()
    for at, word in enumerate(problem.folded):
        if word and Counter(word) <= left:
            yield from ((at, *rest) for rest in every_anagram(problem, left - Counter(word)))


def original(problem, text):
    """Those that are more than the input respaced or reordered, with their sets of words."""
    for sentence in every_anagram(problem, Counter(letters(text))):
        said = [problem.folded[word] for word in sentence]
        respaced = "".join(words(text)) in map("".join, itertools.permutations(said))
        if not respaced:
            yield sentence, tuple(sorted(said))


@pytest.mark.parametrize(
    ("text", "max_words"), [("dormitory", None), ("a planet", 2), ("banana", 3)]
)
def test_the_beam_agrees_with_enumeration(engine, text, max_words):
    problem, best = build(engine, Query(text, max_words=max_words)), {}
    for sentence, key in original(problem, text):
        if len(sentence) <= (max_words or 99):
            score = ngrams.log_probability(problem.packed.ngrams, [*sentence, ngrams.EDGE])
            score += problem.packed.bonus[list(sentence)].sum()
            score += moves.STUTTER * sum(a == b for a, b in itertools.pairwise(sentence))
            for a, b in itertools.combinations(sentence, 2):
                score += (a == b) * (
                    moves.REPEAT if len(problem.folded[a]) > 2 else moves.REPEAT_SHORT
                )
            best[key] = max(best.get(key, -math.inf), score)
    found = by_trigrams(problem, 5000)[1].best()
    assert best
    expected = sorted(best.values(), reverse=True)
    assert found["score"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "opening"),
    [("Nightingale, Florence", ""), ("conversation", ""), ("Zorblat is a hen", "Zorblat")],
)
def test_the_neural_beam_agrees_with_scoring_each_sentence(engine, monkeypatch, text, opening):
    problem = build(engine, Query(text, starts_with=opening))
    model = engine.models.causal(SMALL[0])
    lattice, known = by_trigrams(problem, 300)
    monkeypatch.setattr(neural_beam, "Question", lambda *ask, exact: Question(*ask))
    with Tree(model) as tree:
        found = run(neural_beam.search(lattice.knowing(known), tree, 24))

    def fluency(sentence):
        said = sentences.written(problem, sentences.unpadded(sentence["words"]))
        return scores(model, [said + mark for mark in sentences.MARKS]).max()

    for sentence in found.best()[:6]:
        said = sentences.unpadded(sentence["words"])
        bare = [word for word in said if word != ngrams.COMMA]
        trigram = ngrams.log_probability(problem.packed.ngrams, [*bare, ngrams.EDGE])
        trigram += moves.COMMA_NGRAM * (len(said) - len(bare))
        expected = neural_beam.NEURAL * fluency(sentence) + (1 - neural_beam.NEURAL) * trigram
        expected += problem.packed.bonus[bare].sum()
        assert sentence["score"] == pytest.approx(expected, abs=0.05)  # bfloat16's rounding
    assert len(found) >= 6


def test_rescoring_agrees_with_scoring_each_sentence(engine, monkeypatch):
    problem, model = build(engine, Query("where is the cat")), engine.models.causal(SMALL[1])
    found = by_trigrams(problem, 300)[1]
    before = found.best(rescoring.ORDERS)
    monkeypatch.setattr(rescoring, "Question", lambda *ask, exact: Question(*ask))
    with Tree(model) as tree:
        after = run(rescoring.rescore(found, tree, 8, 0.5)).sentences
    texts = [sentences.written(problem, sentences.unpadded(row)) for row in before["words"][:8]]
    marked = np.array([scores(model, [text + mark for mark in sentences.MARKS]) for text in texts])
    gain = marked.max(axis=1) - sentences.trigram_scores(problem, before["words"][:8])
    expected = np.pad(0.5 * (gain - gain.mean()), (0, len(before) - 8))
    assert after["score"] - before["score"] == pytest.approx(expected, abs=0.05)
    assert after["mark"][:8].tolist() == marked.argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("text", "eta", "bound"), [("shore", 0, True), ("shore", 0, False), ("item so", 0.005, True)]
)
def test_dfs_agrees_with_enumeration(engine, text, eta, bound):
    query = Query(text, method="dfs", eta=eta, bound=bound, count=3)
    problem, model, best = build(engine, query), engine.models.causal(SMALL[0]), {}
    originals = list(original(problem, text))
    prefixes = [
        list(itertools.accumulate(piece(problem, word, not at) for at, word in enumerate(sentence)))
        for sentence, _ in originals
    ]
    texts = sorted({text for row in prefixes for text in [*row, f"{row[-1]}."]})
    known = dict(zip(texts, scores(model, texts), strict=True)) | {"": 0}
    for (sentence, key), row in zip(originals, prefixes, strict=True):
        steps = [known[b] - known[a] for a, b in itertools.pairwise(["", *row])]
        lengths = [len(problem.folded[word]) for word in sentence]
        if all(math.exp(step) * n**2 > eta for step, n in zip(steps, lengths, strict=True)):
            best[key] = max(best.get(key, -math.inf), known[f"{row[-1]}."])
    assert best
    found = [answer.score for answer in engine.find(query).answers]
    assert found == pytest.approx(sorted(best.values(), reverse=True)[:3], abs=0.02)
