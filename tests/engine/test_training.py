import textwrap

import numpy as np
import pytest

from anagram_engine import archive, ngrams, training, usernames
from anagram_engine.engine import Engine
from anagram_engine.errors import Refusal, Unavailable
from anagram_engine.languages import Languages
from anagram_engine.query import NameQuery, Query
from tests.engine.test_search import find
from tests.helpers import SWEDISH, shared

BOOK = SWEDISH + 'Han sa "d\'Artagnan".\n'
HEADER = "The Project Gutenberg eBook\n\n*** START OF THE PROJECT GUTENBERG EBOOK\nA TITLE ***\n"
FOOTER = "\n*** END OF THE PROJECT GUTENBERG EBOOK A TITLE ***\nLicence terms follow."


def train(folder, data, code="sv", **options):
    (folder / "book.txt").write_bytes(data)
    training.train(code, [folder / "book.txt"], folder, **options)
    return Languages(folder)[code]


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (BOOK.replace("\n", "\r\n").encode("utf-8-sig"), "utf-8"),
        (textwrap.fill(BOOK, 14).encode(), "utf-8"),
        (BOOK.replace("'", "’").replace('"', "”").encode("cp1252"), "cp1252"),
        (BOOK.replace("å", "a\u030a").replace("vit", "_vit_").encode(), "utf-8"),
        ((HEADER + BOOK + FOOTER).encode("utf-16"), "utf-16"),
    ],
    ids=["windows", "wrapped", "curly", "decomposed", "gutenberg"],
)
def test_books_as_they_come_train_the_same(tmp_path, data, encoding):
    assert (
        train(tmp_path, data, encoding=encoding).version == train(tmp_path, BOOK.encode()).version
    )


@pytest.mark.parametrize(
    ("data", "options", "why"),
    [
        (b"ok\n" + BOOK.encode("latin-1"), {}, "line 2.*--encoding"),
        ("plain".encode("utf-16-le"), {}, "UTF-16"),
        (b"text", {"encoding": "klingon"}, "not an encoding"),
        (b"123", {}, "no words"),
        (b"text", {"code": "../sv"}, "language code"),
    ],
)
def test_refusals_name_the_cause(tmp_path, data, options, why):
    with pytest.raises(Refusal, match=why):
        train(tmp_path, data, **options)


def test_smoothed_probabilities_sum_to_one(engine):
    lexicon = engine.languages["sv"].lexicon
    row, (ser, ut) = np.empty_like(lexicon.ngrams.unigram), map(lexicon.words.index, ["ser", "ut"])
    for context in (-1, ngrams.EDGE), (ser, ut), (ut, ser), (ngrams.EDGE, ser):
        ngrams.next_words(lexicon.ngrams, *context, row)
        assert np.exp(row).sum() == pytest.approx(1, abs=0.01)


def test_unsmoothed_models_take_only_what_was_seen(engine):
    def answers(model, **more):
        query = Query("universitet", language="sv", method="ngram", ngram_model=model, **more)
        return {answer.text: answer.score for answer in engine.find(query).answers}

    # In 41 words "ser" comes 5 times; once before "ut", and "ser ut i en vit" goes on in one way.
    assert answers("trigram")["Ser ut i en vit"] == pytest.approx(np.log(1 / 5), abs=3.5)
    assert set(answers("trigram")) == {"Ser ut i en vit", "Ser vi inte ut"}
    assert answers("bigram", threshold=0.5) == {}


def test_each_language_has_its_own_letters(engine):
    assert find(engine, "öp pet", language="sv", method="ngram") == []
    assert find(engine, "töpep", language="sv", method="ngram") == ["Öppet"]
    assert find(engine, "topep", language="sv", method="ngram") == []
    assert find(engine, "feka", language="sv") == ["Kafé"]  # by the model attached to it
    assert set(find(engine, "ТОК", language="ru")) == {"Кот", "Кто"}
    (name, *_) = usernames.generate(NameQuery("мой сон", language="ru"), engine.languages["ru"])
    assert sorted(name.text) == sorted("мойсон")
    with pytest.raises(Refusal, match="no neural model"):
        find(engine, "ток", language="ru", method="neural")


def test_an_operator_adds_and_blocks_words(tmp_path, engine):
    (tmp_path / "en.words.txt").write_bytes("\ufeffSlinet, # ours\r\n".encode())
    (tmp_path / "blocked.txt").write_text("SILENT\n")
    custom = Engine(tmp_path)
    answers = find(custom, "listen", method="ngram", count=20)
    assert "Slinet" in answers
    assert "Silent" not in answers
    assert custom.languages["en"].version != engine.languages["en"].version


def test_the_filter_is_on_in_trained_languages(tmp_path):
    train(tmp_path, b"En neger. En regen. En fuck.")
    assert find(Engine(tmp_path), "gener", language="sv") == ["Regen"]
    assert find(Engine(tmp_path), "cufk", language="sv") == []


def test_a_file_of_another_format_says_how_to_mend_it(tmp_path, monkeypatch):
    train(tmp_path, BOOK.encode())
    monkeypatch.setattr(archive, "FORMAT", 2)
    with pytest.raises(Unavailable, match="anagram train --language sv"):
        Languages(tmp_path)["sv"]


def test_the_papers_swedish_example(tmp_path):
    training.train("sv", [shared("corpora/sv_lagerlof.txt")], tmp_path)
    options = {"language": "sv", "method": "ngram", "count": 100}
    assert "Ser ut i en vit" in find(
        Engine(tmp_path), "universitet", ngram_model="bigram", **options
    )
