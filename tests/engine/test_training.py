import random
import textwrap

import numpy as np
import pytest

from anagram_engine import training, usernames
from anagram_engine.engine import Engine
from anagram_engine.errors import DamagedLanguage, Refusal, Unavailable
from anagram_engine.kernels import ngrams
from anagram_engine.language import archive
from anagram_engine.language.languages import Languages
from anagram_engine.query import NameQuery, Query
from tests.helpers import SWEDISH, find, shared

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

    # The first word takes its Kneser-Ney unigram. "Ser" comes 4 times, once before "ut", and from
    # there the text goes on in only one way.
    lexicon = engine.languages["sv"].lexicon
    expected = lexicon.ngrams.unigram[lexicon.words.index("ser")] + np.log(1 / 4)
    assert answers("trigram")["Ser ut i en vit"] == pytest.approx(expected, abs=0.01)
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


def test_turkish_is_read_and_written_in_its_own_case(tmp_path):
    text = "Bunun için geldi. Işık yandı. Bu ışık kız için. IŞIK ve KIZ. İçin için."
    turkish = train(tmp_path, text.encode(), "tr")
    assert {"ışık", "için"} <= set(turkish.lexicon.words)
    assert not {"işık", "Işık", "kiz"} & set(turkish.lexicon.words)
    assert find(Engine(tmp_path), "NİÇİ", language="tr") == ["İçin"]
    assert find(Engine(tmp_path), "KIŞI", language="tr") == ["Işık"]
    for name in usernames.generate(NameQuery("ilk ılık", style="person", seed=1), turkish):
        assert sorted(turkish.read(name.text).letters) == sorted("ilkılık")


def test_stray_letters_and_abbreviations_are_no_words(tmp_path):
    text = "Die lange Reklame ist da. Es wiegt ein g mehr, Brot usw. A bzw hat er. " * 12
    (file := tmp_path / "book.txt").write_text(text)
    assert training.train("de", [file], tmp_path).has_filter
    words = set(Languages(tmp_path)["de"].lexicon.words)
    assert {"Reklame", "da", "er"} <= words
    assert not {"g", "A", "a", "usw", "bzw"} & words
    assert not training.train("xx", [file], tmp_path).has_filter


def test_hebrew_words_keep_their_final_forms(tmp_path):
    train(tmp_path, "שלום מושל. מושל שלום.".encode(), "he")
    assert find(Engine(tmp_path), "מושל", language="he") == ["שלום"]


def test_a_flipped_byte_is_reported_or_changes_nothing(tmp_path):
    def contents(language):
        arrays = *language.lexicon.ngrams, language.lexicon.frequency, language.letter_model.step
        return language.lexicon.words, [array.tobytes() for array in arrays]

    expected, file = contents(train(tmp_path, BOOK.encode())), tmp_path / "sv.npz"
    whole, chance, reported = file.read_bytes(), random.Random(1), 0
    # Half of them in the zip's directory, which no checksum covers.
    for at in chance.sample(range(len(whole)), 40) + chance.sample(range(-1200, 0), 40):
        damaged = bytearray(whole)
        damaged[at] ^= 0xFF
        file.write_bytes(damaged)
        try:
            assert contents(Languages(tmp_path)["sv"]) == expected
        except DamagedLanguage as error:
            reported += str(file) in str(error)
    assert reported > 40


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    version = train(tmp_path, BOOK.encode()).version

    def fill_up(file, **_):
        file.write_bytes(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez_compressed", fill_up)
    with pytest.raises(OSError, match="No space"):
        train(tmp_path, b"En ny bok.")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["book.txt", "sv.npz"]
    assert Languages(tmp_path)["sv"].version == version


def test_a_hyphenated_word_in_a_list_is_one_word(tmp_path, engine):
    (tmp_path / "en.words.txt").write_text("K-pop\n")
    custom = Engine(tmp_path)
    assert custom.languages["en"].lexicon.words[len(engine.languages["en"].lexicon.words) :] == [
        "K-pop"
    ]
    assert find(custom, "pokp", method="ngram")[0] == "K-pop"
    assert find(engine, "pokp", method="ngram", include="K-pop") == ["K-pop"]
    (tmp_path / "en.words.txt").write_text("mp3\n")
    with pytest.raises(Refusal, match=r"en\.words\.txt holds a digit"):
        Engine(tmp_path).languages["en"]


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
