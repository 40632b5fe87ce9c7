"""The `anagram` command. Its imports are lazy, so help comes at once and each pays for its own."""

import atexit
import os
import sys

import click

from anagram_bot.cli import answering, operating
from anagram_db.errors import StorageError
from anagram_engine.errors import Refusal, Unavailable

anagram = click.CommandCollection(
    "anagram",
    sources=[answering.commands, operating.commands],
    help="Anagrams that read like real sentences, in Discord and here.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(package_name="anagram-bot")(anagram)


def main() -> None:
    try:
        anagram(prog_name="anagram")
    except (Refusal, Unavailable, StorageError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        status = 1
    except SystemExit as stop:
        status = int(stop.code or 0)
    # Unloading torch takes a second, and a model's download cannot be interrupted: skip both.
    atexit._run_exitfuncs()  # or Python warns that a progress bar's lock has leaked
    sys.stderr.flush()
    os._exit(status)
