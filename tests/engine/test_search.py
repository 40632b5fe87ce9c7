"""The fast searches against slow, obvious ones, and the promises made of every answer."""

import functools
import itertools
import math
import operator
import random
from collections import Counter

import numpy as np
import pytest

from anagram_engine import (
    beam,
    completions,
    endings,
    neural,
    ngrams,
    puzzle,
    rescoring,
    sentences,
    steering,
)
from anagram_engine.errors import Refusal
from anagram_engine.models import SMALL
from anagram_engine.query import Query
from anagram_engine.sentences import piece
from anagram_engine.tokens import Next, Tree, run
from tests.engine.test_model import scores
from tests.helpers import letters, shared, words

SIXTY = "The quick brown fox jumps over the lazy dog and runs far away to the hills"


def find(engine, text, **options):
    return [answer.text for answer in engine.find(Query(text, **options)).answers]


def build(engine, query):
    language = engine.languages[query.language]
    return puzzle.build(query, steering.read(query, language), language)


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
            score = ngrams.log_probability(problem.board.ngrams, [*sentence, ngrams.EDGE])
            score += problem.board.bonus[list(sentence)].sum()
            score += beam.STUTTER * sum(a == b for a, b in itertools.pairwise(sentence))
            for a, b in itertools.combinations(sentence, 2):
                score += (a == b) * (
                    beam.REPEAT if len(problem.folded[a]) > 2 else beam.REPEAT_SHORT
                )
            best[key] = max(best.get(key, -math.inf), score)
    found = beam.by_ngrams(beam.Lattice(problem, endings.find(problem.board, 5000)), 5000).best()
    assert best
    expected = sorted(best.values(), reverse=True)
    assert found["score"] == pytest.approx(expected, abs=1e-3)


def test_the_table_of_completions_agrees_with_recursion(engine):
    board = build(engine, Query("jumpy chowder")).board
    spent = list(zip(board.counts.tolist(), board.ngrams.unigram + board.bonus, strict=True))[1:]

    @functools.cache
    def complete(bag):
        ways = [
            (gain + after[0], 1 + after[1])
            for word, gain in spent
            if all(map(operator.le, word, bag))
            and (after := complete(tuple(map(operator.sub, bag, word))))[0] > -math.inf
        ]
        if not ways:
            return (-math.inf, 100) if any(bag) else (0, 0)
        return max(best for best, _ in ways), min(fewest for _, fewest in ways)

    bags = itertools.product(*(range(count + 1) for count in board.packing.counts[::-1]))
    best, fewest = zip(*(complete(bag[::-1]) for bag in bags), strict=True)
    table = completions.tabulate(board)
    assert table.best == pytest.approx(best, abs=1e-3)
    assert table.fewest.tolist() == list(fewest)


@pytest.mark.parametrize(
    ("text", "opening"),
    [("Nightingale, Florence", ""), ("conversation", ""), ("Zorblat is a hen", "Zorblat")],
)
def test_the_neural_beam_agrees_with_scoring_each_sentence(engine, monkeypatch, text, opening):
    problem = build(engine, Query(text, starts_with=opening))
    model = engine.models.causal(SMALL[0])
    lattice = beam.Lattice(problem, endings.find(problem.board, 300))
    monkeypatch.setattr(neural, "Next", lambda *ask, exact: Next(*ask))
    with Tree(model) as tree:
        found = run(neural.search(lattice.knowing(beam.by_ngrams(lattice, 300)), tree, 24))

    def fluency(sentence):
        said = sentences.written(problem, sentences.unpadded(sentence["words"]))
        return scores(model, [said + mark for mark in sentences.MARKS]).max()

    for sentence in found.best()[:6]:
        said = sentences.unpadded(sentence["words"])
        bare = [word for word in said if word != sentences.COMMA]
        trigram = ngrams.log_probability(problem.board.ngrams, [*bare, ngrams.EDGE])
        trigram += beam.COMMA_NGRAM * (len(said) - len(bare))
        expected = neural.NEURAL * fluency(sentence) + (1 - neural.NEURAL) * trigram
        expected += problem.board.bonus[bare].sum()
        assert sentence["score"] == pytest.approx(expected, abs=0.02)
    assert len(found) >= 6


def test_rescoring_agrees_with_scoring_each_sentence(engine, monkeypatch):
    problem, model = build(engine, Query("where is the cat")), engine.models.causal(SMALL[1])
    found = beam.by_ngrams(beam.Lattice(problem, endings.find(problem.board, 300)), 300)
    before = found.best(rescoring.ORDERS)
    monkeypatch.setattr(rescoring, "Next", lambda *ask, exact: Next(*ask))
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


def test_dfs_stops_at_its_step_limit(engine):
    assert find(engine, "shore", method="dfs", eta=0, steps=1) == []


def test_random_steering_is_obeyed_exactly(engine):
    chance, lexicon = random.Random(4), engine.languages["en"].lexicon
    common = [
        w for w, f in zip(lexicon.words, lexicon.frequency, strict=True) if f > -9 and w.isalpha()
    ]
    for _ in range(40):
        # These words are one answer, so there must be some.
        chosen = chance.sample([w for w in common if w.islower()], chance.randint(3, 4))
        text = "".join(chance.sample(joined := "".join(chosen), len(joined)))
        offered = {
            "include": chosen[0],
            "starts_with": chosen[1],
            "exclude": " ".join({"the", "a", "to", "is"} - set(chosen)),
            "max_words": len(chosen),
            "min_length": min(map(len, chosen)),
            "names": False,
        }
        options = dict(chance.sample(list(offered.items()), chance.randint(0, 4)))
        answers = find(engine, text, method="ngram", effort="quick", count=10, **options)
        assert answers, (chosen, options)
        assert len({tuple(sorted(words(answer))) for answer in answers}) == len(answers)
        for answer in answers:
            said = words(answer)
            assert letters(answer) == letters(text)
            assert options.get("include", said[0]) in said
            assert options.get("starts_with", said[0]) == said[0]
            assert not set(options.get("exclude", "").split()) & set(said)
            assert len(said) <= options.get("max_words", 60)
            assert min(map(len, said)) >= options.get("min_length", 1)
            assert options.get("names", True) or not any(
                w.istitle() and w != "I" for w in answer.split()[1:]
            )


