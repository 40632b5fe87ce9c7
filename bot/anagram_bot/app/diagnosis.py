"""`anagram doctor`: each check says what it found, or how to mend it."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial

import click

from anagram_bot.app import client
from anagram_bot.settings import Settings
from anagram_bot.storage import lacks_database, opened
from anagram_db import maintenance
from anagram_db.errors import NotSetUp, StorageError
from anagram_db.vault import Vault
from anagram_engine.engine import Engine
from anagram_engine.errors import Refusal, Unavailable
from anagram_engine.query import Query

LOW_DISK = 200 * 2**20  # bytes


def run(read_settings: Callable[[], Settings]) -> int:
    def passes(subject: str, check: Callable[[], str]) -> bool:
        try:
            click.echo(f"ok    {subject}: {check()}")
        except (click.ClickException, Refusal, Unavailable, StorageError, OSError) as error:
            click.echo(f"FAIL  {subject}: {error}")
            return False
        return True

    if not passes("settings", lambda: f"data in {read_settings().data_dir}"):
        return 1
    settings = read_settings()
    engine = Engine(settings.languages_dir, settings.models)
    checks: dict[str, Callable[[], str]] = {
        "data folder": lambda: _folder(settings),
        "token": lambda: asyncio.run(_token(settings)),
        "database": lambda: asyncio.run(_database(settings)),
        "key": lambda: _key(settings),
        "device": lambda: _device(engine),
    }
    for code in dict.fromkeys([settings.language, *engine.languages.installed()]):
        checks[f"model for {code}"] = partial(_search, engine, code)
    passed = [passes(subject, check) for subject, check in checks.items()]
    return 0 if all(passed) else 1


def _folder(settings: Settings) -> str:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.data_dir).close()
    except OSError as error:
        raise StorageError(f"{error}. Make it writable, or set ANAGRAM_DATA_DIR.") from error
    if (free := shutil.disk_usage(settings.data_dir).free) < LOW_DISK:
        raise StorageError(f"only {free // 2**20} MB are free. Make room on its disk.")
    return f"writable, {free / 2**30:.1f} GB free"


async def _token(settings: Settings) -> str:
    async with client.make_client(settings) as connection:
        await client.log_in(connection, settings)
        return f"logs in as {connection.user}"


async def _database(settings: Settings) -> str:
    if lacks_database(settings):
        return "none yet; `anagram bot` makes it"
    try:
        async with opened(settings, "read only") as database:
            rows = await maintenance.verify(database)
    except NotSetUp:
        return "empty; `anagram bot` sets it up"
    return f"{database.engine.dialect.name}; all {rows:,} rows open with the key"


async def _is_set_up(settings: Settings) -> bool:
    try:
        async with opened(settings, "read only"):
            return True
    except StorageError as error:
        return not isinstance(error, NotSetUp) and not lacks_database(settings)


def _key(settings: Settings) -> str:
    file = settings.key_file
    if settings.key_text:
        Vault(settings.key_text)
        return "from ANAGRAM_KEY"
    if not file.exists():
        if asyncio.run(_is_set_up(settings)):
            raise StorageError(f"{file} is missing. Put it back, or set ANAGRAM_KEY.")
        return "none yet; `anagram bot` makes it"
    Vault.from_file(file)
    if os.name == "posix" and file.stat().st_mode & 0o077:
        raise StorageError(f"others can read it. Run: chmod 600 {file}")
    return f"in {file}; keep a copy, apart from the backups"


def _device(engine: Engine) -> str:
    if engine.models.passed_over:
        raise Unavailable(
            f"{engine.models.passed_over} The CPU is used. Install a torch that supports the card, "
            "or set ANAGRAM_DEVICE=cpu."
        )
    return str(engine.models.device)


def _search(engine: Engine, code: str) -> str:
    engine.warm_up(query := Query("", language=code))
    _ = engine.languages[code].letter_model  # the rest of its file
    return ", ".join(dict.fromkeys(engine.method(query).model_names)) or "n-grams"
