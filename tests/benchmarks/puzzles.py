"""The solver in process, beside Debian's `an` on the same words, and pen names."""

import random
import shutil
import statistics
import subprocess
import tempfile
import time

from anagram_engine import usernames
from anagram_engine.engine import Engine
from anagram_engine.names import census
from anagram_engine.query import NameQuery, SolveQuery
from tests.benchmarks.figures import spread
from tests.helpers import letters, words


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def solve(phrases):
    engine, chance = Engine(), random.Random(0)
    (word_list := engine.languages["en"].word_list).prepare()
    pool = "".join(letters(" ".join(phrases)))

    def racks(size):
        return ["".join(chance.sample(pool, size)) for _ in range(30)]

    cases = {
        "one word, 13 letters and two blanks": [SolveQuery(f"{rack}??") for rack in racks(13)],
        "the same, partial": [SolveQuery(f"{rack}??", partial=True) for rack in racks(13)],
        "three lengths, 20 letters": [SolveQuery(rack, lengths="6,7,7") for rack in racks(20)],
        "every word within 15 letters": [SolveQuery(rack, partial=True) for rack in racks(15)],
    }
    figures = {
        name: spread([seconds(engine.solve, q) for q in each]) for name, each in cases.items()
    }
    if an := shutil.which("an") or shutil.which("/usr/games/an"):
        with tempfile.NamedTemporaryFile("w") as file:
            print(*word_list.words, sep="\n", file=file, flush=True)
            commands = (
                [an, "-w", "-d", file.name, q.letters]
                for q in cases["every word within 15 letters"]
            )
            figures["an, every word within 15 letters"] = spread(
                [
                    seconds(subprocess.run, command, capture_output=True, check=True)
                    for command in commands
                ]
            )
    return figures


def pen_names(secrets):
    english, people = Engine().languages["en"], census.load()
    given, surnames = set(people.given.texts), set(people.surnames.texts)

    def is_real(first, *rest):
        return (
            first in given
            and rest[-1] in surnames
            and all(len(m) == 1 or m in given for m in rest[:-1])
        )

    def make(secret):
        made = usernames.generate(NameQuery(secret, style="person", seed=1), english)
        return [words(name.text) for name in made]

    names = {secret: make(secret) for secret in secrets}
    short = [made for secret, made in names.items() if len(letters(secret)) <= 16]
    return {
        "wholly_real_in_five": round(
            statistics.fmean(any(is_real(*n) for n in m) for m in short), 2
        ),
        "real_given_name_first": round(
            statistics.fmean(m[0][0] in given for m in names.values()), 2
        ),
    } | spread([seconds(make, secret) for secret in secrets])
