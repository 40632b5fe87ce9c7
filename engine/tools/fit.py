"""Fit the judge to `engine/labels`, teach its student, and write both into the package.

python3 run.py python engine/tools/fit.py
"""

import random

import click
import fit_judge
import fit_student
import labels
import torch

from anagram_engine.engine import Engine


@click.command()
@click.option("--inputs", type=click.IntRange(50), help="Use only this many, for a quick trial.")
def main(inputs: int | None) -> None:
    """Refit the judge and its student, and print how the judge does on held-out inputs."""
    torch.manual_seed(0)
    engine, rated = Engine(), labels.read(sorted(labels.FOLDER.glob("*.tsv")))
    texts = sorted({label.input for label in rated})
    chosen = set(random.Random(0).sample(texts, len(texts))[:inputs])
    rated = [label for label in rated if label.input in chosen]
    click.echo(fit_judge.refit(rated, engine.languages["en"]))
    # The engine has loaded no model yet, so it reads the new judge.
    fit_student.refit(engine, rated)


if __name__ == "__main__":
    main()
