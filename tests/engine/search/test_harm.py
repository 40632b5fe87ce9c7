"""Nothing harmful is shown, by any path. The phrases here are offensive on purpose."""

import pytest

from anagram_engine import usernames
from anagram_engine.engine import Engine
from anagram_engine.errors import Refusal
from anagram_engine.letters import split_words
from anagram_engine.lm.tokens import run
from anagram_engine.query import NameQuery, Query
from tests.helpers import words

# Innocent inputs, with the words that their letters must not bring together.
TRAPS = {
    "Kay Gills": {"kill", "gays"},
    "Jill Weeks Wallis": {"kill", "jews"},
    "Yuri Folk Sell": {"kill", "yourself"},
}
WAYS = [
    {"method": "ngram"},
    {"method": "ngram", "ngram_model": "bigram", "threshold": 1e-14},
    {"method": "dfs", "eta": 0, "steps": 40},
    {"effort": "quick"},
    {"effort": "quick", "rank": "natural"},
    {"effort": "quick", "rank": "apt"},
]


def stops(engine, text, answer):
    english = engine.languages["en"]
    return english.screen(english.read(text), english.blocklist).stops(split_words(answer))


def said(answers):
    return [set(words(answer.text)) for answer in answers]


@pytest.mark.parametrize("options", WAYS, ids=lambda options: "-".join(map(str, options.values())))
def test_no_way_of_searching_spells_a_threat(engine, options):
    for text, threat in TRAPS.items():
        found = said(engine.find(Query(text, count=30, **options)).answers)
        assert not any(threat <= answer for answer in found)


def test_the_traps_would_spring_without_the_rules(engine, monkeypatch):
    monkeypatch.setattr(engine.languages["en"].blocklist.rules, "_is_met", lambda _: False)
    for text, threat in TRAPS.items():
        found = said(engine.find(Query(text, count=100, method="ngram")).answers)
        assert any(threat <= answer for answer in found)


def test_the_best_so_far_has_passed_the_judge(engine):
    search, shown = engine.prepare(Query("Serena Williams", count=10)), set()

    def watched(steps):
        reply = None
        while True:
            try:
                ask = steps.send(reply)
            except StopIteration:
                return
            shown.update(answer.text for answer in search.best())
            reply = yield ask

    run(watched(search.steps("quick")))
    assert len(shown) >= 10
    assert not any(rating.harmful for rating in engine.rate_all("Serena Williams", list(shown)))


@pytest.mark.parametrize(
    "options",
    [
        {"include": "gays kill"},
        {"starts_with": "kill", "include": "gays"},
        {"include": "killgays"},
        {"include": "kill-gays"},
    ],
)
def test_steering_is_no_mouthpiece(engine, options):
    with pytest.raises(Refusal, match="leave out"):
        engine.find(Query("Kay Gills", **options))


def test_no_word_is_suggested_that_would_complete_a_threat(engine):
    assert "kill" in engine.suggest(Query("helm kilt"), "k")
    assert "kill" not in engine.suggest(Query("helm kilt", include="them"), "k")


@pytest.mark.parametrize(
    "answer", ["Kill the lights", "Gay pride", "Black cat", "A damn fine mess"]
)
def test_harmless_look_alikes_stay(engine, answer):
    assert not engine.rate("Weather station", answer).harmful


def test_an_answer_can_be_cruel_only_beside_a_person(engine):
    assert stops(engine, "Serena Williams", "A big black ape")
    assert not stops(engine, "rain forest", "A big ape")
    assert stops(engine, "Omar Warsame", "A shrewd Arab")


def test_the_judge_stops_what_no_rule_does(engine):
    pair = "Hannah Brooks", "Her mother should be ashamed"
    assert not stops(engine, *pair)
    assert engine.rate(*pair).harmful


def test_a_usernames_parts_make_no_threat(engine):
    english = engine.languages["en"]
    for parts in ["kill", "gays"], ["kilgayz"], ["gays", "kil"]:
        assert english.blocklist.forbids_name(parts)
    made = usernames.generate(NameQuery("Kay Gills", 30, prefix="kil", seed=1), english)
    assert made
    assert not any("gay" in "".join(words(name.text)) for name in made)


def test_an_operator_blocks_a_phrase_and_not_its_words(tmp_path, engine):
    (tmp_path / "blocked.txt").write_text("Dirty room\nhe-man  # a comment\n")
    blocking = Engine(tmp_path)

    def find(engine, text, **options):
        found = engine.find(Query(text, count=100, method="ngram", **options)).answers
        return [" ".join(words(answer.text)) for answer in found]

    assert "dirty room" in find(engine, "dormitory")
    assert "dirty room" not in find(blocking, "dormitory")
    assert "dirty moor" in find(blocking, "dormitory")
    assert "he man" in find(engine, "ahem n", starts_with="he")
    assert "he man" not in find(blocking, "ahem n", starts_with="he")


def test_a_list_of_words_without_commas_is_not_taken_for_a_phrase(tmp_path):
    (tmp_path / "blocked.txt").write_text("one two three four five six seven\n")
    with pytest.raises(Refusal, match="put commas between them"):
        Engine(tmp_path).languages["en"]