@pytest.mark.parametrize("method", ["neural", "ngram", "dfs"])
def test_every_method_takes_words_that_the_lexicon_lacks(engine, method):
    options = {"include": "Zorblat", "starts_with": "the", "eta": 1e-4, "steps": 25}
    answers = find(engine, "blot razs the i", method=method, effort="quick", **options)
    assert answers
    for answer in answers:
        assert answer.startswith("The")
        assert "Zorblat" in answer
        assert letters(answer) == letters("blot razs the i")


@pytest.mark.parametrize("method", ["neural", "ngram", "dfs"])
def test_required_words_may_use_every_letter(engine, method):
    assert words(find(engine, "dormitory", method=method, starts_with="dirty room")[0]) == [
        "dirty",
        "room",
    ]
    assert len(find(engine, "dormitory", method=method, include="room, dirty")) == 1


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"include": "dragon"}, "'dragon' needs a g that you don't have"),
        ({"include": "moon"}, "needs another o"),
        ({"include": "man", "exclude": "MAN"}, "both required and excluded"),
        ({"include": "man", "max_words": 1}, "at least 2 words"),
        ({"min_length": 7}, "only 6 letters"),
        ({"method": "ngram", "rank": "apt"}, "only with method neural"),
        ({"effort": "huge"}, "quick, normal, deep"),
    ],
)
def test_an_impossible_request_says_why(engine, options, why):
    with pytest.raises(Refusal, match=why):
        find(engine, "random", **options)


def test_the_input_itself_is_never_an_answer(engine):
    answers = find(engine, "Listen", count=50)
    assert {"Silent", "Enlist"} <= set(answers[:5])
    assert ["listen"] not in map(words, answers)
    assert not {"theirs"} & {
        "".join(words(a)) for a in find(engine, "the IRS", method="ngram", count=99)
    }
    assert ["room", "dirty"] not in map(words, find(engine, "dirty room", method="ngram", count=99))
    assert find(engine, "zzqx") == []


def test_an_answer_is_not_repeated_with_other_spaces_near_the_top(engine):
    answers = find(engine, "Pythagorean theorem", count=2)
    assert "".join(words(answers[0])) != "".join(words(answers[1]))


def test_keeping_an_input_word_is_allowed_but_ranks_lower(engine):
    def score(text):
        answers = engine.find(Query(text, method="ngram", count=100)).answers
        return next(a.score for a in answers if sorted(words(a.text)) == ["one", "plus", "twelve"])

    assert score("eleven plus two") < score("elevenpl ustwo") - 5


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [("ginger", "nigger"), ("programming language", "rape"), ("stripa", "rapist")],
)
def test_offensive_words_are_not_even_candidates(engine, text, unwanted):
    assert unwanted in engine.languages["en"].lexicon.folded
    assert unwanted not in build(engine, Query(text)).folded
    with pytest.raises(Refusal, match="blocked"):
        find(engine, text, include=unwanted)


def test_ordinary_words_stay(engine):
    assert {"gay", "pot", "grape"} <= set(build(engine, Query("a gray poet")).folded)


@pytest.mark.parametrize("text", [SIXTY, "Alternation of the generations"])
def test_long_inputs_get_five_exact_answers(engine, text):
    answers = find(engine, text, effort="quick")
    assert [letters(answer) for answer in answers] == [letters(text)] * 5


@pytest.mark.parametrize(
    "text", ["a" * 60, "zq" * 30, "abcdefghijklmnopqrstuvwxyz" * 2 + "aaeeiioo", "a"]
)
def test_lopsided_inputs_end_without_a_false_answer(engine, text):
    assert all(letters(answer) == letters(text) for answer in find(engine, text, method="ngram"))


def test_apt_favours_answers_about_the_subject(engine):
    def on_topic(rank):
        answers = find(engine, "the solar system", rank=rank, count=20)
        return sum(bool({"star", "stars", "earth", "mars"} & set(words(a))) for a in answers)

    assert on_topic("apt") >= on_topic("natural") + 4


def test_the_key_follows_what_decides_the_answers(engine):
    def key(text="dirty room", **options):
        return engine.prepare(Query(text, **options)).key

    assert key() == key(" ＤＩＲＴＹ-róom! ") == key(method="neural")
    others = [key("dormitory"), key(effort="deep"), key(exclude="dry"), key(language="sv")]
    assert len({key(), *others}) == 5


@pytest.mark.parametrize("text", ["weather station", SIXTY])
def test_every_suggestion_can_be_finished(engine, text):
    suggestions = engine.suggest(Query(text), "s")
    assert len(suggestions) == 25
    assert "station" not in suggestions
    for word in suggestions[:: 1 if len(text) < 20 else 12]:
        assert word.lower().startswith("s")
        assert find(engine, text, include=word, method="ngram", effort="quick")


def test_every_shared_title_is_answered(engine):
    for title in shared("bench/titles.txt").read_text().splitlines()[::4]:
        answers = find(engine, title, method="ngram")
        assert {"".join(letters(answer)) for answer in answers} == {"".join(letters(title))}
