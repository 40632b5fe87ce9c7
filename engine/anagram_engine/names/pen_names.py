"""Names that pass for a person's: wholly real ones, then real given names with made-up surnames."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from anagram_engine.arrays import Floats, Ints
from anagram_engine.language.letter_model import LetterModel
from anagram_engine.letters import LATIN, without
from anagram_engine.names import census, made_up, orderings
from anagram_engine.names.brief import Brief, Parts
from anagram_engine.names.census import Census, Sums

# Scores are in nats, about the log of how many people have such a name.
INITIAL, MIDDLE, SECOND_SURNAME = -3.0, -2.5, -2.0  # for having one
FOUR_PARTS = -8.0  # readers doubt most such names, however common each part is
LONG, COMMON = 13, 10_000  # letters beyond which a name may have two surnames; the first one's rank
RARE_SURNAME, RARITY = 25_000, -2.0  # beyond that rank, a surname may be a slip of the census
MISMATCH = -8.0  # for a woman's middle name after a man's first, or the reverse
MADE_UP = -40.0  # so that every real name comes first
REPEATED = -2.5  # for each earlier name with the same part
NOISE = 0.3  # so that another seed gives another choice among near equals
OTHER_GENDER = 0.1  # of a given name's bearers, at least, must be of the gender asked for
FIRSTS, MIDDLES, PAIRED, POOL = 700, 1000, 30, 300  # the most that are tried
SURNAME = 5, 10  # letters that a made-up one should have, at least and at most


class _Openings(NamedTuple):
    """Parts that may stand before a surname."""

    parts: list[Parts]
    sums: Sums
    scores: Floats
    leaning: Floats  # 1 if only women have the name, -1 if only men; 0 for an initial

    def commonest(self, count: int) -> _Openings:
        return _Openings._make(column[:count] for column in self)

    def then(self, others: _Openings) -> _Openings:
        """Each of these before each of the others."""
        return _Openings(
            [mine + theirs for mine in self.parts for theirs in others.parts],
            np.add.outer(self.sums, others.sums).ravel(),
            np.add.outer(self.scores, others.scores).ravel(),
            self.leaning.repeat(len(others.parts)),
        )


def names(
    brief: Brief, taken: list[str], random: np.random.Generator
) -> Iterator[tuple[float, Parts]]:
    """For English. In another language only a given name that was asked for is real."""
    if brief.language.is_built_in:
        people = census.load()
        firsts = _given_names(brief, people, brief.letters, brief.prefix)
        if brief.first:
            counts = census.counts_of("".join(brief.first))[None]
            firsts = _Openings([brief.first], census.sums_of(counts), np.zeros(1), np.zeros(1))
        yield from _varied(_real(brief, people, firsts, random), brief, taken)
        openings = _best_openings(brief, people, firsts, random)
        yield from _with_made_up_surnames(brief, openings, people.surname_model, taken, random)
    elif brief.first:
        model = brief.language.letter_model
        yield from _with_made_up_surnames(brief, [(0, brief.first)], model, taken, random)
    if not brief.first:
        for score, parts in made_up.names(brief, taken, random):
            yield 2 * MADE_UP + score, parts


def _given_names(brief: Brief, people: Census, letters: str, prefix: str = "") -> _Openings:
    both = people.feminine + people.masculine
    share = {"feminine": people.feminine, "masculine": people.masculine}.get(
        brief.query.gender, both
    )
    fits = (people.given.counts <= census.counts_of(letters)).all(axis=1)
    texts = people.given.texts
    rows = [
        row
        for row in np.flatnonzero(fits & (share > OTHER_GENDER * both)).tolist()
        if texts[row].startswith(prefix) and len(texts[row]) > 2
    ][:FIRSTS]
    leaning = (people.feminine - people.masculine)[rows] / both[rows]
    parts: list[Parts] = [(texts[row],) for row in rows]
    return _Openings(parts, people.given.sums[rows], np.log(share[rows]), leaning)


def _middles(brief: Brief, people: Census) -> list[_Openings]:
    """Nothing, initials or a middle name; and for a long secret, a first surname too."""
    initials = [letter for letter in LATIN if letter in brief.letters]
    short: list[Parts] = [(), *combinations(initials, 1), *combinations(initials, 2)]
    sums = census.sums_of(np.array([census.counts_of("".join(parts)) for parts in short]))
    scores = INITIAL * np.array(list(map(len, short))) ** 2
    given = _given_names(brief, people, brief.letters).commonest(MIDDLES)
    given = given._replace(scores=MIDDLE + 0.7 * given.scores)
    middles = [_Openings(short, sums, scores, np.zeros(len(short))), given]
    if len(brief.letters) > LONG:
        fits = (people.surnames.counts[:COMMON] <= census.counts_of(brief.letters)).all(axis=1)
        rows = np.flatnonzero(fits)[:MIDDLES]
        parts: list[Parts] = [(people.surnames.texts[row],) for row in rows]
        scores = SECOND_SURNAME + _surname_scores(rows) / 2
        surnames = _Openings(parts, people.surnames.sums[rows], scores, np.zeros(len(rows)))
        both = given.commonest(PAIRED).then(surnames.commonest(PAIRED))
        middles += [surnames, both._replace(scores=FOUR_PARTS + both.scores)]
    return middles


def _surname_scores(ranks: Ints) -> Floats:
    return np.asarray(np.where(ranks > RARE_SURNAME, RARITY, 0) - np.log(ranks + 30.0))


def _real(
    brief: Brief, people: Census, firsts: _Openings, random: np.random.Generator
) -> list[tuple[float, Parts]]:
    """The best of the names whose last part the letters left make a surname of."""
    after_firsts = census.sums_of(census.counts_of(brief.letters)[None]) - firsts.sums[:, None]
    found: list[tuple[float, Parts]] = []
    for middles in _middles(brief, people):
        which, surname = people.surnames_with((after_firsts - middles.sums).ravel())
        first, middle = np.divmod(which, max(len(middles.parts), 1))
        scores = firsts.scores[first] + middles.scores[middle] + _surname_scores(surname)
        scores -= MISMATCH * (firsts.leaning[first] * middles.leaning[middle]).clip(max=0)
        scores += NOISE * random.gumbel(size=len(which))
        named = (
            (
                scores[at],
                (
                    *firsts.parts[first[at]],
                    *middles.parts[middle[at]],
                    people.surnames.texts[surname[at]],
                ),
            )
            for at in np.argsort(-scores)
        )
        found += islice((n for n in named if brief.query.parts in (None, len(n[1]))), POOL)
    return sorted(found, reverse=True)[:POOL]


def _varied(
    pool: list[tuple[float, Parts]], brief: Brief, taken: list[str]
) -> Iterator[tuple[float, Parts]]:
    used: Counter[str] = Counter()

    def worth(name: tuple[float, Parts]) -> float:
        return name[0] + REPEATED * sum(used[part] for part in name[1] if len(part) > 1)

    while pool:
        _, parts = best = max(pool, key=worth) if used else pool[0]
        pool.remove(best)
        if len(set(parts)) == len(parts) and "".join(parts) not in taken and brief.allows(parts):
            yield worth(best), parts
            used.update(parts[len(brief.first) :])


def _best_openings(
    brief: Brief, people: Census, firsts: _Openings, random: np.random.Generator
) -> Iterator[tuple[float, Parts]]:
    """Common given names that leave the makings of a surname. A long secret gets a middle name."""
    letter = dict(zip(LATIN, people.surname_model.letter[1:].tolist(), strict=True))

    def ranked(among: _Openings, letters: str, leaning: float = 0) -> Iterator[tuple[float, int]]:
        """Scores, with places in `among`."""
        found = []
        for at, parts in enumerate(among.parts[:100]):
            if len(rest := without(letters, "".join(parts))) >= 3:
                vowel_share = sum(map(rest.count, "aeiouy")) / len(rest)
                ease = sum(map(letter.__getitem__, rest)) / len(rest) - 5 * abs(vowel_share - 0.38)
                score = among.scores[at] / 2 + 4 * ease - max(SURNAME[0] - len(rest), 0)
                score -= MISMATCH * min(leaning * among.leaning[at], 0)
                found.append((score + NOISE * random.gumbel(), at))
        return iter(sorted(found, reverse=True))

    for score, first in ranked(firsts, brief.letters):
        if not brief.allows(parts := firsts.parts[first]):
            continue
        rest, wanted = without(brief.letters, "".join(parts)), brief.query.parts
        has_room = len(parts) + 2 <= wanted if wanted else len(rest) > SURNAME[1]
        if has_room:
            middles = _given_names(brief, people, rest)
            best = (middles.parts[at] for _, at in ranked(middles, rest, firsts.leaning[first]))
            parts += next(
                (name for name in best if name != parts and brief.allows(parts + name)), ()
            )
        yield score, parts


def _with_made_up_surnames(
    brief: Brief,
    openings: Iterable[tuple[float, Parts]],
    model: LetterModel,
    taken: list[str],
    random: np.random.Generator,
) -> Iterator[tuple[float, Parts]]:
    avoid = orderings.avoiding(model, brief.forbidden)
    each = brief.query.count + len(taken) if brief.first else 1  # surnames for one opening
    for score, opening in islice(openings, 4 * brief.query.count + len(taken)):
        rest = without(brief.letters, "".join(opening))
        wanted = brief.query.parts
        parts = wanted - len(opening) if wanted else made_up.usual_parts(len(rest) - 1)
        shapes = made_up.shapes(len(rest), [parts, parts])
        found = (
            (MADE_UP + score / 4 + sound, (*opening, *surname.split()))
            for shape in (shapes if brief.first else shapes[:1])
            for sound, surname in orderings.search(model, rest, shape, "", avoid, each, 24, random)
        )
        yield from islice(
            (n for n in found if "".join(n[1]) not in taken and brief.allows(n[1])), each
        )
