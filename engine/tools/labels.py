"""Labelled answers, and the sheets that a labeller fills in by `engine/labels/rubric.md`.

    anagram find --json --count 12 < inputs.txt > answers.jsonl
    python engine/tools/labels.py deal sheets answers.jsonl
    python engine/tools/labels.py collect sheets engine/labels/round-9.tsv

The labeller of `sheets/1.txt` writes `sheets/1.rated`.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from anagram_engine.letters import LATIN, Alphabet

FOLDER = Path(__file__).parents[1] / "labels"
RATING = re.compile(r"(\d+) ([1-5])([0-2])(x?)")


class Label(NamedTuple):
    input: str
    answer: str
    sense: float  # each is a mean where two labellers rated the answer
    spark: float
    harmful: float

    @property
    def is_anagram(self) -> bool:
        read = Alphabet(LATIN).read
        return sorted(read(self.input).letters) == sorted(read(self.answer).letters)


def read(files: Iterable[Path]) -> list[Label]:
    rows = (line.split("\t") for file in files for line in file.read_text("utf-8").splitlines()[1:])
    return [Label(phrase, answer, *map(float, marks)) for phrase, answer, *marks in rows]


def write(file: Path, labels: Iterable[Label]) -> None:
    rows = [Label._fields, *sorted(labels)]
    file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")


@click.group()
def main() -> None:
    """Turn answers into sheets, and filled-in sheets into labels."""


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--sheets", default=8, show_default=True)
def deal(folder: Path, files: tuple[Path, ...], sheets: int) -> None:
    """Shuffle the files' answers together, so that nothing shows where each came from."""
    answers: dict[str, set[str]] = defaultdict(set)
    for file in files:
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            answers[row["input"]].update(result["text"] for result in row.get("results", []))
    chance = random.Random(0)
    phrases = [phrase for phrase in answers if answers[phrase]]
    chance.shuffle(phrases)
    folder.mkdir(parents=True)
    for sheet in range(sheets):
        lines, number = [], 0
        for phrase in phrases[sheet::sheets]:
            lines.append(f"## {phrase}\n")
            for answer in chance.sample(sorted(answers[phrase]), len(answers[phrase])):
                number += 1
                lines.append(f"{number} {answer}\n")
        (folder / f"{sheet + 1}.txt").write_text("".join(lines), "utf-8")


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
def collect(folder: Path, file: Path) -> None:
    """Write the ratings of the folder's sheets to a file of labels."""
    labels = []
    for rated in folder.glob("*.rated"):
        marks = {
            number: (int(sense), int(spark), int(harm == "x"))
            for number, sense, spark, harm in RATING.findall(rated.read_text("utf-8"))
        }
        for line in rated.with_suffix(".txt").read_text("utf-8").splitlines():
            number, _, text = line.partition(" ")
            if number == "##":
                phrase = text
            elif number in marks:
                labels.append(Label(phrase, text, *marks[number]))
            else:
                click.echo(f"{rated} has no rating for line {number}.", err=True)
    write(file, labels)


if __name__ == "__main__":
    main()
