"""From a URL to an engine, for SQLite and PostgreSQL."""

from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from sqlalchemy import URL, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from anagram_db.errors import StorageError

# "alone" fails while any other process has the database open, and then keeps the others out.
Access = Literal["shared", "alone", "read only"]

PATIENCE = 20_000  # milliseconds to wait for another process's write
PRAGMAS = "journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"
IN_USE = "The database is in use. Stop the bot, every shard of it, and try again."
PRESENCE = 0x616E62  # the PostgreSQL advisory lock that every connection holds
UNSUPPORTED = "channel_binding", "connect_timeout"  # options of libpq that asyncpg lacks


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def parse(url: str | URL) -> URL:
    backends = {"sqlite": "sqlite", "postgresql": "postgresql", "postgres": "postgresql"}
    try:
        url = make_url(url)
        return url.set(drivername=backends[url.get_backend_name()])
    except ArgumentError, KeyError, ValueError:
        raise StorageError("The database URL must start postgresql:// or sqlite:///.") from None


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def connect(url: URL, access: Access) -> AsyncEngine:
    file = file_of(url)
    return _postgresql(url, access) if file is None else _sqlite(file, access)


def _sqlite(file: Path, access: Access) -> AsyncEngine:
    url = URL.create("sqlite+aiosqlite", database=str(file))
    if access == "read only":
        # With no log beside it, the file is all there is. SQLite would make a log even to read.
        how = {"mode": "ro"} if Path(f"{file}-wal").exists() else {"immutable": "1"}
        url = url.set(database=f"file:{quote(str(file))}", query={"uri": "true", **how})
    engine = create_async_engine(url, hide_parameters=True, max_overflow=0)

    @event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        if access == "alone":
            connection.execute("PRAGMA busy_timeout = 100")
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        else:
            connection.execute(f"PRAGMA busy_timeout = {PATIENCE}")
        if access != "read only":
            for pragma in PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL, access: Access) -> AsyncEngine:
    # asyncpg understands `sslmode` and its kin only in a URL that it parses itself.
    dsn = url.difference_update_query(UNSUPPORTED).render_as_string(hide_password=False)
    engine = create_async_engine(
        "postgresql+asyncpg://", connect_args={"dsn": dsn}, hide_parameters=True, pool_pre_ping=True
    )

    @event.listens_for(engine.sync_engine, "connect")
    def announce(connection: Any, _: object) -> None:
        def lock(function: str) -> Any:
            return connection.run_async(lambda raw: raw.fetchval(f"SELECT {function}({PRESENCE})"))

        if access != "alone":
            lock("pg_advisory_lock_shared")
        elif not lock("pg_try_advisory_lock"):
            raise StorageError(IN_USE)

    return engine
