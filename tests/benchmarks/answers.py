"""What the terminal's commands answer, and how quickly."""

import json
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.figures import spread
from tests.helpers import letters, words

ANAGRAM = Path(sys.executable).with_name("anagram")

# English syllables' beginnings and endings as spelled, written out apart from the model's own.
ONSET = (
    "[bcfgkp]l|[bcdfgkpt]r|s?[cpt]h|[cpst]hr|s[cklmnpqtw]|s[cpt]r|spl|[dt]w|sh|wh|wr|kn|gh|rh|ps|."
)
CODA = (
    "(?:[lnr]?(?:[cst]h|[bcdfgkmnpstv])|ck|ct|ff|ft|ght?|mb|mp|pt|rl|s[kmpst]|tch|tt|tz|w[kln]?|ll|rr"
    "|gn|ph|[hlrxz])s?"
)


def run(command, phrases, *options):
    done = subprocess.run(
        [ANAGRAM, command, "--json", *options],
        input="\n".join(phrases),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def timed(command, phrases, *options):
    rows = run(command, phrases, *options)
    return rows, spread([row["seconds"] for row in rows if "seconds" in row])


def apt(pairs, options):
    known = defaultdict(list)
    for phrase, answer in (pair.split("\t") for pair in pairs):
        if len(letters(phrase)) <= 20:
            known[phrase.lower()].append(sorted(words(answer)))
    rows, times = timed("find", known, "--rank", "apt", "--count", "10", *options)
    hits = sum(
        any(
            sorted(words(result["text"])) in known[row["input"]]
            for result in row.get("results", [])
        )
        for row in rows
    )
    return {"inputs": len(rows), "in_top_ten": hits, "share": round(hits / len(rows), 3)} | times


def name(secrets):
    def hides(secret, name):
        joined, flat = "".join(words(secret)), "".join(words(name))
        telling = [joined[at : at + 4] for at in range(len(joined) - 3)]
        telling += [word for word in words(secret) if len(word) > 2]
        return letters(name) == letters(secret) and not any(part in flat for part in telling)

    def sayable(word):
        first, *inner, last = re.split("[aeiouy]+", word)
        patterns = [f"({ONSET})?", *[f"({CODA})?({ONSET})?"] * len(inner), f"({CODA})?"]
        return all(map(re.fullmatch, patterns, [first, *inner, last], strict=True))

    rows, times = timed("name", secrets)
    made = [(row["input"], [result["text"] for result in row.get("results", [])]) for row in rows]
    fine = [all(map(sayable, words(name))) for _, names in made for name in names]
    return {
        "secrets": len(rows),
        "with_five_good": sum(sum(hides(secret, n) for n in names) == 5 for secret, names in made),
        "sayable": round(statistics.fmean(fine), 3),
    } | times
