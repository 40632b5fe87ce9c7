"""The database that the settings name: opening it, backing it up, and changing its key."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from anagram_bot.settings import Settings
from anagram_db import maintenance
from anagram_db.connecting import Access, file_of, parse, sqlite_url
from anagram_db.database import Database
from anagram_db.errors import StorageError, WrongKey
from anagram_db.maintenance import Tally
from anagram_db.vault import Vault, make_key_file


def make_data_folder(settings: Settings) -> None:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"No data folder ({error}). Set ANAGRAM_DATA_DIR.") from error


@asynccontextmanager
async def opened(
    settings: Settings, access: Access = "shared", file: Path | None = None
) -> AsyncIterator[Database]:
    """The configured database, or another `file` that has its key."""
    if access != "read only":
        make_data_folder(settings)
    url = sqlite_url(file) if file else settings.database
    database = await Database.open(url, settings.key_text, settings.key_file, access)
    try:
        yield database
    except DBAPIError as error:
        raise StorageError(f"The database failed: {error.orig}.") from error
    finally:
        await database.close()


def lacks_database(settings: Settings) -> bool:
    file = file_of(parse(settings.database))
    return file is not None and not file.exists()


def _require_database(settings: Settings) -> None:
    """Opening a missing one would make it, and hide that the settings point elsewhere."""
    if lacks_database(settings):
        raise StorageError(f"There is no database in {settings.data_dir}. Set ANAGRAM_DATA_DIR.")


async def _back_up(settings: Settings, source: Path | None, file: Path, salvage: bool) -> Tally:
    async with opened(settings, "read only", source) as database:
        key = settings.key_text
        return await maintenance.back_up(database, file, key, settings.key_file, salvage)


def back_up(settings: Settings, file: Path, salvage: bool) -> Tally:
    _require_database(settings)
    return asyncio.run(_back_up(settings, None, file, salvage))


def restore(settings: Settings, file: Path, salvage: bool) -> Tally:
    async def by_way_of(scratch: Path) -> Tally:
        """A backup may have an older schema, so a copy of it is migrated."""
        tally = await _back_up(settings, file, scratch, salvage)
        async with opened(settings, file=scratch) as source, opened(settings) as target:
            await maintenance.copy(source, target)
        return tally

    make_data_folder(settings)
    new_file = file_of(parse(settings.database)) if lacks_database(settings) else None
    try:
        with tempfile.TemporaryDirectory(dir=settings.data_dir) as folder:
            return asyncio.run(by_way_of(Path(folder, "migrated.db")))
    except BaseException:
        if new_file:  # or the bot would start on it, silently empty
            for suffix in "", "-wal", "-shm":
                Path(f"{new_file}{suffix}").unlink(missing_ok=True)
        raise


def rotate_key(settings: Settings) -> Path:
    """Both keys are on disk before the database changes, so a crash loses neither.

    Returns the file left for the operator: the old key, or the new one if it is a setting.
    """
    pending = settings.key_file.with_suffix(".new")

    async def rotate() -> None:
        try:
            async with opened(settings, "alone") as database:
                if not pending.exists():
                    make_key_file(pending)
                if (new := Vault.from_file(pending)).digest("") == database.vault.digest(""):
                    raise StorageError(f"{pending} holds the key in use. Move it away first.")
                await maintenance.rotate(database, new)
        except WrongKey:
            if not pending.exists():
                raise
            # If the new key opens it, an earlier run was cut off after it had done the rows.
            await (await Database.open(settings.database, None, pending, "alone")).close()

    _require_database(settings)
    asyncio.run(rotate())
    if settings.key:
        return pending
    retired = settings.key_file.with_suffix(f".until-{time.time_ns() // 10**6}")
    retired.hardlink_to(settings.key_file)
    pending.replace(settings.key_file)
    return retired
