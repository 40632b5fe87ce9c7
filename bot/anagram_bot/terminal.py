"""`find`, `name`, `check` and `rate` in the terminal. Each returns the exit status."""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from anagram_bot import wording
from anagram_bot.settings import Settings
from anagram_engine import usernames
from anagram_engine.errors import Refusal
from anagram_engine.files import replacing
from anagram_engine.languages import Languages
from anagram_engine.letters import compare
from anagram_engine.query import Answer, NameQuery, Query


def find(
    settings: Settings,
    phrase: Sequence[str],
    options: dict[str, Any],
    as_json: bool,
    gif: Path | None,
) -> int:
    gc.disable()  # start-up makes millions of objects and no garbage
    from anagram_engine.engine import Engine

    engine = Engine(settings.languages_dir, settings.models)
    options["language"] = options["language"] or settings.language
    language = engine.languages[options["language"]]

    def search(text: str) -> tuple[Sequence[Answer], float]:
        query = Query(text, **options)
        prepared = engine.prepare(query)
        if not gc.isenabled():
            engine.warm_up(query)
            gc.freeze()
            gc.enable()
        start = time.perf_counter()
        if not (answers := engine.find(query).answers):
            raise Refusal(prepared.no_answer)
        seconds = time.perf_counter() - start
        if digits := prepared.steering.phrase.digits:
            click.echo(wording.left_out(digits), err=True)
        if gif:
            from anagram_bot.animation import animate

            with replacing(gif) as draft:
                draft.write_bytes(animate(text, answers[0].text, language.alphabet))
        return answers, seconds

    return _each(phrase, search, as_json)


def name(settings: Settings, secret: Sequence[str], options: dict[str, Any], as_json: bool) -> int:
    options["language"] = options["language"] or settings.language
    language = Languages(settings.languages_dir)[options["language"]]
    _ = language.spelling.syllables  # start-up, not the first secret's work

    def generate(text: str) -> tuple[Sequence[Answer], float]:
        start = time.perf_counter()
        names = usernames.generate(NameQuery(text, **options), language)
        return names, time.perf_counter() - start

    click.echo(wording.NOT_A_SAFE, err=True)
    return _each(secret, generate, as_json)


def check(settings: Settings, first: str, second: str, code: str | None, as_json: bool) -> int:
    language = Languages(settings.languages_dir)[code or settings.language]
    result = compare(first, second, language.alphabet)
    as_data = {"anagrams": result.are_anagrams, **asdict(result)}
    click.echo(json.dumps(as_data) if as_json else wording.verdict(result))
    return not result.are_anagrams


def rate(settings: Settings, pair: Sequence[str], as_json: bool) -> int:
    from anagram_engine.engine import Engine

    engine = Engine(settings.languages_dir, settings.models)
    for fields in [pair] if pair else (line.split("\t") for line in _lines()):
        text, *others = (field.strip() for field in fields)
        try:
            if len(others) != 1:
                raise Refusal("A line needs a phrase and an answer, with one tab between them.")
            rating = engine.rate(text, answer := others[0])
        except Refusal as refusal:
            _report(refusal, text, as_json)
            if pair:
                return 1
            continue
        if as_json:
            click.echo(json.dumps({"input": text, "answer": answer, **asdict(rating)}))
        else:
            warning = " A search would leave it out as harmful." if rating.harmful else ""
            click.echo(f"{answer}: {wording.marks(rating)}{warning}")
    return 0


def _report(refusal: Refusal, text: str, as_json: bool) -> None:
    message = json.dumps({"input": text, "error": str(refusal)}) if as_json else str(refusal)
    click.echo(message, err=not as_json)


def _each(
    words: Sequence[str], solve: Callable[[str], tuple[Sequence[Answer], float]], as_json: bool
) -> int:
    """One refused phrase is a failure; among the lines of standard input it is only reported."""
    for text in [" ".join(words)] if words else _lines():
        if not words and not as_json:
            click.secho(text, bold=True)
        try:
            answers, seconds = solve(text)
        except Refusal as refusal:
            _report(refusal, text, as_json)
            if words:
                return 1
            continue
        if as_json:
            results = list(map(asdict, answers))
            click.echo(
                json.dumps({"input": text, "results": results, "seconds": round(seconds, 4)})
            )
        else:
            click.echo("\n".join("  " * (not words) + answer.text for answer in answers))
    return 0


def _lines() -> Iterable[str]:
    for number, raw in enumerate(sys.stdin.buffer, 1):
        try:
            line = raw.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise Refusal(f"Line {number} of the input is not UTF-8. Save it as UTF-8.") from None
        yield from filter(None, map(str.strip, line.split("\r")))
