import csv
import itertools
import random
import re

import numpy as np
import pytest

from anagram_engine import usernames
from anagram_engine.errors import Refusal
from anagram_engine.language.letter_model import DEAD, GAP, START
from anagram_engine.names import orderings
from anagram_engine.query import NameQuery
from tests.helpers import letters, shared, words


@pytest.fixture
def english(engine):
    return engine.languages["en"]


def names(language, secret, seen=(), **options):
    made = usernames.generate(NameQuery(secret, **{"seed": 1} | options), language, seen)
    return [name.text for name in made]


def accepts(table, letter_model, word):
    state = START
    for symbol in [*letter_model.encode(word), GAP]:
        state = table[state, symbol]
    return state != DEAD


@pytest.mark.parametrize("secret", ["planet", "morning", "cabinet"])
def test_the_search_finds_the_best_ordering_that_enumeration_does(english, secret):
    letter_model = english.letter_model

    def score(word):
        ids = [GAP, *letter_model.encode(word), GAP]
        awkward = (letter_model.trigram[ids[:-2], ids[1:-1], ids[2:]] < orderings.FLOOR).sum()
        return letter_model.score(word) + orderings.AWKWARD * awkward / (len(word) + 1)

    every = {"".join(order) for order in itertools.permutations(secret)}
    allowed = [
        w for w in every if secret[:3] not in w and accepts(letter_model.syllables, letter_model, w)
    ]
    avoid, shape = orderings.avoiding(letter_model, [secret[:3]]), orderings.Shape(1, 1, 9)
    found = orderings.search(
        letter_model, secret, shape, "", avoid, 1, 200, np.random.default_rng(0)
    )
    assert next(found) == (pytest.approx(max(map(score, allowed))), max(allowed, key=score))


def test_the_automaton_agrees_with_substring_search(english):
    chance = random.Random(2)

    def string(longest):
        return "".join(chance.choices("abc", k=chance.randint(1, longest)))

    for _ in range(200):
        forbidden, word = [string(5) for _ in range(4)], string(9)
        table = orderings.avoiding(english.letter_model, forbidden)
        assert accepts(table, english.letter_model, word) == (not any(f in word for f in forbidden))


def test_names_are_exact_and_give_nothing_away(english):
    chance = random.Random(3)
    common = [
        w
        for w, f in zip(english.lexicon.folded, english.lexicon.frequency, strict=True)
        if f > -10 and len(w) > 2
    ]
    for _ in range(60):
        secret, style = (
            " ".join(chance.sample(common, 3)),
            chance.choice(["auto", "word", "person"]),
        )
        made, joined = names(english, secret, style=style), secret.replace(" ", "")
        telling = [*secret.split(), *(joined[at : at + 4] for at in range(len(joined) - 3))]
        assert len(set(made)) == 5
        for name in made:
            assert letters(name) == letters(secret)
            flat = "".join(words(name))
            assert not any(part in flat for part in [*telling, *english.blocklist.fragments])


def slips(a, b):
    """The edit distance."""
    row = list(range(len(b) + 1))
    for letter in a:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(b):
            row.append(min(row[-1] + 1, above[at + 1] + 1, above[at] + (letter != other)))
    return row[-1]


@pytest.mark.parametrize("secret", ["the traitor", "my password", "hidden treasure", "i am a spy"])
def test_no_part_is_a_near_spelling_of_a_word_of_the_secret(english, secret):
    made = names(english, secret, style="person", count=20)
    assert len(made) == 20
    for part, word in itertools.product(words(" ".join(made)), words(secret)):
        assert len(word) < 3 or slips(part, word) > (1 if len(word) < 5 else 2)


@pytest.mark.parametrize("secret", ["ginger", "this tune", "a rapid step", "cut nest"])
def test_no_obscenity_even_across_parts(english, secret):
    for name in names(english, secret, count=60, style="person"):
        assert not re.search("nigger|shit|rape|cunt", "".join(words(name)))


@pytest.mark.parametrize(
    ("style", "secret", "pattern"),
    [
        ("word", "i love my cat", "[a-z]{10}"),
        ("person", "i love my cat", "[A-Z][a-z]+ [A-Z][a-z]+"),
        ("handle", "i love my cat", "[a-z]+_[a-z]+"),
        ("handle", "the rain in spain stays on the plain 12", "[a-z_]{29,30}12"),
        ("auto", "blink 182", "[a-z]{5}182"),
        ("auto", "the rain in spain stays mainly on the plain", r"([A-Z][a-z]{2,8} ?){4,6}"),
    ],
)
def test_styles(english, style, secret, pattern):
    made = names(english, secret, style=style)
    assert made
    assert all(re.fullmatch(pattern, name) for name in made), made


def test_prefix_seed_and_more(english):
    first = names(english, "golden apples", prefix="Pe")
    assert all(name.startswith("Pe") for name in first)
    assert names(english, "golden apples", prefix="Pe") == first
    assert names(english, "golden apples", prefix="Pe", seed=2) != first
    assert not set(names(english, "golden apples", first, prefix="Pe")) & set(first)


@pytest.mark.parametrize(
    ("secret", "options", "why"),
    [
        ("brr pfft", {}, "no vowels"),
        ("a", {}, "no sayable name"),
        ("strngthsbcdfga", {}, "no sayable name"),
        ("golden apples", {"prefix": "z"}, "prefix needs letters"),
        ("golden apples", {"prefix": "gold"}, "give the secret away"),
        ("apples" * 6, {"style": "handle"}, "at most 32"),
    ],
)
def test_honest_refusals(english, secret, options, why):
    with pytest.raises(Refusal, match=why):
        names(english, secret, **options)


def test_the_model_agrees_with_peoples_ratings(english):
    rows = list(csv.DictReader(shared("bench/pseudowords.csv").read_text().splitlines()))
    values = np.array([[english.letter_model.score(r["word"]), float(r["rating"])] for r in rows]).T
    ranks = np.sign(values[:, :, None] - values[:, None, :]).sum(axis=2)
    assert np.corrcoef(ranks)[0, 1] >= 0.75
