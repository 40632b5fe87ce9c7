"""Every answer to a crossword's or a tile game's letters, with no neural model."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from anagram_engine import options
from anagram_engine.arrays import Bools, Floats, Ints
from anagram_engine.language.blocklist import Screen
from anagram_engine.language.languages import Language
from anagram_engine.letters import without
from anagram_engine.names import hiding
from anagram_engine.query import Solution, Solutions, SolveQuery
from anagram_engine.solving import fitting, notation
from anagram_engine.solving.notation import UNKNOWN, Rack

SHORTEST = 2  # letters in a word made from only some of them
LETTER = 20  # the worth of each of its letters, which outweighs any word's rarity
FIRST = 2000  # answers that are put in order before any others are


def solve(
    query: SolveQuery,
    language: Language,
    start: int = 0,
    blocked: Iterable[str] = (),
    secrets: Iterable[str] = (),
) -> Solutions:
    """`count` answers, from the one at `start` on. The others are as for `Engine.prepare`."""
    options.check(query)
    rack, words, fold = (
        notation.read(query, language),
        language.word_list.words,
        language.alphabet.fold,
    )
    blocklist, hidden = language.blocklist.plus(blocked), list(map(language.alphabet.read, secrets))
    real: dict[str, str] = {}
    screen = Screen(blocklist, frozenset(), real)

    def may_show(said: list[str]) -> bool:
        real.update((word.lower(), language.with_only_names_capitalised(word)) for word in said)
        folded = Counter(map(fold, said))
        is_secret = any(hiding.gives_away(secret, folded, Counter()) for secret in hidden)
        return not is_secret and not screen.stops(said)

    have = set(rack.letters)
    is_barred = np.zeros(len(words), bool) if query.names else language.word_list.is_name.copy()
    within = (
        w for w in blocklist.words if len(w) <= rack.size and len(set(w) - have) <= rack.blanks
    )
    is_barred[language.word_list.ranks_of(within)] = True
    rows, scores = _candidates(rack, query.partial, language, is_barred)
    shown: list[Solution] = []
    total, passed = len(rows), 0
    for at in _best_first(scores):
        if len(shown) == query.count:
            break
        if not may_show(said := [words[rank] for rank in rows[at]]):
            total -= 1
        elif (passed := passed + 1) > start:
            blanks = without("".join(map(fold, said)), rack.letters)
            shown.append(Solution(" ".join(said), round(float(scores[at]), 2), blanks))
    return Solutions(tuple(shown), total)


def _candidates(
    rack: Rack, partial: bool, language: Language, is_barred: Bools
) -> tuple[Ints, Floats]:
    """[answers, words] as ranks, and the answers' scores: common words first, or long ones."""
    word_list = language.word_list

    def slot(pattern: str) -> fitting.Slot:
        ranks, counts = fitting.words(word_list, rack, pattern)
        allowed = ~is_barred[ranks]
        return ranks[allowed], counts[allowed]

    if len(rack.patterns) > 1:
        rows = fitting.rows(word_list, rack, list(map(slot, rack.patterns)))
        return rows, -np.log(rows + 1, dtype=np.float32) @ np.ones(rows.shape[1], np.float32)
    lengths = range(SHORTEST, rack.size + 1) if partial else [rack.size]
    patterns = rack.patterns or [UNKNOWN * length for length in lengths]
    ranks = np.concatenate([np.empty(0, int), *(slot(pattern)[0] for pattern in patterns)])
    scores = -np.log(ranks + 1)
    if partial:
        scores += LETTER * word_list.lengths[ranks]
    return ranks[:, None], scores


def _best_first(scores: Floats) -> Iterator[int]:
    """Sorting them all takes longer than finding them, and few are ever looked at."""
    bar = np.partition(scores, -FIRST)[-FIRST] if len(scores) > FIRST else -np.inf
    for part in scores >= bar, scores < bar:
        places = np.flatnonzero(part)
        yield from places[np.argsort(-scores[places], kind="stable")].tolist()
