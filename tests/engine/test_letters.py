import pytest

from anagram_engine.errors import Refusal
from anagram_engine.letters import LATIN, Alphabet, compare

ENGLISH = Alphabet(LATIN)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Beyoncé Knowles", "beyonce knowles"),
        ("Beyonce\u0301 Knowles", "beyonce knowles"),
        ("Straße Søren Łódź Æon", "strasse soren lodz aeon"),
        ("ＤＯＲＭ 𝓭𝓸𝓻𝓶 ⓓⓞⓡⓜ 🅓🅞🅡🅜 ᴅᴏʀᴍ d̶o̶r̶m̶", "dorm " * 6),
        ("  mother-in-law’s  ", "mother in laws"),
        ("don´t canʼt won`t", "dont cant wont"),
        ("dorm 🔥 ™ € ℃ ½ 🇬🇧 ℹ️ Ⓜ️ 1️⃣", "dorm"),
        ("\ufeffdor\u200bmi\u00adtory\u00a0ﬁn", "dormitory fin"),
    ],
)
def test_text_as_people_type_it(typed, words):
    phrase = ENGLISH.read(typed)
    assert (list(phrase.words), phrase.digits) == (words.split(), "")


def test_digits_are_set_aside():
    assert ENGLISH.read("blink １8２").digits == "182"


def test_a_language_keeps_its_own_letters_and_folds_the_rest():
    assert Alphabet(LATIN + "åäö").read("Å a\u0308 É ñ").letters == "åäen"
    assert Alphabet("οδσ").read("Οδός").letters == "οδοσ"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("!!!", "no letters"), ("привет", "п р и"), ("a" * 61, "61 letters"), ("." * 10**6, "limit")],
    ids=lambda value: value[:10],
)
def test_refusals_name_their_cause(engine, text, cause):
    with pytest.raises(Refusal, match=cause):
        engine.languages["en"].read(text)


def test_compare():
    assert compare("Dormitory", "dirty room!", ENGLISH).are_anagrams
    spare = compare("banana", "bands", ENGLISH)
    assert (spare.only_first, spare.only_second, spare.are_anagrams) == ("aan", "ds", False)


def test_digits_count_in_a_comparison():
    assert compare("route 66", "66 outer", ENGLISH).are_anagrams
    spare = compare("route 66", "outer 99", ENGLISH)
    assert (spare.only_first, spare.only_second) == ("66", "99")


def test_case_follows_the_language():
    turkish = Alphabet(LATIN + "çğıöşü")
    assert compare("Işık İ I\u0307", "ışık i i", turkish).are_anagrams
    assert not compare("KIZ", "kiz", turkish).are_anagrams
    assert compare("KIZ İ ı", "kiz i i", ENGLISH).are_anagrams
    assert list(map(turkish.capitalised, ["için", "ışık", "ßa"])) == ["İçin", "Işık", "ßa"]


@pytest.mark.parametrize("alphabet", [LATIN, "ולמש", "ולםמש"])  # the last as older files have it
def test_a_final_form_is_the_same_letter(alphabet):
    assert compare("שלום", "מושל", Alphabet(alphabet)).are_anagrams
