"""Defaults set by a user or a server's managers.

They decide whether a reply is private, which must be known before the first response and so before
any wait for the database. Hence all of them are held in memory.
"""

import json
from typing import Any

from sqlalchemy import select

from anagram_db.database import Database
from anagram_db.errors import Unreadable
from anagram_db.tables import preferences
from anagram_db.vault import Vault

DAMAGED = "damaged"  # the one value of a scope that cannot be read


def sealed(scope: str, values: dict[str, Any], vault: Vault) -> dict[str, bytes]:
    digest = vault.digest(scope)
    return {"scope": digest, "body": vault.seal(json.dumps([scope, values]), digest)}


class Preferences:
    """A scope is "user ID" or "server ID"."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sealed: dict[bytes, bytes] = {}
        self._changes = 0

    async def refresh(self) -> None:
        """Pick up what other processes have set."""
        changes = self._changes
        async with self._database.reading() as connection:
            rows = (await connection.execute(select(preferences))).all()
        if changes == self._changes:  # or what was read is older than what is held
            self._sealed = {row.scope: row.body for row in rows}

    def get(self, scope: str) -> dict[str, Any]:
        vault = self._database.vault
        body = self._sealed.get(digest := vault.digest(scope))
        try:
            return dict(json.loads(vault.open(body, digest))[1]) if body else {}
        except Unreadable:
            return {DAMAGED: True}

    async def set(self, scope: str, values: dict[str, Any]) -> None:
        """Replace the scope's values. With none, nothing about it stays stored."""
        row = sealed(scope, values, self._database.vault)
        erase = preferences.delete().where(preferences.c.scope == row["scope"])
        async with self._database.writing() as connection:
            await connection.execute(self._database.upsert(preferences, **row) if values else erase)
        self._sealed[row["scope"]] = row["body"]
        self._changes += 1
        if not values:
            await self._database.scrub()
