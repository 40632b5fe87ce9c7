import re
import unicodedata
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"

# A few sentences are enough to train on. These were written for the tests.
SWEDISH = """Vi ser ut i en vit snö. Hon ser inte ut som vi. Åsa läser en bok på ön.
Han ser en ål i ån. Vi äter ost och bröd. Ser vi inte ut? Det är en vit båt. Ett kafé är öppet.
"""
RUSSIAN = "Кот видит ток. Кто спит? Мой кот и твой сон. Нос видит сон. Мама мыла раму.\n"


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs {name} from the shared material")
    return SHARED / name


def letters(text):
    """English letters, worked out without the engine."""
    return sorted(re.findall("[a-z]", unicodedata.normalize("NFKD", text).lower()))


def words(text):
    return re.findall("[a-z]+", text.lower().replace("'", ""))
