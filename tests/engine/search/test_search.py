"""The promises made of every answer."""

import random

import pytest

from anagram_engine.errors import Refusal
from anagram_engine.query import Query
from tests.helpers import build, find, letters, shared, words

SIXTY = "The quick brown fox jumps over the lazy dog and runs far away to the hills"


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
