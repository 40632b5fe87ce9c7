"""The rules of the riddle game: its subjects, clues, hints and guesses."""

import random
import tomllib
from enum import Enum, auto
from functools import cache
from typing import Literal, NamedTuple

import regex

from anagram_engine.files import DATA
from anagram_engine.language.languages import Language
from anagram_engine.letters import Phrase
from anagram_engine.names import hiding

Category = Literal[
    "animals", "characters", "cities", "countries", "films",
    "foods", "jobs", "objects", "science", "sports",
]  # fmt: skip
Difficulty = Literal["easy", "medium", "hard"]

POINTS = 10, 7, 4, 2  # by the hints taken
MAX_HINTS = len(POINTS) - 1
COVERED = "_"
SLIPS = 2  # in a guess that is close


class Subject(NamedTuple):
    text: str
    category: str
    difficulty: str


class Verdict(Enum):
    RIGHT = auto()
    ALSO_FITS = auto()  # another true anagram that fits all that is shown
    SAME_LETTERS = auto()
    CLOSE = auto()
    WRONG = auto()


@cache
def subjects() -> list[Subject]:
    tables = tomllib.loads((DATA / "subjects.toml").read_text("utf-8"))
    return [
        Subject(" ".join(text.split()), category, difficulty)
        for category, table in tables.items()
        for difficulty, listed in table.items()
        for text in listed.split(",")
        if text.strip()
    ]


def daily_subjects(day: int, count: int) -> list[Subject]:
    """The day's subject, and then its stand-ins for if it has no good clue."""
    pool = [subject for subject in subjects() if subject.difficulty != "easy"]
    random.Random(0).shuffle(pool)
    stand_ins = random.Random(day).sample(pool, count - 1)
    return [pool[day % len(pool)], *stand_ins]


def is_good_clue(clue: Phrase, subject: Phrase) -> bool:
    shares_a_word = any(len(word) > 2 and word in subject.words for word in clue.words)
    return not shares_a_word and not any(
        run in clue.letters for run in hiding.telling_runs(subject)
    )


def uncovered(subject: Phrase, hints: int) -> list[str]:
    """Its words as they are shown. Hints give their first letters, their last, then every other."""

    def is_shown(at: int, length: int) -> bool:
        return any([at == 0, at == length - 1 and length > 2, at % 2 == 0 and length > 3][:hints])

    return [
        "".join(letter if is_shown(at, len(word)) else COVERED for at, letter in enumerate(word))
        for word in subject.words
    ]


def verdict(
    guess: Phrase, subject: Phrase, clue: Phrase, hints: int, language: Language
) -> Verdict:
    if guess.letters == subject.letters:
        return Verdict.RIGHT
    if sorted(guess.letters) == sorted(subject.letters):
        shown = " ".join(uncovered(subject, hints)).replace(COVERED, r"\S")
        fits = regex.fullmatch(shown, " ".join(guess.words))
        is_real = all(len(language.word_list.ranks_of([word])) for word in guess.words)
        is_new = sorted(guess.words) not in (sorted(clue.words), sorted(subject.words))
        return Verdict.ALSO_FITS if fits and is_real and is_new else Verdict.SAME_LETTERS
    slips = min(SLIPS, len(subject.letters) // 3)
    is_near = regex.fullmatch(f"(?:{subject.letters}){{e<={slips}}}", guess.letters)
    has_a_word = any(len(word) > 3 and word in subject.words for word in guess.words)
    return Verdict.CLOSE if is_near or has_a_word else Verdict.WRONG
