"""Opening the configured database; `anagram backup`, `restore` and `rotate-key`."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from anagram_bot.settings import Settings
from anagram_db import maintenance
from anagram_db.database import Database, sqlite_url
from anagram_db.errors import StorageError
from anagram_db.vault import Vault, make_key_file


@asynccontextmanager
async def opened(settings: Settings, url: URL | None = None) -> AsyncIterator[Database]:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"No data folder ({error}). Set ANAGRAM_DATA_DIR.") from error
    database = await Database.open(url or settings.database, settings.key_text, settings.key_file)
    try:
        yield database
    except DBAPIError as error:
        raise StorageError(f"The database failed: {error.orig}.") from error
    finally:
        await database.close()


def _require_database(settings: Settings) -> None:
    """Opening a missing one would make it, and hide that the settings point elsewhere."""
    if not settings.database_url and not settings.database_file.exists():
        raise StorageError(f"There is no database in {settings.data_dir}. Set ANAGRAM_DATA_DIR.")


def backup(settings: Settings, file: Path) -> None:
    async def copy() -> int:
        async with opened(settings) as source:
            return await maintenance.back_up(source, file, settings.key_text, settings.key_file)

    _require_database(settings)
    click.echo(f"Copied {asyncio.run(copy()):,} rows to {file}. It opens only with the same key.")


def restore(settings: Settings, file: Path) -> None:
    async def copy() -> int:
        async with opened(settings, sqlite_url(file)) as source, opened(settings) as target:
            return await maintenance.copy(source, target)

    click.echo(f"Restored {asyncio.run(copy()):,} rows.")


def rotate_key(settings: Settings) -> None:
    """Both keys are on disk before the database changes, so a crash loses neither."""
    pending = settings.key_file.with_suffix(".new")

    async def rotate() -> None:
        async with opened(settings) as database:
            if not pending.exists():
                make_key_file(pending)
            if Vault(pending.read_text()).digest("") == database.vault.digest(""):
                raise StorageError(f"{pending} holds the key in use. Move it away first.")
            await maintenance.rotate(database, Vault(pending.read_text()))

    _require_database(settings)
    asyncio.run(rotate())
    if settings.key:
        click.echo(f"Done. Set ANAGRAM_KEY to the text in {pending}, then delete that file.")
        return
    retired = settings.key_file.with_suffix(f".until-{time.time_ns() // 10**6}")
    retired.hardlink_to(settings.key_file)
    pending.replace(settings.key_file)
    click.echo(f"Done. Earlier backups need {retired}: move it away with them, or delete it.")
