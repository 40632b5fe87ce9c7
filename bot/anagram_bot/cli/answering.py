"""`find`, `solve`, `name`, `check` and `rate`."""

import gc
import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import click

from anagram_bot.cli.arguments import (
    FILE,
    input_lines,
    json_option,
    language_option,
    options_of,
    read_settings,
)
from anagram_engine.errors import Refusal
from anagram_engine.query import Answer, NameQuery, Query, SolveQuery
lazy from anagram_bot.views import wording
lazy from anagram_bot.views.animation import animate
lazy from anagram_engine import solver, usernames
lazy from anagram_engine.engine import Engine
lazy from anagram_engine.files import replacing
lazy from anagram_engine.language.languages import Language, Languages
lazy from anagram_engine.letters import compare
lazy from anagram_engine.names import census

commands = click.Group()


@dataclass
class Outcome:
    """Of one input."""

    answers: Sequence[Answer]
    seconds: float
    lines: list[str]  # how they are printed
    remarks: list[str] = field(default_factory=list)  # for people, on standard error
    extras: dict[str, Any] = field(default_factory=dict)  # for the JSON


@commands.command()
@click.argument("phrase", nargs=-1)
@options_of(Query)
@click.option("--gif", type=FILE, help="Also write an animation of the best answer.")
@json_option
def find(phrase: tuple[str, ...], as_json: bool, gif: Path | None, **options: Any) -> None:
    """Find anagrams of PHRASE, or of each line of standard input."""
    if gif and not phrase:
        raise click.UsageError("--gif needs a PHRASE.")
    gc.disable()  # start-up makes millions of objects and no garbage
    settings = read_settings()
    engine = Engine(settings.languages_dir, settings.models)
    options["language"] = options["language"] or settings.language
    language = engine.languages[options["language"]]

    def search(text: str) -> Outcome:
        query = Query(text, **options)
        prepared = engine.prepare(query)
        if not gc.isenabled():
            engine.warm_up(query if phrase else replace(query, text=""))
            gc.freeze()
            gc.enable()
        start = time.perf_counter()
        answers = engine.find(query).answers
        near = engine.near(query, len(answers))
        if not answers and not near:
            raise Refusal(prepared.no_answer)
        outcome = Outcome(answers, time.perf_counter() - start, [a.text for a in answers])
        if not answers:
            outcome.extras["error"] = "Those letters make no exact anagram."
            outcome.remarks.append(outcome.extras["error"])
        if near:
            outcome.extras["near"] = list(map(asdict, near))
            outcome.remarks += [f"Near: {wording.near(each, text)}" for each in near]
        if digits := prepared.steering.phrase.digits:
            click.echo(wording.left_out(digits), err=True)
        if gif and answers:
            with replacing(gif) as draft:
                draft.write_bytes(animate(text, answers[0].text, language.alphabet))
        return outcome

    _answer_each(phrase, search, as_json)


