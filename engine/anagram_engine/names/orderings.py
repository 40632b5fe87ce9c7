"""The most word-like orderings of some letters, found a letter at a time.

Many small beams run side by side in numpy. The first follows the model; each of the others follows
its own random tilt of it, as Markov sampling would, so their winners differ.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from anagram_engine.arrays import Ints
from anagram_engine.language.letter_model import DEAD, GAP, START, LetterModel

FLOOR = float(np.log(0.0035))  # a trigram step below this is awkward
AWKWARD = -4.0  # so names with such a step come only after those without
TILT = 0.7  # nats
BALANCE = 0.8  # weight of the look-ahead, which prefers leftovers that resemble ordinary text


@dataclass(frozen=True)
class Shape:
    parts: int
    shortest: int  # letters in a part
    longest: int
    strict: bool = True  # only the consonant clusters that the language uses


def avoiding(letter_model: LetterModel, forbidden: Iterable[str]) -> Ints:
    """[state, letter] → state: an Aho-Corasick automaton that dies on any forbidden string.

    Gaps leave its state as it is, so a string is caught across a name's parts too.
    """
    forbidden = set(forbidden)
    starts = sorted({word[:end] for word in forbidden for end in range(len(word))} | {""}, key=len)
    state = {start: at for at, start in enumerate(starts, START)}
    children: dict[str, list[str]] = {start: [] for start in starts}
    for string in {*starts[1:], *forbidden}:
        children[string[:-1]].append(string)
    table = np.full((len(starts) + 1, len(letter_model.letter)), DEAD)
    table[START], fallback = START, {"": START}
    for start in starts:
        row = table[state[start]]
        row[:] = table[fallback[start]]
        for child in children[start]:
            (letter,) = letter_model.encode(child[-1])
            fallback[child] = row[letter]
            row[letter] = DEAD if child in forbidden or row[letter] == DEAD else state[child]
    table[:, GAP] = np.arange(len(table))
    return table


def search(
    letter_model: LetterModel,
    letters: str,
    shape: Shape,
    prefix: str,
    avoid: Ints,
    beams: int,
    width: int,
    random: np.random.Generator,
) -> Iterator[tuple[float, str]]:
    """Orderings with their mean score a step, best first; a space separates their parts."""
    symbols, counts = np.unique(
        [GAP] * shape.parts + letter_model.encode(letters), return_counts=True
    )
    steps, size, rows = int(counts.sum()), len(symbols), beams * width
    trigram = letter_model.trigram[np.ix_(symbols, symbols, symbols)]
    model = letter_model.step[np.ix_(symbols, symbols, symbols, symbols)].reshape(-1, size)
    cost = (model.reshape(size, *trigram.shape) + np.where(trigram < FLOOR, AWKWARD, 0)).astype(
        "f4"
    )
    cost[:, GAP, GAP] = model[0]  # the floor does not apply to a first letter
    cost = cost.reshape(-1, size)
    syllables = (letter_model.syllables if shape.strict else letter_model.short_runs)[:, symbols]
    avoid = avoid[:, symbols]
    with np.errstate(divide="ignore"):  # spending a letter that has run out scores -inf
        relief = BALANCE * np.log(np.arange(counts.max() + 1), dtype="f4")
    tilt = TILT * random.standard_normal((steps, beams, 1, size), dtype="f4")
    tilt[:, 0] = 0
    tilt -= BALANCE * letter_model.letter[symbols]
    for at, letter in enumerate(letter_model.encode(prefix)):
        tilt[at][..., symbols != letter] = -np.inf

    left = np.tile(counts, (rows, 1))
    rank, score = np.where(np.arange(rows) % width, -np.inf, 0).astype("f4"), np.zeros(rows)
    context, run = np.zeros(rows, int), np.zeros(rows, int)  # the last 3 symbols; the part's length
    sound, safety = np.full(rows, START), np.full(rows, START)
    spelled = np.zeros((rows, steps), np.uint8)
    for at in range(steps):
        later = left[:, GAP] - 1  # parts after this one
        to_come = steps - at - left[:, GAP]  # letters
        allowed = (syllables[sound] != DEAD) & (avoid[safety] != DEAD)
        allowed[:, GAP] &= (run >= shape.shortest) & (to_come <= later * shape.longest)
        allowed[:, 1:] &= ((run < shape.longest) & (to_come > later * shape.shortest))[:, None]
        options = np.where(allowed, rank[:, None] + cost[context] + relief[left], -np.inf)
        options = (options.reshape(beams, width, size) + tilt[at]).reshape(beams, -1)
        best = np.argpartition(options, -width, axis=1)[:, -width:]
        best = (best + np.arange(beams)[:, None] * width * size).ravel()
        rank, (parent, symbol) = options.ravel()[best], np.divmod(best, size)
        score = score[parent] + cost[context[parent], symbol]
        left, spelled = left[parent], spelled[parent]
        alive = np.flatnonzero(rank > -np.inf)
        left[alive, symbol[alive]] -= 1
        spelled[:, at] = symbol
        context = np.where(symbol == GAP, 0, (context[parent] * size + symbol) % size**3)
        run = np.where(symbol == GAP, 0, run[parent] + 1)
        sound, safety = syllables[sound[parent], symbol], avoid[safety[parent], symbol]

    written = {at: f" {letter_model.alphabet.letters}"[symbol] for at, symbol in enumerate(symbols)}
    for row in np.argsort(-score):
        if rank[row] > -np.inf:
            yield score[row] / steps, spelled[row, :-1].tobytes().decode().translate(written)
