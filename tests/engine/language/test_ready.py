"""The languages that work out of the box. Two stand for all ten, as each takes seconds to make."""

import numpy as np
import pytest

from anagram_engine import usernames
from anagram_engine.errors import Refusal
from anagram_engine.kernels import ngrams
from anagram_engine.language import catalog, grammar
from anagram_engine.language.languages import Languages
from anagram_engine.letters import compare
from anagram_engine.query import NameQuery, SolveQuery
from tests.helpers import find


@pytest.mark.parametrize("name", ["German", "deutsch", " DE ", "de-AT", "de_CH"])
def test_a_language_goes_by_many_names(tmp_path, name):
    german = Languages(tmp_path)[name]
    assert german.code == "de"
    assert not compare("Bär", "bar", german.alphabet).are_anagrams
    assert not list(tmp_path.iterdir())  # comparing needs no words


def test_an_unknown_variety_is_not_taken_for_its_language(tmp_path):
    with pytest.raises(Refusal, match="not installed"):
        Languages(tmp_path)["de-goethe"]


def test_german(engine):
    assert "Lange Reklame" in find(engine, "Angela Merkel", language="de")
    assert find(engine, "Lager", language="de", names=False)[0] == "Regal"
    assert "Neger" not in find(engine, "Regen", language="de", count=50)
    assert "Regal" in [a.text for a in engine.solve(SolveQuery("lager", language="de")).answers]
    assert any(answer.startswith("Die ") for answer in find(engine, "Dieta Zek", language="de"))
    assert "Leiche" in [a.text for a in engine.solve(SolveQuery("Eichel", language="de")).answers]
    german = engine.languages["de"]
    assert not {"Negerkuss", "wichse"} & set(german.word_list.words)
    assert {"Straße", "müssen", "Kaninchen"} <= set(german.lexicon.words)
    assert not {"g", "usw", "the", "kaninchen"} & set(german.lexicon.words)
    for name in usernames.generate(NameQuery("schöne Grüße", language="de"), german):
        assert compare(name.text, "schöne Grüße", german.alphabet).are_anagrams


def test_french_keeps_its_accents_and_its_grammar_ranks(engine):
    assert find(engine, "Marie", language="fr")[0] == "Aimer"
    lexicon = engine.languages["fr"].lexicon
    assert "éléphant" in lexicon.words

    def chance(phrase):
        return ngrams.log_probability(
            lexicon.ngrams, [*map(lexicon.words.index, phrase.split()), 0]
        )

    assert chance("la vache noire") > chance("le vache noire") + 2
    assert chance("la vache noire") > chance("noire vache la") + 2
    row, la = np.empty_like(lexicon.ngrams.unigram), lexicon.words.index("la")
    ngrams.next_words(lexicon.ngrams, ngrams.EDGE, la, row)
    assert row[:300] == pytest.approx(
        [ngrams.bigram(lexicon.ngrams, la, w) for w in range(300)], abs=1e-3
    )


@pytest.mark.parametrize("code", catalog.READY)
def test_every_ready_language_has_its_data(tmp_path, code):
    language = Languages(tmp_path)[code]
    assert len(language.blocklist.words - Languages()["en"].blocklist.words) > 250
    assert (
        len(set(language.blocklist.rules.terms) - set(Languages()["en"].blocklist.rules.terms))
        > 100
    )
    assert len(grammar.kinds(code)) > 1500
    assert len(grammar.phrases(code)) > 500


@pytest.mark.parametrize(
    ("text", "locale", "code"),
    [
        ("Müller", "en-US", "de"),
        ("Müller", "tr", "tr"),
        ("niño", "de", "es"),
        ("Smith", "pt-BR", "pt"),
        ("Smith", "en-GB", None),
    ],
)
def test_letters_and_locale_point_to_a_language(text, locale, code):
    assert catalog.suggested(text, locale) == code
