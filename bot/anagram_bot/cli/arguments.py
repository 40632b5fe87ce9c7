"""What commands are given: options, settings, and lines of standard input."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
lazy from pydantic import ValidationError
lazy from pydantic_settings import SettingsError

from anagram_engine.errors import Refusal
from anagram_engine.options import Option, declared
lazy from anagram_bot.settings import ENV_FILE, Settings
lazy from anagram_engine.language.wordlists import read_text

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each.")


def language_option(help: str) -> Decorator:
    """With none given, a command takes the settings'."""
    return click.option("--language", metavar="CODE", help=help)


def options_of(query: type) -> Decorator:
    """A flag for each of a query's fields but its text."""

    def decorate(command: Command) -> Command:
        for option in reversed(declared(query)):
            if not option.is_required:
                command = _flag(option)(command)
        return command

    return decorate


def _flag(option: Option) -> Decorator:
    flag, about = f"--{option.label}", option.about
    if option.name == "language":
        return language_option(about.description)
    if about.is_words:
        return click.option(flag, multiple=True, callback=_joined, help=about.description)
    kind: Any = option.kind
    if option.choices:
        kind = click.Choice(option.choices)
    elif kind is int and about.least is not None and about.most is not None:
        kind = click.IntRange(int(about.least), int(about.most))
    elif kind is bool:
        flag += f"/--no-{option.label}"
    shown = bool(option.default)
    return click.option(
        flag, type=kind, default=option.default, show_default=shown, help=about.description
    )


def _joined(_context: click.Context, _flag: click.Parameter, parts: tuple[str, ...]) -> str:
    return " ".join(parts)


def read_settings() -> Settings:
    if ENV_FILE.is_file():
        read_text(ENV_FILE)  # for its refusal, which names the file and the line
    try:
        return Settings()
    except ValidationError as error:
        faults = (
            "".join(f"ANAGRAM_{name}: ".upper() for name in fault["loc"][:1]) + fault["msg"]
            for fault in error.errors()
        )
        raise click.ClickException("; ".join(faults)) from None
    except SettingsError:
        raise click.ClickException(
            'ANAGRAM_LANGUAGE_MODELS: use JSON, like {"sv": "NAME"}'
        ) from None


def input_lines() -> Iterator[str]:
    for number, raw in enumerate(sys.stdin.buffer, 1):
        try:
            line = raw.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise Refusal(f"Line {number} of the input is not UTF-8. Save it as UTF-8.") from None
        yield from filter(None, map(str.strip, line.split("\r")))
