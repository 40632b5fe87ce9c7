"""The `anagram` command. Each subcommand imports what it needs, so that help comes at once."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from anagram_bot.options import FIND, NAME
from anagram_db.errors import StorageError
from anagram_engine.errors import Refusal, Unavailable
from anagram_engine.query import MAX_COUNT, Effort, Method, NGramModel, Query, Rank, Style

if TYPE_CHECKING:
    from anagram_bot.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def settings() -> "Settings":
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    from anagram_bot.settings import ENV_FILE, Settings
    from anagram_engine.wordlists import read_text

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


def find_option(flag: str, kind: Any = str) -> Callable[[F], F]:
    name = flag.partition("/")[0].removeprefix("--").replace("-", "_")
    default = getattr(Query, name)
    return click.option(
        flag, type=kind, default=default, help=FIND[name], show_default=bool(default)
    )


def words_option(flag: str) -> Callable[[F], F]:
    """May be repeated."""
    help = FIND[flag.removeprefix("--").replace("-", "_")]
    return click.option(flag, multiple=True, callback=lambda _, __, v: " ".join(v), help=help)


count_option = find_option("--count", click.IntRange(1, MAX_COUNT))
language_option = click.option("--language", metavar="CODE", help=FIND["language"])
json_option = click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each.")
salvage_option = click.option(
    "--salvage", is_flag=True, help="Leave out damaged rows, instead of stopping at them."
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="anagram-bot")
def anagram() -> None:
    """Anagrams that read like real sentences, in Discord and here."""


@anagram.command()
@click.argument("phrase", nargs=-1)
@count_option
@find_option("--effort", click.Choice(get_args(Effort)))
@find_option("--rank", click.Choice(get_args(Rank)))
@find_option("--method", click.Choice(get_args(Method)))
@language_option
@words_option("--include")
@words_option("--exclude")
@words_option("--starts-with")
@find_option("--max-words", int)
@find_option("--min-length", int)
@find_option("--names/--no-names", bool)
@find_option("--eta", float)
@find_option("--steps", int)
@find_option("--bound/--no-bound", bool)
@find_option("--ngram-model", click.Choice(get_args(NGramModel)))
@find_option("--threshold", float)
@click.option("--gif", type=FILE, help="Also write an animation of the best answer.")
@json_option
def find(phrase: tuple[str, ...], as_json: bool, gif: Path | None, **options: Any) -> None:
    """Find anagrams of PHRASE, or of each line of standard input."""
    from anagram_bot import terminal

    if gif and not phrase:
        raise click.UsageError("--gif needs a PHRASE.")
    sys.exit(terminal.find(settings(), phrase, options, as_json, gif))


@anagram.command()
@click.argument("secret", nargs=-1)
@count_option
@click.option("--style", type=click.Choice(get_args(Style)), default="auto", help=NAME["style"])
@click.option("--prefix", default="", help=NAME["prefix"])
@click.option("--seed", type=int, help=NAME["seed"])
@language_option
@json_option
def name(secret: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Make usernames that hide SECRET, or each line of standard input."""
    from anagram_bot import terminal

    sys.exit(terminal.name(settings(), secret, options, as_json))


@anagram.command()
@click.argument("first")
@click.argument("second")
@language_option
@json_option
def check(first: str, second: str, language: str | None, as_json: bool) -> None:
    """Say whether two phrases are anagrams. Exits with 1 if they are not."""
    from anagram_bot import terminal

    sys.exit(terminal.check(settings(), first, second, language, as_json))


@anagram.command()
@click.argument("pair", metavar="[PHRASE ANSWER]", nargs=-1)
@json_option
def rate(pair: tuple[str, ...], as_json: bool) -> None:
    """Rate ANSWER as an anagram of PHRASE, or each line "phrase<TAB>answer" of standard input."""
    from anagram_bot import terminal

    if len(pair) not in (0, 2):
        raise click.UsageError("Give a PHRASE and an ANSWER, each in quotes, or neither.")
    sys.exit(terminal.rate(settings(), pair, as_json))


@anagram.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--language", metavar="CODE", required=True, help="A code such as sv or en-dickens.")
@click.option("--encoding", default="utf-8", show_default=True, help="The files' encoding.")
@click.option("--letters", help="Accented letters that stay distinct, such as åäö.")
def train(files: tuple[Path, ...], language: str, encoding: str, letters: str | None) -> None:
    """Learn a language from plain text."""
    from anagram_engine import training

    made = training.train(language, files, settings().languages_dir, encoding, letters)
    click.echo(f"Learned {made.words:,} words from {made.tokens:,}, with letters {made.alphabet}.")
    click.echo(f"Saved {made.file}")


@anagram.command()
def bot() -> None:
    """Run the Discord bot. Needs DISCORD_TOKEN."""
    from anagram_bot import client

    client.run(settings())


@anagram.command()
def doctor() -> None:
    """Check the settings, token, database, key, models and device."""
    from anagram_bot import diagnosis

    sys.exit(diagnosis.run(settings))


@anagram.command()
@click.argument("file", type=FILE)
@salvage_option
def backup(file: Path, salvage: bool) -> None:
    """Copy the database to a SQLite FILE, even while the bot runs."""
    from anagram_bot import upkeep

    upkeep.backup(settings(), file, salvage)


@anagram.command()
@click.argument("file", type=EXISTING_FILE)
@salvage_option
def restore(file: Path, salvage: bool) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from anagram_bot import upkeep

    upkeep.restore(settings(), file, salvage)


@anagram.command()
def rotate_key() -> None:
    """Encrypt everything again with a new key. Stop the bot first."""
    from anagram_bot import upkeep

    upkeep.rotate_key(settings())


def main() -> None:
    try:
        anagram(prog_name="anagram")
    except (Refusal, Unavailable, StorageError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        status = 1
    except SystemExit as stop:
        status = int(stop.code or 0)
    # Unloading torch takes a second, and a model's download cannot be interrupted: skip both.
    sys.stderr.flush()
    os._exit(status)
