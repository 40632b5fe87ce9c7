"""Finished searches, shared by everyone. The least recently used make way for new ones."""

import json
from typing import Any

from sqlalchemy import func, select

from anagram_db.database import Database, now
from anagram_db.errors import Unreadable
from anagram_db.tables import cache, entries

REFRESH = 3600 * 10**6  # microseconds; a hit writes its time at most this often


class Cache:
    def __init__(self, database: Database, limit: int) -> None:
        self._database, self._limit = database, limit

    async def get(self, key: str) -> Any | None:
        vault = self._database.vault
        this = cache.c.key == (digest := vault.digest(key))
        async with self._database.reading() as connection:
            row = (await connection.execute(select(cache).where(this))).first()
        if row is None:
            return None
        if row.used < now() - REFRESH:
            async with self._database.writing() as connection:
                await connection.execute(cache.update().where(this).values(used=now()))
        try:
            return json.loads(vault.open(row.value, digest))
        except Unreadable:  # a new search will replace it
            return None

    async def put(self, key: str, value: Any, entry: str) -> None:
        """Store the result that was found for an entry, unless that has been forgotten since."""
        database = self._database
        digest = database.vault.digest(key)
        sealed = database.vault.seal(json.dumps(value), digest)
        async with database.writing() as connection:
            link = entries.update().where(entries.c.id == entry).values(cache_key=digest)
            if not (await connection.execute(link)).rowcount:
                return
            await connection.execute(database.upsert(cache, key=digest, used=now(), value=sealed))
            size = (await connection.execute(select(func.count()).select_from(cache))).scalar_one()
            if size > self._limit:
                oldest = select(cache.c.key).order_by(cache.c.used).limit(size - self._limit)
                await connection.execute(cache.delete().where(cache.c.key.in_(oldest)))
