"""Names that are no one's, but sound like the language's words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from anagram_engine.names import orderings
from anagram_engine.names.brief import Brief, Parts
from anagram_engine.names.orderings import Shape

ONE_WORD = 9  # letters that are comfortable in one part
ONE_PART_HANDLE = 6
SAMENESS = 2.0  # nats a step off a name that shares all its letter pairs with one already chosen


def names(
    brief: Brief, taken: list[str], random: np.random.Generator
) -> Iterator[tuple[float, Parts]]:
    """`taken` holds the letters of the names that there are, and grows as these are accepted."""
    letter_model, count = brief.language.letter_model, brief.query.count
    avoid = orderings.avoiding(letter_model, brief.forbidden)
    for attempt, shape in enumerate(shapes(len(brief.letters), _part_counts(brief))):
        beams, width = 20 + count + len(taken) // 2, 16 * (1 + attempt)
        pool: dict[str, tuple[float, Parts]] = {}
        for score, name in orderings.search(
            letter_model, brief.letters, shape, brief.prefix, avoid, beams, width, random
        ):
            if (joined := name.replace(" ", "")) not in taken:
                pool.setdefault(joined, (score, tuple(name.split())))
        yield from _varied(pool, taken, brief)


def usual_parts(size: int) -> int:
    return 1 if size <= ONE_WORD else -(-size // (ONE_WORD - 1))


def _part_counts(brief: Brief) -> list[int]:
    """The preferred number twice, and then others for awkward letters."""
    size, query = len(brief.letters), brief.query
    parts, fewest = max(usual_parts(size), 2), 2 if brief.is_person else 1
    if query.parts:
        counts = [query.parts] * 2
    elif query.style == "word" or size < 4:
        counts = [1, 1]
    elif not brief.is_person and size <= (ONE_PART_HANDLE if brief.is_handle else ONE_WORD):
        counts = [1, 1, 2]
    else:
        counts = [parts, parts, parts + 1, max(parts - 1, fewest)]
    return counts if query.parts else [min(count, brief.most_parts) for count in counts]


def shapes(size: int, part_counts: list[int]) -> list[Shape]:
    """For so many letters: the preferred shape, then looser ones."""
    found = []
    for attempt, n in enumerate(part_counts):
        if size >= 2 * n:
            comfortable = 4 if size > 5 * n else 3  # letters in the shortest part
            shortest = min(size // n, 2 if attempt else comfortable)
            found.append(Shape(n, shortest, longest=max(ONE_WORD, size // n + 2)))
    return found + [replace(shape, strict=False) for shape in found[1:2]]


def _varied(
    pool: dict[str, tuple[float, Parts]], taken: list[str], brief: Brief
) -> Iterator[tuple[float, Parts]]:
    """Pick greedily, marking down whatever resembles an earlier pick."""

    def pairs(name: str) -> set[str]:
        padded = f"^{name}$"
        return {padded[at : at + 2] for at in range(len(name) + 1)} | {name[:2] + "^", name[:3]}

    scores = {name: score for name, (score, _) in pool.items()}
    marks = {name: pairs(name) for name in scores}
    adjusted = dict(scores)

    def mark_down(other: str) -> None:
        theirs = pairs(other)
        for name, value in adjusted.items():
            shared = len(marks[name] & theirs) / len(marks[name])
            adjusted[name] = min(value, scores[name] - SAMENESS * shared**2)

    for name in taken[-10:]:
        mark_down(name)
    while adjusted:
        del adjusted[best := max(adjusted, key=adjusted.__getitem__)]
        if brief.allows(pool[best][1]):
            yield pool[best]
            mark_down(best)
