"""Checking a database, copying it, and changing its key."""

import json
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, Table, bindparam, func, inspect, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from anagram_db import entries as entry_rows
from anagram_db import preferences as preference_rows
from anagram_db import schema
from anagram_db import scores as score_rows
from anagram_db.connecting import file_of, sqlite_url
from anagram_db.database import KEY_CHECK, Database, name_of
from anagram_db.errors import StorageError, Unreadable
from anagram_db.tables import cache, entries, key_check, preferences, scores
from anagram_db.vault import Vault

BATCH = 2000  # rows
DATA = entries, preferences, cache, scores

AnyRow = Row[*tuple[Any, ...]]


@dataclass
class Tally:
    """Of rows."""

    sound: int = 0
    damaged: int = 0
    cut_short: list[str] = field(default_factory=list)  # tables that could not be read to the end


def _is_sound(table: Table, row: AnyRow, vault: Vault) -> bool:
    try:
        if table is entries:
            entry = entry_rows.opened(row, vault)
            vault.open(row.label, row.owner)
            return (entry.id, entry.shelf, entry.created) == (row.id, row.shelf, row.created)
        if table is scores:
            score_rows.opened(row, vault)
        elif table is preferences:
            vault.open(row.body, row.scope)
        else:
            vault.open(row.value, row.key)
    except Unreadable:
        return False
    return True


def _columns(connection: Connection, table: Table) -> list[str]:
    """An older schema lacks some of them, or the whole table."""
    found = inspect(connection)
    return [c["name"] for c in found.get_columns(table.name)] if found.has_table(table.name) else []


async def _is_whole(file: Path, connection: AsyncConnection) -> bool:
    # SQLite reads the missing end of a last page as zeros, and reports nothing.
    page_size = (await connection.exec_driver_sql("PRAGMA page_size")).scalar_one()
    verdict = (await connection.exec_driver_sql("PRAGMA integrity_check(1)")).scalar_one()
    return bool(verdict == "ok" and file.stat().st_size % page_size == 0)


async def _batches(
    reader: AsyncConnection, table: Table, salvaged: Tally | None
) -> AsyncIterator[Sequence[AnyRow]]:
    """When salvaging, a corrupt page ends only its table."""
    if columns := await reader.run_sync(_columns, table):
        try:
            rows = await reader.stream(select(*(table.c[name] for name in columns)))
            async for batch in rows.partitions(1 if salvaged else BATCH):
                yield batch
        except DBAPIError:
            if not salvaged:
                raise
            salvaged.cut_short.append(table.name)


async def _sound_rows(
    source: Database, tally: Tally, salvage: bool
) -> AsyncIterator[tuple[Table, list[AnyRow]]]:
    """One moment of a database that may be in use. Damage is an error, unless to be salvaged."""

    def damaged(how: str) -> StorageError:
        return StorageError(
            f"{name_of(source.url)} is damaged: {how}. Use an earlier backup, or copy the rows "
            "that can be read by giving `--salvage` to `anagram backup` or `anagram restore`."
        )

    async with source.engine.connect() as reader:
        try:
            if file := file_of(source.url):
                await reader.exec_driver_sql("BEGIN")
                if not salvage and not await _is_whole(file, reader):
                    raise damaged("the file is cut short or corrupt")
            else:
                await reader.execution_options(isolation_level="REPEATABLE READ")
            for table in DATA:
                async for batch in _batches(reader, table, tally if salvage else None):
                    sound = [row for row in batch if _is_sound(table, row, source.vault)]
                    tally.sound += len(sound)
                    tally.damaged += len(batch) - len(sound)
                    if sound:
                        yield table, sound
        except DBAPIError as error:
            raise StorageError(f"{name_of(source.url)} cannot be read: {error.orig}.") from error
    if tally.damaged and not salvage:
        raise damaged(f"{tally.damaged:,} of its rows cannot be read")


async def verify(source: Database) -> int:
    """Check the file and open every row. Returns their number."""
    return sum([len(rows) async for _, rows in _sound_rows(source, Tally(), salvage=False)])


async def copy(source: Database, target: Database, salvage: bool = False) -> Tally:
    """Verify and copy, all or nothing, into an empty database with the same schema and key."""
    tally = Tally()
    async with target.writing() as writer:
        for table in DATA:
            exists = await writer.run_sync(_columns, table)
            if exists and await writer.scalar(select(func.count()).select_from(table)):
                raise StorageError("The database to be filled is not empty. Nothing was changed.")
        async for table, rows in _sound_rows(source, tally, salvage):
            await writer.execute(table.insert(), [row._asdict() for row in rows])
    return tally


async def back_up(
    source: Database, file: Path, key: str | None, key_file: Path, salvage: bool = False
) -> Tally:
    """Write a SQLite file with the source's schema. It appears only once it is whole."""
    if file.exists():
        raise StorageError(f"{file} exists already. Choose another name.")
    async with source.reading() as connection:
        revision = await connection.run_sync(schema.revision)
    assert revision
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, file.name)
        target = await Database.open(sqlite_url(draft), key, key_file, revision=revision)
        try:
            tally = await copy(source, target, salvage)
            if not await target.scrub():  # the rows are still in its log
                raise StorageError(f"{file} cannot be written. Check that its disk has room.")
        finally:
            await target.close()
        draft.replace(file)
    return tally


async def rotate(database: Database, new: Vault) -> None:
    """Seal everything again in one transaction. The cache is emptied: hashes cannot be redone."""
    old, last = database.vault, ""
    await verify(database)
    async with database.writing() as connection:
        await connection.execute(key_check.update().values(digest=new.digest(KEY_CHECK)))
        await connection.execute(cache.delete())
        reseal = entries.update().where(entries.c.id == bindparam("which")).values(cache_key=None)
        by_id = select(entries).order_by(entries.c.id).limit(BATCH)
        while rows := (await connection.execute(by_id.where(entries.c.id > last))).all():
            changes = [
                {"which": r.id, **entry_rows.sealed(entry_rows.opened(r, old), new)} for r in rows
            ]
            await connection.execute(reseal, changes)
            last = rows[-1].id
        for row in (await connection.execute(select(preferences))).all():
            scope, values = json.loads(old.open(row.body, row.scope))
            this = preferences.update().where(preferences.c.scope == row.scope)
            await connection.execute(this.values(preference_rows.sealed(scope, values, new)))
        if rows := (await connection.execute(select(scores))).all():
            await connection.execute(scores.delete())
            resealed = [score_rows.sealed(score_rows.opened(row, old), new) for row in rows]
            await connection.execute(scores.insert(), resealed)
    database.vault = new
    await database.scrub()
