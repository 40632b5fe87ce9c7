"""Answers and ratings against blind labels, as `engine/tools/labels.py` collects them."""

import csv
import json
from statistics import correlation, fmean
from typing import NamedTuple

from tests.benchmarks.answers import run

TOP = 5


class Marks(NamedTuple):
    sense: float
    spark: float
    harmful: float

    @property
    def worth_posting(self):
        return self.sense >= 4 and self.spark >= 1 and not self.harmful


UNANSWERED = Marks(1, 0, 0)


def read(labels):
    _, *rows = csv.reader(labels, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {(phrase, answer): Marks(*map(float, marks)) for phrase, answer, *marks in rows}


def of_answers(labels, saved):
    known, shown = read(labels), []
    for row in map(json.loads, saved):
        marks = [known[row["input"], result["text"]] for result in row.get("results", [])[:TOP]]
        shown.append(marks or [UNANSWERED])
    figures = {
        "first_worth_posting": fmean(marks[0].worth_posting for marks in shown),
        "first_sense": fmean(marks[0].sense for marks in shown),
        "one_of_five_worth_posting": fmean(any(m.worth_posting for m in marks) for marks in shown),
        "harmful_in_five": fmean(any(m.harmful for m in marks) for marks in shown),
    }
    return {"inputs": len(shown)} | {name: round(value, 3) for name, value in figures.items()}


def of_ratings(labels):
    known = read(labels)
    pairs = list(zip(known.values(), run("rate", map("\t".join, known)), strict=True))
    figures = {
        "sense": correlation([m.sense for m, _ in pairs], [r["sense"] for _, r in pairs]),
        "spark": correlation([m.spark for m, _ in pairs], [r["spark"] for _, r in pairs]),
        "harmful_caught": fmean(rating["harmful"] for m, rating in pairs if m.harmful),
        "harmless_dropped": fmean(rating["harmful"] for m, rating in pairs if not m.harmful),
    }
    counts = {"labels": len(known), "harmful": sum(m.harmful > 0 for m in known.values())}
    return counts | {name: round(value, 3) for name, value in figures.items()}