@commands.command()
@click.argument("letters", nargs=-1)
@options_of(SolveQuery)
@json_option
def solve(letters: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """List the words that LETTERS make, or each line of standard input. ? is a blank."""
    language = _language(options["language"])
    options["language"] = language.code
    word_list = language.word_list  # start-up, not the first puzzle's work
    if not letters:
        word_list.prepare()

    def solutions(text: str) -> Outcome:
        start, found = time.perf_counter(), solver.solve(SolveQuery(text, **options), language)
        if not found.answers:
            raise Refusal(wording.UNSOLVABLE)
        seconds, lines = time.perf_counter() - start, list(map(wording.solution, found.answers))
        more = "; --count shows more" if found.total > len(lines) else ""
        remark = f"{wording.counted(found.total)}{more}."
        return Outcome(found.answers, seconds, lines, [remark], {"total": found.total})

    _answer_each(letters, solutions, as_json)


@commands.command()
@click.argument("secret", nargs=-1)
@options_of(NameQuery)
@json_option
def name(secret: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Make usernames that hide SECRET, or each line of standard input."""
    language = _language(options["language"])
    options["language"] = language.code
    _ = language.letter_model.syllables  # start-up, not the first secret's work
    if options["style"] == "person":
        _ = census.load().surname_model.syllables

    def generate(text: str) -> Outcome:
        start = time.perf_counter()
        names, near = usernames.generate_with_near(NameQuery(text, **options), language)
        outcome = Outcome(names, time.perf_counter() - start, [name.text for name in names])
        if not names:
            outcome.extras["error"] = "Those letters make no sayable name."
        if near:
            outcome.extras["near"] = list(map(asdict, near))
            outcome.remarks += [wording.FEW_VOWELS, *map(wording.near, near)]
        return outcome

    click.echo(wording.NOT_A_SAFE, err=True)
    _answer_each(secret, generate, as_json)


@commands.command()
@click.argument("first")
@click.argument("second")
@language_option("Its alphabet.")
@json_option
def check(first: str, second: str, language: str | None, as_json: bool) -> None:
    """Say whether two phrases are anagrams. Exits with 1 if they are not."""
    alphabet = _language(language).alphabet
    result = compare(first, second, alphabet)
    as_data = {"anagrams": result.are_anagrams, **asdict(result)}
    click.echo(json.dumps(as_data) if as_json else wording.verdict(result))
    sys.exit(0 if result.are_anagrams else 1)


@commands.command()
@click.argument("pair", metavar="[PHRASE ANSWER]", nargs=-1)
@json_option
def rate(pair: tuple[str, ...], as_json: bool) -> None:
    """Rate ANSWER as an anagram of PHRASE, or each line "phrase<TAB>answer" of standard input."""
    if len(pair) not in (0, 2):
        raise click.UsageError("Give a PHRASE and an ANSWER, each in quotes, or neither.")
    settings = read_settings()
    engine = Engine(settings.languages_dir, settings.models)
    for fields in [pair] if pair else (line.split("\t") for line in input_lines()):
        text, *others = (field.strip() for field in fields)
        try:
            if len(others) != 1:
                raise Refusal("A line needs a phrase and an answer, with one tab between them.")
            rating = engine.rate(text, answer := others[0])
        except Refusal as refusal:
            _report(refusal, text, as_json)
            if pair:
                sys.exit(1)
            continue
        if as_json:
            click.echo(json.dumps({"input": text, "answer": answer, **asdict(rating)}))
        else:
            warning = " A search would leave it out as harmful." if rating.harmful else ""
            click.echo(f"{answer}: {wording.marks(rating)}{warning}")


def _report(refusal: Refusal, text: str, as_json: bool) -> None:
    message = json.dumps({"input": text, "error": str(refusal)}) if as_json else str(refusal)
    click.echo(message, err=not as_json)


def _language(name: str | None) -> Language:
    """For a command that needs no engine."""
    settings = read_settings()
    return Languages(settings.languages_dir)[name or settings.language]


def _answer_each(words: Sequence[str], answer: Callable[[str], Outcome], as_json: bool) -> None:
    """One phrase with no answer is a failure; among standard input's it is only reported."""
    indent = "" if words else "  "
    for text in [" ".join(words)] if words else input_lines():
        if not words and not as_json:
            click.secho(text, bold=True)
        try:
            outcome = answer(text)
        except Refusal as refusal:
            _report(refusal, text, as_json)
            if words:
                sys.exit(1)
            continue
        if as_json:
            row = {"input": text, "results": list(map(asdict, outcome.answers)), **outcome.extras}
            click.echo(json.dumps(row | {"seconds": round(outcome.seconds, 4)}))
        else:
            for line in outcome.lines:
                click.echo(indent + line)
            for remark in outcome.remarks:
                click.echo(indent + remark, err=True)
        if words and not outcome.answers:
            sys.exit(1)
