"""Names that a stranger can say, and that hide the secret whose letters they use."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from anagram_engine.errors import Refusal
from anagram_engine.language.languages import Language
from anagram_engine.language.letter_model import vowels
from anagram_engine.names import made_up, pen_names
from anagram_engine.names.brief import Brief
from anagram_engine.query import Answer, NameQuery, Near

HARD_TO_SAY = 3  # consonants, from which one vowel is too few
OFFERED = 3  # vowels


def generate(
    query: NameQuery, language: Language, seen: Sequence[str] = (), blocked: Iterable[str] = ()
) -> list[Answer]:
    """Up to `count` names, none of them among those `seen`. Refusals never quote the secret."""
    brief = Brief(query, language, blocked)
    random = np.random.default_rng(None if query.seed is None else [query.seed % 2**64, len(seen)])
    taken, names = [language.alphabet.read(name).letters for name in seen], []
    for score, parts in (pen_names if brief.is_person else made_up).names(brief, taken, random):
        names.append(Answer(brief.written(parts), round(float(score), 3)))
        taken.append("".join(parts))
        if len(names) == query.count:
            break
    if not names and seen:
        raise Refusal("Those letters make no more names. Try another style or a longer secret.")
    if not names:
        is_narrow = brief.prefix or brief.first or query.parts
        advice = "other options" if is_narrow else "adding a word with vowels, or another style"
        raise Refusal(f"Those letters make no sayable name that hides them. Try {advice}.")
    return sorted(names, key=lambda name: -name.score)


def near(query: NameQuery, language: Language, blocked: Sequence[str] = ()) -> list[Near]:
    """For a secret with too few vowels to be said with ease: names with one added."""
    letters, model = language.read(query.secret, quote=False).letters, language.letter_model
    voiced = sorted(vowels(language.alphabet), key=lambda v: -model.letter[model.encode(v)[0]])
    count = sum(map(letters.count, voiced))
    if count > 1 or len(letters) - count < HARD_TO_SAY:
        return []
    found = []
    for vowel in voiced[:OFFERED]:
        with suppress(Refusal):
            longer = replace(query, secret=f"{query.secret} {vowel}", count=1)
            found += [
                Near(name.text, vowel, "") for name in generate(longer, language, (), blocked)
            ]
    return found


def generate_with_near(
    query: NameQuery, language: Language, blocked: Sequence[str] = ()
) -> tuple[list[Answer], list[Near]]:
    """A secret that makes no exact name is refused only if it makes no near one either."""
    near_ones = near(query, language, blocked)
    try:
        return generate(query, language, (), blocked), near_ones
    except Refusal:
        if not near_ones:
            raise
        return [], near_ones
