import re
import unicodedata
from pathlib import Path

import pytest

from anagram_engine.kernels import endings
from anagram_engine.lm.tokens import run
from anagram_engine.query import Query
from anagram_engine.search import puzzle, steering
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.stages import trigram_beam
from anagram_engine.search.stages.lattice import Lattice

SHARED = Path(__file__).parents[2] / "shared"

# A few sentences are enough to train on. These were written for the tests.
SWEDISH = """Vi ser ut i en vit snö. Hon ser inte ut som vi. Åsa läser en bok på ön.
Han ser en ål i ån. Vi äter ost och bröd. Ser vi inte ut? Det är en vit båt. Ett kafé är öppet.
"""
RUSSIAN = "Кот видит ток. Кто спит? Мой кот и твой сон. Нос видит сон. Мама мыла раму.\n"

HITS = 'anagram_cache_lookups_total{result="hit"}'
SLOW = {"method": "dfs", "eta": 0.0, "bound": False}  # runs until it is cancelled


def find(engine, text, **options):
    return [answer.text for answer in engine.find(Query(text, **options)).answers]


def build(engine, query):
    language = engine.languages[query.language]
    return puzzle.build(query, steering.read(query, language), language).with_usual_bonuses()


def by_trigrams(problem, width):
    """The lattice, and what the trigram beam finds in it."""
    lattice = Lattice(problem, run(endings.find(problem.packed, width)))
    run(trigram_beam.search(lattice, width, found := Finalists(problem)))
    return lattice, found


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs {name} from the shared material")
    return SHARED / name


def letters(text):
    """English letters, worked out without the engine."""
    return sorted(re.findall("[a-z]", unicodedata.normalize("NFKD", text).lower()))


def words(text):
    return re.findall("[a-z]+", text.lower().replace("'", ""))
