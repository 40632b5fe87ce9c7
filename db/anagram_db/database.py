"""Opening the database: the key is checked before anything is written, then the schema migrated."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Table, func, inspect, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from anagram_db import schema
from anagram_db.connecting import IN_USE, PATIENCE, Access, connect, file_of, parse
from anagram_db.errors import NotSetUp, StaleKey, StorageError, WrongKey
from anagram_db.tables import key_check
from anagram_db.vault import Vault, make_key_file

KEY_CHECK = "key check"
MIGRATING = 0x616E61  # a PostgreSQL advisory lock
SMALLEST_PAGE = 512  # bytes, in a SQLite file
SCRUB_PATIENCE, SCRUB_AGAIN = 50, 1.0  # milliseconds that writes wait for a try; seconds between


def now() -> int:
    return time.time_ns() // 1000


class Database:
    def __init__(self, url: URL, engine: AsyncEngine, vault: Vault) -> None:
        self.url, self.engine, self.vault = url, engine, vault
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite has one writer at a time. Queueing here is fair and never times out.
        self._writing = asyncio.Lock() if self.is_sqlite else nullcontext()
        self._scrubbing: asyncio.Task[None] | None = None

    @classmethod
    async def open(
        cls,
        url: str | URL,
        key: str | None,
        key_file: Path,
        access: Access = "shared",
        revision: str = schema.NEWEST,
    ) -> Database:
        """With no `key`, use the one in `key_file`, which is made if the database is new.

        Unless it is only read, the database is made or migrated to have this schema `revision`.
        """
        url = parse(url)
        file, engine = file_of(url), connect(url, access)
        is_new = file is not None and not file.exists() and access != "read only"
        try:
            if file and is_new:
                file.touch(mode=0o600)
            elif file and file.stat().st_size < SMALLEST_PAGE and (key or key_file.exists()):
                raise StorageError(
                    f"{file} is empty or cut short. Move it away, and then restore a backup or "
                    "start afresh."
                )
            async with engine.begin() as connection:
                if access == "read only":
                    vault = await connection.run_sync(_recognise, url, key, key_file)
                else:
                    vault = await connection.run_sync(_prepare, key, key_file, revision)
        except Exception as error:
            await engine.dispose()
            if file and is_new and file.exists() and not file.stat().st_size:
                file.unlink()
            if isinstance(error, StorageError):
                raise
            raise _cannot_open(url, access, error) from error
        database = cls(url, engine, vault)
        if access != "read only":
            await database.scrub()  # a crash may have come between an erasure and its scrub
        return database

    async def close(self) -> None:
        if self._scrubbing:
            async with self._writing:  # between two tries
                self._scrubbing.cancel()
        await self.engine.dispose()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        async with self.engine.connect() as connection:
            self._check_key(await connection.scalar(select(key_check)))
            yield connection

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        async with self._writing, self.engine.begin() as connection:
            self._check_key(await connection.scalar(select(key_check).with_for_update(read=True)))
            yield connection

    def _check_key(self, stored: bytes | None) -> None:
        """With an old key a process would find no rows, and write some that nothing can open."""
        if stored != self.vault.digest(KEY_CHECK):
            raise StaleKey("The encryption key was changed. Restart with the new one.")

    async def scrub(self) -> bool:
        """Push deletions out of SQLite's log, where the old pages would linger.

        False if a long read, such as a backup, is in the way. It is then done once that ends.
        """
        if not self.is_sqlite or await self._checkpoint():
            return True
        if not self._scrubbing or self._scrubbing.done():
            self._scrubbing = asyncio.create_task(self._scrub_later())
        return False

    async def _scrub_later(self) -> None:
        while True:
            await asyncio.sleep(SCRUB_AGAIN)
            if await self._checkpoint():
                return

    async def _checkpoint(self) -> bool:
        with suppress(DBAPIError):  # a full disk, say
            async with self._writing, self.engine.connect() as connection:
                run = connection.exec_driver_sql
                await run(f"PRAGMA busy_timeout = {SCRUB_PATIENCE}")
                try:
                    is_busy = (await run("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
                finally:
                    await run(f"PRAGMA busy_timeout = {PATIENCE}")
                return not is_busy
        return False

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upsert(self, table: Table, **row: object) -> postgresql.Insert | sqlite.Insert:
        insert = self.insert(table).values(row)
        return insert.on_conflict_do_update(index_elements=table.primary_key, set_=row)


def name_of(url: URL) -> str:
    """For messages, so without a password."""
    return str(file_of(url) or url.set(query={}))


def _cannot_open(url: URL, access: Access, error: Exception) -> StorageError:
    cause = error.orig if isinstance(error, DBAPIError) else error
    code = getattr(cause, "sqlite_errorname", "")
    if access == "alone" and code == "SQLITE_BUSY":
        return StorageError(IN_USE)
    advice = "Check that it is reachable and writable, and that the disk has room."
    if code in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
        advice = "It is damaged, or is some other kind of file. Use a backup."
    return StorageError(f"The database {name_of(url)} cannot be opened: {cause}. {advice}")


def _stored_check(connection: Connection) -> bytes | None:
    exists = inspect(connection).has_table(key_check.name)
    return connection.scalar(select(key_check)) if exists else None


def _vault(stored: bytes | None, key: str | None, key_file: Path) -> Vault:
    if key is None and not key_file.exists():
        if stored:
            raise StorageError(
                f"The database is encrypted and its key is missing. Put back {key_file}, or set "
                "ANAGRAM_KEY. Nothing was changed."
            )
        with suppress(FileExistsError):
            make_key_file(key_file)
    vault = Vault(key) if key else Vault.from_file(key_file)
    if stored and stored != vault.digest(KEY_CHECK):
        raise WrongKey(
            f"The key in {vault.source} is not the one that this database was encrypted with. Put "
            "the right key back, or if `anagram rotate-key` was cut off, run it again. Nothing was "
            "changed."
        )
    return vault


def _recognise(connection: Connection, url: URL, key: str | None, key_file: Path) -> Vault:
    if not inspect(connection).get_table_names():
        raise NotSetUp(f"{name_of(url)} is empty.")
    if not (stored := _stored_check(connection)) or not schema.revision(connection):
        raise StorageError(f"{name_of(url)} is damaged, or is not a database of this bot's.")
    return _vault(stored, key, key_file)


def _prepare(connection: Connection, key: str | None, key_file: Path, revision: str) -> Vault:
    # One transaction, one process at a time: shards start together, and a kill may come midway.
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATING)))
    vault = _vault(stored := _stored_check(connection), key, key_file)
    schema.migrate(connection, vault, revision)
    # Written even if it is there, as storage that is read-only can open without complaint.
    write = key_check.update() if stored else key_check.insert()
    connection.execute(write.values(digest=vault.digest(KEY_CHECK)))
    return vault
