"""Copying a database, and changing its key."""

import json
from pathlib import Path

from sqlalchemy import bindparam, func, select

from anagram_db import entries as entry_rows
from anagram_db import preferences as preference_rows
from anagram_db.database import KEY_CHECK, Database, sqlite_url
from anagram_db.errors import StorageError
from anagram_db.tables import cache, entries, key_check, preferences
from anagram_db.vault import Vault

BATCH = 2000  # rows
DATA = entries, preferences, cache


async def copy(source: Database, target: Database) -> int:
    """Copy one moment of `source`, which may be in use, into an empty database with its key."""
    copied = 0
    async with source.reading() as reader, target.writing() as writer:
        for table in DATA:
            if await writer.scalar(select(func.count()).select_from(table)):
                raise StorageError("The database to be filled is not empty. Nothing was changed.")
        if source.is_sqlite:
            await reader.exec_driver_sql("BEGIN")
        else:
            await reader.execution_options(isolation_level="REPEATABLE READ")
        for table in DATA:
            async for rows in (await reader.stream(select(table))).mappings().partitions(BATCH):
                await writer.execute(table.insert(), list(map(dict, rows)))
                copied += len(rows)
    return copied


async def back_up(source: Database, file: Path, key: str | None, key_file: Path) -> int:
    """Write a SQLite file that appears only once it is whole."""
    if file.exists():
        raise StorageError(f"{file} exists already. Choose another name.")
    draft = file.with_name(f"{file.name}.part")
    draft.unlink(missing_ok=True)
    target = await Database.open(sqlite_url(draft), key, key_file)
    try:
        try:
            copied = await copy(source, target)
        finally:
            await target.close()
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return copied


async def rotate(database: Database, new: Vault) -> None:
    """Seal everything again in one transaction. The cache is emptied: hashes cannot be redone."""
    old, last = database.vault, ""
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
    database.vault = new
    await database.scrub()
