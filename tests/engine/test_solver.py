"""The solver against brute force, and its notation as people type it."""

import itertools
import random
import re
from collections import Counter

import pytest

from anagram_engine import solver
from anagram_engine.errors import Refusal
from anagram_engine.language.word_list import WordList
from anagram_engine.query import Query, SolveQuery
from tests.helpers import letters


def solve(engine, text, **options):
    return [
        answer.text
        for answer in engine.solve(SolveQuery(text, **{"count": 1000} | options)).answers
    ]


def brute_force(words, text, patterns):
    have, blanks = Counter(text.replace("?", "")), text.count("?")

    def fits(*said):
        return (Counter("".join(said)) - have).total() <= blanks

    slots = [
        [w for w in words if re.fullmatch(p.replace("?", "."), w) and fits(w)] for p in patterns
    ]
    return {
        frozenset(Counter(zip(patterns, row, strict=True)).items())
        for row in itertools.product(*slots)
        if fits(*row)
    }


def test_it_agrees_with_brute_force(engine, monkeypatch):
    english, chance, answered = engine.languages["en"], random.Random(5), 0
    words = [w for w in english.word_list.words[:2500] if w.islower() and len(w) < 6]
    monkeypatch.setitem(
        vars(english), "word_list", WordList(english.alphabet, "\n".join(words), 0, 0)
    )
    monkeypatch.setattr(solver.Screen, "stops", lambda *_: False)
    words = [word for word in words if word not in english.blocklist.words]
    for _ in range(30):
        hidden = chance.sample(words, chance.randint(1, 3))
        text, blanks = "".join(hidden), chance.randint(0, 3 - len(hidden) // 2 * (len(hidden) - 1))
        blanks = min(blanks, len(text) - 1)
        text = text[blanks:] + "?" * blanks
        patterns = ["".join(chance.choice([c, "?", "?", "?"]) for c in word) for word in hidden]
        found = solve(engine, text, pattern=" ".join(patterns))
        expected = brute_force(words, text, patterns)
        rows = [frozenset(Counter(zip(patterns, f.split(), strict=True)).items()) for f in found]
        assert (len(rows), set(rows)) == (len(expected), expected), (text, patterns)
        answered += len(found)
    assert answered > 100


def test_the_manuals_examples(engine):
    assert {"alerting", "altering", "integral", "relating"} <= set(solve(engine, "triangle"))
    assert solve(engine, "triangle", pattern="r???????") == ["relating"]
    assert solve(engine, "triangle", pattern="R_…._?") == ["relating"]
    blanks = {a.text: a.blanks for a in engine.solve(SolveQuery("retain?", count=99)).answers}
    assert (blanks["certain"], blanks["painter"], blanks["ratines"]) == ("c", "p", "s")
    assert next(iter(blanks)) == "certain"
    for typed, options in ("dormitory", {"lengths": "5,4"}), ("Dormitory (5-4)", {}):
        assert solve(engine, typed, **options)[0] == "dirty room"
    partial = solve(engine, "qzjeatr", partial=True)
    assert {"rate", "jar", "za"} <= set(partial)
    assert list(map(len, partial)) == sorted(map(len, partial), reverse=True)
    assert solve(engine, "iq") == ["qi"]
    assert "qi" not in engine.languages["en"].lexicon.words


def test_pages_add_up_to_the_total(engine):
    english, query = engine.languages["en"], SolveQuery("stone?", count=20)
    pages = [solver.solve(query, english, start) for start in range(0, 100, 20)]
    everything = solve(engine, "stone?")
    assert [answer.text for page in pages for answer in page.answers] == everything
    assert pages[-1].total == len(everything) > 40


def test_names_and_offensive_answers_are_left_out(engine):
    assert "Germany" not in solve(engine, "nagymer")
    assert solve(engine, "nagymer", names=True) == ["Germany"]
    assert solve(engine, "ginger") == ["ginger"]
    assert not {"kill gays", "gays kill"} & set(solve(engine, "Kay Gills (4,4)"))


def test_it_works_in_a_trained_language(engine):
    assert set(solve(engine, "к?т", language="ru")) == {"кот", "кто", "ток"}
    assert solve(engine, "feka", language="sv") == ["kafé"]


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        ("ab????", {}, "limit is 3"),
        ("stone", {"pattern": "s???"}, "4 letters, but you gave 5"),
        ("stone (2,3)", {"lengths": "3,2"}, "twice"),
        ("stone", {"lengths": "five"}, "numbers with commas"),
        ("stone", {"pattern": "s*"}, "A pattern holds"),
        ("stone 5", {}, "no digits"),
        ("stone", {"lengths": "2,3", "partial": True}, "single words"),
        ("the rain in spain stays on the line", {"lengths": "4,4,5,5,5,5"}, "too many"),
    ],
)
def test_refusals_name_their_cause(engine, text, options, why):
    with pytest.raises(Refusal, match=why):
        solve(engine, text, **options)


def test_find_points_to_solve_and_only_for_its_notation(engine):
    for text, options in [
        ("retain?", {"max_words": 1}),
        ("re?ain", {}),
        ("triangle", {"starts_with": "r???????"}),
        ("teamwork (4,4)", {}),
    ]:
        with pytest.raises(Refusal, match="`solve`"):
            engine.prepare(Query(text, **options))
    for text in "who are you?", "really?", "velvet_badger", "Dune (2021)", "Room (7)":
        assert engine.prepare(Query(text)).steering.free
    assert "no one-word anagram" in engine.prepare(Query("zebras", max_words=1)).no_answer


@pytest.mark.parametrize("name", ["Tom", "Sam", "Chris", "James", "Kevin", "Annika Lindqvist"])
def test_a_name_with_no_anagram_gets_near_ones(engine, name):
    found = engine.near(Query(name))
    assert found
    for near in found:
        assert len(near.added + near.removed) == 1
        assert letters(name + near.added) == letters(near.text + near.removed)
    assert engine.near(Query(name), exact=3) == engine.near(Query(name, exclude="the")) == []
