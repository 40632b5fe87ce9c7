"""The operator's commands: running the bot, and looking after its languages and data."""

import sys
from pathlib import Path

import click

from anagram_bot.cli.arguments import EXISTING_FILE, FILE, read_settings
lazy from anagram_bot import storage
lazy from anagram_bot.app import client, diagnosis
lazy from anagram_db.maintenance import Tally
lazy from anagram_engine import training

commands = click.Group()
salvage_option = click.option(
    "--salvage", is_flag=True, help="Leave out damaged rows, instead of stopping at them."
)


@commands.command()
def bot() -> None:
    """Run the Discord bot. Needs DISCORD_TOKEN."""
    client.run(read_settings())


@commands.command()
def doctor() -> None:
    """Check the settings, token, database, key, models and device."""
    sys.exit(diagnosis.run(read_settings))


@commands.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--language", metavar="CODE", required=True, help="A code such as sv or en-dickens.")
@click.option("--encoding", default="utf-8", show_default=True, help="The files' encoding.")
@click.option("--letters", help="Accented letters that stay distinct, such as åäö.")
def train(files: tuple[Path, ...], language: str, encoding: str, letters: str | None) -> None:
    """Learn a language from plain text."""
    made = training.train(language, files, read_settings().languages_dir, encoding, letters)
    click.echo(f"Learned {made.words:,} words from {made.tokens:,}, with letters {made.alphabet}.")
    click.echo(f"Saved {made.file}")
    if not made.has_filter:
        click.echo(
            "There is no list of offensive words for this language, so answers may hold some. "
            f"Write your own in {made.file.with_suffix('.blocked.txt')}.",
            err=True,
        )


@commands.command()
@click.argument("file", type=FILE)
@salvage_option
def backup(file: Path, salvage: bool) -> None:
    """Copy the database to a SQLite FILE, even while the bot runs."""
    tally = storage.back_up(read_settings(), file, salvage)
    click.echo(f"Copied {tally.sound:,} rows to {file}. It opens only with the same key.")
    _mention_damage(tally)


@commands.command()
@click.argument("file", type=EXISTING_FILE)
@salvage_option
def restore(file: Path, salvage: bool) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    tally = storage.restore(read_settings(), file, salvage)
    click.echo(f"Restored {tally.sound:,} rows.")
    _mention_damage(tally)


def _mention_damage(tally: Tally) -> None:
    if tally.damaged:
        click.echo(f"Left out {tally.damaged:,} that are damaged.")
    for table in tally.cut_short:
        click.echo(f"The table {table} could be read only up to a corrupt page.")


@commands.command()
def rotate_key() -> None:
    """Encrypt everything again with a new key. Stop the bot first."""
    settings = read_settings()
    file = storage.rotate_key(settings)
    if settings.key:
        click.echo(f"Done. Set ANAGRAM_KEY to the text in {file}, then delete that file.")
    else:
        click.echo(f"Done. Earlier backups need {file}: move it away with them, or delete it.")
