"""Opening the database: the key is checked before anything is written, then the schema migrated."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Table, event, func, inspect, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from anagram_db.errors import StorageError
from anagram_db.tables import key_check
from anagram_db.vault import Vault, make_key_file

KEY_CHECK = "key check"
DRIVERS = {"sqlite": "aiosqlite", "postgresql": "asyncpg"}
PRAGMAS = "journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "busy_timeout = 20000"


def now() -> int:
    return time.time_ns() // 1000


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def connect(url: str | URL) -> AsyncEngine:
    try:
        url = make_url(url)
        url = url.set(drivername=f"{url.get_backend_name()}+{DRIVERS[url.get_backend_name()]}")
    except (ArgumentError, KeyError, ValueError):
        raise StorageError("The database URL must start postgresql:// or sqlite:///.") from None
    if url.get_backend_name() != "sqlite":
        return create_async_engine(url, hide_parameters=True, pool_pre_ping=True)
    engine = create_async_engine(url, hide_parameters=True, max_overflow=0)

    @event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


class Database:
    def __init__(self, engine: AsyncEngine, vault: Vault) -> None:
        self.engine, self.vault = engine, vault
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer at a time. Queueing here is fair and never times out.
        self._writing = asyncio.Lock() if self.is_sqlite else nullcontext()

    @classmethod
    async def open(cls, url: str | URL, key: str | None, key_file: Path) -> "Database":
        """With no `key`, use the one in `key_file`, which is made if the database is new."""
        engine = connect(url)
        try:
            if engine.dialect.name == "sqlite" and not Path(engine.url.database or "").exists():
                Path(engine.url.database or "").touch(mode=0o600)
            async with engine.begin() as connection:
                return cls(engine, await connection.run_sync(_prepare, key, key_file))
        except Exception as error:
            await engine.dispose()
            if isinstance(error, StorageError):
                raise
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise StorageError(
                f"The database {engine.url.render_as_string()} cannot be opened: {cause}. "
                "Check that it is reachable and writable, and that the disk has room."
            ) from error

    async def close(self) -> None:
        await self.engine.dispose()

    def reading(self) -> AsyncConnection:
        return self.engine.connect()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing, self.engine.begin() as connection:
            # A process that outlived a key rotation must not write rows that nothing can open.
            stored = await connection.scalar(select(key_check).with_for_update(read=True))
            if stored != self.vault.digest(KEY_CHECK):
                raise StorageError("The encryption key was changed. Restart with the new one.")
            yield connection

    async def scrub(self) -> None:
        """Push deletions out of SQLite's log, where the old pages would linger."""
        if self.is_sqlite:
            async with self._writing, self.reading() as connection:
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upsert(self, table: Table, **row: object) -> postgresql.Insert | sqlite.Insert:
        insert = self.insert(table).values(row)
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=row)


def _prepare(connection: Connection, key: str | None, key_file: Path) -> Vault:
    # One transaction, one process at a time: shards start together, and a kill may come midway.
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(0x616E61)))
    exists = inspect(connection).has_table(key_check.name)
    stored = connection.scalar(select(key_check)) if exists else None
    if key is None and not key_file.exists():
        if stored:
            raise StorageError(
                f"The database is encrypted and its key is missing. Put back {key_file}, or set "
                "ANAGRAM_KEY. Nothing was changed."
            )
        with suppress(FileExistsError):
            make_key_file(key_file)
    vault = Vault(key or key_file.read_text())
    if stored and stored != vault.digest(KEY_CHECK):
        source = "ANAGRAM_KEY" if key else key_file
        raise StorageError(
            f"The key in {source} is not the one that this database was encrypted with. "
            "Put the right key back. Nothing was changed."
        )
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "anagram_db:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise StorageError(f"The database is from a newer release ({error}). Upgrade.") from error
    if not stored:
        connection.execute(key_check.insert().values(digest=vault.digest(KEY_CHECK)))
    return vault
