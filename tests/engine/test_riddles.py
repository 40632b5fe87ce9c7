from collections import Counter
from typing import get_args

import pytest

from anagram_engine import riddles
from anagram_engine.riddles import Verdict


def test_there_are_subjects_for_every_choice(engine):
    subjects = riddles.subjects()
    counts = Counter(subject[1:] for subject in subjects)
    categories, difficulties = get_args(riddles.Category), get_args(riddles.Difficulty)
    assert set(counts) == {(c, d) for c in categories for d in difficulties}
    assert min(counts.values()) >= 30
    assert len({engine.languages["en"].read(subject.text).letters for subject in subjects}) >= 1000
    assert len({riddles.daily_subjects(day, 3)[0] for day in range(700)}) == 700


def test_hints_uncover_more_but_never_all(engine):
    subject = engine.languages["en"].read("Polar bear")
    shown = [" ".join(riddles.uncovered(subject, hints)) for hints in range(4)]
    assert shown == ["_____ ____", "p____ b___", "p___r b__r", "p_l_r b_ar"]


@pytest.mark.parametrize(
    ("guess", "hints", "verdict"),
    [
        ("LISTEN!", 0, Verdict.RIGHT),
        ("tinsel", 0, Verdict.ALSO_FITS),
        ("tinsel", 1, Verdict.SAME_LETTERS),
        ("silent", 0, Verdict.SAME_LETTERS),  # the clue itself
        ("nletsi", 0, Verdict.SAME_LETTERS),
        ("its len", 0, Verdict.SAME_LETTERS),
        ("lissen", 0, Verdict.CLOSE),
        ("carrot", 0, Verdict.WRONG),
        ("", 0, Verdict.WRONG),
    ],
)
def test_verdicts(engine, guess, hints, verdict):
    english = engine.languages["en"]
    phrases = map(english.alphabet.read, [guess, "listen", "Silent"])
    assert riddles.verdict(*phrases, hints, english) == verdict
