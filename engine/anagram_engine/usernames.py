"""Names that a stranger can say, and that hide the secret whose letters they use."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from anagram_engine import options
from anagram_engine.errors import Refusal
from anagram_engine.language.languages import Language
from anagram_engine.language.letter_model import vowels
from anagram_engine.letters import Alphabet, Phrase, with_final_form, without
from anagram_engine.names import hiding, orderings
from anagram_engine.names.orderings import Shape
from anagram_engine.query import Answer, NameQuery, Style

MAX_HANDLE = 32  # characters: Discord's limit
MAX_DIGITS = 20
ONE_WORD = 9  # letters that are comfortable in one part
RESERVED_PARTS, RESERVED_NAMES = {"discord"}, {"everyone", "here"}  # Discord refuses these
SAMENESS = 2.0  # nats a step off a name that shares all its letter pairs with one already chosen


def generate(
    query: NameQuery, language: Language, seen: Sequence[str] = (), blocked: Iterable[str] = ()
) -> list[Answer]:
    """Up to `count` names, none of them among those `seen`. Refusals never quote the secret."""
    secret, prefix = _read(query, language)
    letters, letter_model = secret.letters, language.letter_model
    forbidden, near_spellings = hiding.telling_strings(secret), hiding.NearSpellings(secret)
    have = Counter(letters)
    blocklist = language.blocklist.plus(blocked)
    rude = blocklist.fragments | RESERVED_PARTS
    forbidden |= {w for w in rude if w and have.keys() >= set(w) and Counter(w) <= have}
    if any(string in prefix for string in forbidden) or blocklist.forbids_name([prefix]):
        raise Refusal("That prefix would give the secret away, or is blocked. Try a shorter one.")
    avoid = orderings.avoiding(letter_model, forbidden)
    random = np.random.default_rng(None if query.seed is None else [query.seed % 2**64, len(seen)])

    taken = ["".join(language.alphabet.read(name).words) for name in seen]
    names: list[Answer] = []
    for attempt, shape in enumerate(_shapes(query.style, secret)):
        beams, width = 20 + query.count + len(seen) // 2, 16 * (1 + attempt)
        pool: dict[str, tuple[float, str]] = {}
        for score, name in orderings.search(
            letter_model, letters, shape, prefix, avoid, beams, width, random
        ):
            if not near_spellings.show_in(parts := name.split()) and not blocklist.forbids_name(
                parts
            ):
                pool.setdefault(name.replace(" ", ""), (score, name))
        for joined in (*taken, *RESERVED_NAMES):
            pool.pop(joined, None)
        for joined in _varied(
            {j: s for j, (s, _) in pool.items()}, taken, query.count - len(names)
        ):
            score, name = pool[joined]
            text = _written(name, query.style, language.alphabet) + secret.digits
            names.append(Answer(text, round(float(score), 3)))
            taken.append(joined)
        if len(names) == query.count:
            break
    if not names and seen:
        raise Refusal("Those letters make no more names. Try another style or a longer secret.")
    if not names:
        advice = "another prefix" if prefix else "adding a word with vowels, or another style"
        raise Refusal(f"Those letters make no sayable name that hides them. Try {advice}.")
    return sorted(names, key=lambda name: -name.score)


def _read(query: NameQuery, language: Language) -> tuple[Phrase, str]:
    options.check(query)
    secret = language.read(query.secret, quote=False)
    prefix = language.alphabet.read(query.prefix).letters
    if len(secret.digits) > MAX_DIGITS:
        raise Refusal(f"That has too many digits: the limit is {MAX_DIGITS}.")
    if not set(secret.letters) & set(vowels(language.alphabet)):
        raise Refusal("With no vowels, nobody could say the name. Try adding a word that has some.")
    if without(prefix, secret.letters):
        raise Refusal("The prefix needs letters that the secret doesn't have. Try another.")
    if query.style == "handle" and len(secret.letters + secret.digits) > MAX_HANDLE:
        raise Refusal(f"A handle holds at most {MAX_HANDLE} characters. Try a shorter secret.")
    if query.style == "handle" and not secret.letters.isascii():
        raise Refusal("Discord's usernames use only the letters a to z. Try another style.")
    return secret, prefix


def _shapes(style: Style, secret: Phrase) -> list[Shape]:
    """The preferred shape, then looser ones for awkward letters."""
    size = len(secret.letters)
    parts = max(-(-size // (ONE_WORD - 1)), 2)
    if style == "word" or size < 4:
        choices = [1, 1]
    elif size <= {"auto": ONE_WORD, "handle": 6, "person": 0}[style]:
        choices = [1, 1, 2]
    else:
        fewest = 2 if style == "person" else 1
        choices = [parts, parts, parts + 1, max(parts - 1, fewest)]
    if style == "handle":  # underscores count towards its limit
        choices = [min(n, MAX_HANDLE + 1 - size - len(secret.digits)) for n in choices]
    shapes = []
    for attempt, n in enumerate(choices):
        if size >= 2 * n:
            comfortable = 4 if size > 5 * n else 3  # letters in the shortest part
            shortest = min(size // n, 2 if attempt else comfortable)
            shapes.append(Shape(n, shortest, longest=max(ONE_WORD, size // n + 2)))
    return shapes + [replace(shape, strict=False) for shape in shapes[1:2]]


def _varied(scores: dict[str, float], taken: list[str], count: int) -> list[str]:
    """Pick greedily, marking down whatever resembles an earlier pick."""

    def pairs(name: str) -> set[str]:
        padded = f"^{name}$"
        return {padded[at : at + 2] for at in range(len(name) + 1)} | {name[:2] + "^", name[:3]}

    marks = {name: pairs(name) for name in scores}
    adjusted = dict(scores)

    def mark_down(other: str) -> None:
        theirs = pairs(other)
        for name, value in adjusted.items():
            shared = len(marks[name] & theirs) / len(marks[name])
            adjusted[name] = min(value, scores[name] - SAMENESS * shared**2)

    for name in taken[-10:]:
        mark_down(name)
    chosen: list[str] = []
    while adjusted and len(chosen) < count:
        chosen.append(max(adjusted, key=adjusted.__getitem__))
        del adjusted[chosen[-1]]
        mark_down(chosen[-1])
    return chosen


def _written(name: str, style: Style, alphabet: Alphabet) -> str:
    parts = list(map(with_final_form, name.split()))
    if style == "handle":
        return "_".join(parts)
    if style == "person" or len(parts) > 1:
        return " ".join(map(alphabet.capitalised, parts))
    return parts[0]
