import csv
import itertools
import random
import re

import numpy as np
import pytest

from anagram_engine import usernames
from anagram_engine.errors import Refusal
from anagram_engine.language.letter_model import DEAD, GAP, START
from anagram_engine.letters import without
from anagram_engine.names import census, orderings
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
        ("person", "i love my cat", r"[A-Z][a-z]+( [A-Z][a-z]+| [A-Z]\.){0,2} [A-Z][a-z]+"),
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


def test_real_names_agree_with_enumeration(english):
    people, secret = census.load(), "moses jar wine"
    surnames = {"".join(sorted(name)) for name in people.surnames.texts}
    given = set(people.given.texts)
    possible = {
        name
        for name in given
        if len(name) > 2
        and not without(name, secret)
        and without(secret.replace(" ", ""), name) in surnames
    }
    made = [words(name) for name in names(english, secret, style="person", parts=2, count=100)]
    real = [first for first, last in made if first in given and last in people.surnames.texts]
    assert len(possible) > 5
    assert set(real) <= possible
    assert len(set(real)) > 0.8 * len(possible)  # the others show some of the secret
    assert [first for first, _ in made[: len(real)]] == real  # before any that is made up
    assert real[0] in people.given.texts[:200]


def test_a_long_secret_gets_a_real_given_name_and_made_up_surnames(english):
    secret = "the rain in spain stays mainly on the plain"
    for name in names(english, secret, style="person"):
        assert letters(name) == letters(secret)
        assert words(name)[0] in census.load().given.texts


def test_first_parts_separator_and_gender(english):
    def made(**options):
        found = names(english, "golden apples", **options)
        assert [letters(name) for name in found] == [letters("golden apples")] * 5
        return found

    assert all(name.startswith("Leo ") for name in made(first="LEO"))
    assert all(len(name.split()) == 3 for name in made(parts=3) + made(parts=3, style="person"))
    assert all(re.fullmatch(r"[a-z]+\.[a-z]+", name) for name in made(separator="."))
    assert all(name.isalpha() for name in made(style="handle", separator="none"))
    people = census.load()
    for gender, shares in ("feminine", people.feminine), ("masculine", people.masculine):
        assert all(shares[people.given.texts.index(words(n)[0])] for n in made(gender=gender))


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
        ("golden apples", {"first": "Zoe"}, "given name needs letters"),
        ("golden apples", {"first": "Goldea"}, "give the secret away"),
        ("golden apples", {"style": "word", "parts": 2}, "several parts"),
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
