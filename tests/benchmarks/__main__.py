"""`python -m tests.benchmarks`: every figure in `docs/performance.md`."""

import asyncio
import importlib
import inspect
import json
from pathlib import Path

import click

PHRASES = click.argument("phrases", type=click.File(encoding="utf-8-sig"))
LABELS = click.argument("labels", type=click.File(encoding="utf-8"))
OTHER = click.argument("other", type=click.Path(exists=True, file_okay=False, path_type=Path))
PASS_THROUGH = {"ignore_unknown_options": True}


def report(module, function, *arguments):
    figures = getattr(importlib.import_module(f"tests.benchmarks.{module}"), function)(*arguments)
    click.echo(json.dumps(asyncio.run(figures) if inspect.iscoroutine(figures) else figures))


def lines(file):
    return [line.strip() for line in file if line.strip()]


@click.group()
def benchmarks():
    """Run these with nothing else going on."""


@benchmarks.command(context_settings=PASS_THROUGH)
@PHRASES
@OTHER
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--count", default="5")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def find(phrases, other, folder, count, options):
    """Time `anagram find OPTIONS` against OTHER's default search. The answers go into FOLDER."""
    report("versus", "compare", lines(phrases), other, folder, count, options)


@benchmarks.command()
@OTHER
def start(other):
    """Time a whole `anagram find` here and in the checkout OTHER."""
    report("versus", "whole_command", other)


@benchmarks.command()
@PHRASES
def neighbour(phrases):
    """How much a second copy of the program slows a search."""
    report("versus", "beside_a_copy", lines(phrases))


@benchmarks.command()
@PHRASES
def overtake(phrases):
    """How much four heavy searches slow a quick one."""
    report("batching", "behind_heavy", lines(phrases))


@benchmarks.command()
@PHRASES
def gil(phrases):
    """The time that a search spends in Python and numpy."""
    report("batching", "gil", lines(phrases))


@benchmarks.command()
@LABELS
@click.argument("answers", type=click.File(encoding="utf-8"))
def quality(labels, answers):
    """How good the answers that `find` saved are, by their labels."""
    report("quality", "of_answers", labels, answers)


@benchmarks.command()
@LABELS
def rate(labels):
    """How well `anagram rate` agrees with labels."""
    report("quality", "of_ratings", labels)


@benchmarks.command(context_settings=PASS_THROUGH)
@PHRASES
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def apt(phrases, options):
    """How often a known anagram is in the top ten. Each line is: input, tab, answer."""
    report("answers", "apt", lines(phrases), options)


@benchmarks.command()
@PHRASES
def name(phrases):
    """Exactness, sayability and time of `anagram name`."""
    report("answers", "name", lines(phrases))


@benchmarks.command()
@PHRASES
@click.option("--at-once", default=16, show_default=True)
@click.option("--random-weights", is_flag=True, help="The real architectures, with no download.")
def executor(phrases, at_once, random_weights):
    """Searches one after another against searches at once, on the best device at hand."""
    report("batching", "compare", lines(phrases), at_once, random_weights)


@benchmarks.command()
@PHRASES
@click.argument("picture", type=click.Path(dir_okay=False))
@click.option("--seconds", default=30.0, show_default=True, help="For each phrase and method.")
def dfs(phrases, picture, seconds):
    """Plot best score against time, for the default search and the paper's."""
    report("anytime", "plot", lines(phrases), picture, seconds)


@benchmarks.command()
@PHRASES
def solve(phrases):
    """The solver's times, on random racks of the phrases' letters."""
    report("puzzles", "solve", lines(phrases))


@benchmarks.command()
@PHRASES
def person(phrases):
    """How often `style: person` gives a real name, and how quickly."""
    report("puzzles", "pen_names", lines(phrases))


@benchmarks.command()
def terminal():
    """Whole-process times of the terminal's commands."""
    report("waits", "terminal")


@benchmarks.command()
@PHRASES
def bot(phrases):
    """Acknowledgement, cached replies, each command's time and the bot's memory."""
    report("waits", "discord", lines(phrases))


@benchmarks.command()
def history():
    """Pages and searches for a user with 5,000 entries among a million."""
    report("waits", "history")


@benchmarks.command()
@click.argument("case", type=click.Choice(["crowd", "flood", "soak", "kill"]))
@PHRASES
def load(case, phrases):
    """50 users at once; 1,000 commands in 10 s; 10,000 mixed commands; 50 kills during saves."""
    report("load", case, lines(phrases))


benchmarks()
