"""What is kept for each user: history, favorites, posted riddles, and what buttons refer to."""

import asyncio
import json
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from anyascii import anyascii
from sqlalchemy import ColumnElement, Row, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from anagram_db.database import Database, now
from anagram_db.errors import Full, Unreadable
from anagram_db.tables import cache, entries, scores
from anagram_db.vault import Vault

# The last four hold only the most recent: searches in the first three, puzzles whose pages can be
# turned, anagrams and riddles in the making, and the bot's own riddles, which a place owns.
Shelf = Literal["history", "favorites", "riddles", "searches", "solves", "drafts", "games"]

LIMITS: dict[Shelf, int] = {"history": 20_000, "favorites": 5_000, "riddles": 5_000}
RECENT: dict[Shelf, int] = {"searches": 20, "solves": 20, "drafts": 20, "games": 300}
SEARCHED_ANSWERS = 10  # of a find; its later ones were probably never looked at


@dataclass(frozen=True, repr=False)  # no repr: it may hold a secret
class Entry:
    user: int
    shelf: Shelf
    kind: Literal["find", "name"]
    text: str  # as typed; for a name, the secret
    answers: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    private: bool = True  # the text has not been shown in a channel
    note: str = ""
    remarks: list[str] = field(default_factory=list)  # the small print under a result
    screened: bool = False  # its answers were checked for harm as whole phrases
    near: list[str] = field(default_factory=list)  # near anagrams, as they are shown
    letters: str = ""  # of a secret that made only near names
    other_names: list[str] = field(default_factory=list)  # of the member whose name this is
    other_language: str = ""  # one that its letters or its user's locale point to
    place: int = 0  # for a riddle: the server, or the channel outside any, that it was posted in
    category: str = ""
    difficulty: str = ""
    hints: int = 0
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    created: int = field(default_factory=now)  # microseconds since 1970


class Damaged(Entry):
    """Stands in for an entry that cannot be read, so that its owner learns of it."""


def searchable(text: str) -> str:
    """Case, accents, fonts, apostrophes and spacing make no difference to a search."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return " ".join(
        "".join(c for c in plain if not unicodedata.combining(c) and c not in "'’").split()
    )


def _letters(text: str) -> str:
    """The same for a name however its letters are ordered, cased or accented."""
    return "letters " + "".join(sorted(filter(str.isalpha, anyascii(text).lower())))


def letters_digest(entry: Entry, vault: Vault) -> bytes | None:
    """All the names of an entry have the same letters."""
    letters = entry.answers[0] if entry.answers else entry.letters
    return vault.digest(_letters(letters)) if entry.kind == "name" and letters else None


def sealed(entry: Entry, vault: Vault) -> dict[str, bytes | None]:
    """The columns that depend on the key."""
    owner = vault.user_digest(entry.user)
    answers = entry.answers if entry.kind == "name" else entry.answers[:SEARCHED_ANSWERS]
    label = "\n".join(map(searchable, [entry.text, entry.note, *answers]))
    body = json.dumps(vars(entry), ensure_ascii=False)
    return {
        "owner": owner,
        "letters": letters_digest(entry, vault),
        "place": vault.place_digest(entry.place) if entry.place else None,
        "label": vault.seal(label, owner),
        "body": vault.seal(body, owner),
    }


def opened(row: Row[*tuple[Any, ...]], vault: Vault) -> Entry:
    return Entry(**json.loads(vault.open(row.body, row.owner)))


async def close_riddle(connection: AsyncConnection, id: str) -> bool:
    """True for the first caller only."""
    claim = entries.update().where(entries.c.id == id, ~entries.c.solved).values(solved=True)
    return bool((await connection.execute(claim)).rowcount)


class Entries:
    def __init__(self, database: Database) -> None:
        self._database, self._vault = database, database.vault

    def _of(self, user: int, shelf: Shelf | None = None) -> ColumnElement[bool]:
        mine = entries.c.owner == self._vault.user_digest(user)
        return mine & (entries.c.shelf == shelf) if shelf else mine

    async def add(self, entry: Entry, cache_key: str | None = None) -> bool:
        """False if an entry with this id is there already."""
        shelf = self._of(entry.user, entry.shelf)
        async with self._database.writing() as connection:
            if entry.shelf in RECENT:
                newest = select(entries.c.id).where(shelf).order_by(entries.c.created.desc())
                stale = entries.c.id.in_(newest.offset(RECENT[entry.shelf] - 1))
                await connection.execute(entries.delete().where(stale))
            elif await self._count(connection, shelf) >= LIMITS[entry.shelf]:
                raise Full(LIMITS[entry.shelf])
            insert = self._database.insert(entries).on_conflict_do_nothing()
            row = sealed(entry, self._vault) | {
                "id": entry.id,
                "shelf": entry.shelf,
                "created": entry.created,
                "solved": False,
                "cache_key": cache_key and self._vault.digest(cache_key),
            }
            return await connection.scalar(insert.returning(entries.c.id), row) is not None

    def id_for(self, *cause: object) -> str:
        """The same for the same cause, so that a double click makes one entry."""
        return self._vault.digest(json.dumps(cause))[:12].hex()

    async def update(self, entry: Entry) -> bool:
        """False if it has been forgotten, and so it stays."""
        change = entries.update().where(entries.c.id == entry.id).values(sealed(entry, self._vault))
        async with self._database.writing() as connection:
            return bool((await connection.execute(change)).rowcount)

    async def get(self, id: str, reader: int, shared: bool = False) -> Entry | None:
        """The reader's own entry; with `shared`, also anyone's that was shown in a channel."""
        async with self._database.reading() as connection:
            found = await self._load(connection, entries.c.id == id, reader)
        for entry in found:
            shown = entry.shelf in ("riddles", "games") or (
                entry.shelf in ("history", "solves") and not entry.private
            )
            if entry.user == reader or (shared and shown):
                return entry
        return None

    async def page(
        self, user: int, shelf: Shelf, search: str, start: int, count: int
    ) -> tuple[list[Entry], int]:
        """Some of the entries that match, newest first, and how many match in all."""
        mine = self._of(user, shelf)
        newest = select(entries.c.id).where(mine).order_by(entries.c.created.desc())
        async with self._database.reading() as connection:
            ids: Sequence[str]
            if wanted := searchable(search):
                rows = (await connection.execute(newest.add_columns(entries.c.label))).all()
                ids = await asyncio.to_thread(self._matching, rows, user, wanted)
                ids, total = ids[start : start + count], len(ids)
            else:
                ids = (await connection.scalars(newest.offset(start).limit(count))).all()
                total = await self._count(connection, mine)
            return await self._load(connection, entries.c.id.in_(ids), user), total

    def _matching(self, labels: Sequence[Row[*tuple[Any, ...]]], user: int, text: str) -> list[str]:
        """A damaged entry might be the one looked for, so it matches."""
        owner, ids = self._vault.user_digest(user), []
        text = text.replace("ı", "i")  # which a Turkish capital I stands for
        for id, label in labels:
            try:
                if text in self._vault.open(label, owner).replace("ı", "i"):
                    ids.append(id)
            except Unreadable:
                ids.append(id)
        return ids

    async def names_like(self, text: str) -> list[Entry]:
        """Everyone's entries whose usernames have the letters of this text."""
        alike = entries.c.letters == self._vault.digest(_letters(text))
        async with self._database.reading() as connection:
            return await self._load(connection, alike)

    async def everything(self, user: int) -> list[Entry]:
        async with self._database.reading() as connection:
            return await self._load(connection, self._of(user), user)

    async def solved(self, user: int) -> set[str]:
        """The ids of the user's riddles that have been solved or revealed."""
        ids = select(entries.c.id).where(self._of(user, "riddles"), entries.c.solved)
        async with self._database.reading() as connection:
            return set(await connection.scalars(ids))

    async def close(self, riddle: str) -> bool:
        async with self._database.writing() as connection:
            return await close_riddle(connection, riddle)

    async def is_open(self, riddle: str) -> bool:
        async with self._database.reading() as connection:
            return bool(await self._count(connection, (entries.c.id == riddle) & ~entries.c.solved))

    async def open_riddles(self, place: int, since: int) -> list[Entry]:
        here = entries.c.place == self._vault.place_digest(place)
        async with self._database.reading() as connection:
            return await self._load(
                connection, here & ~entries.c.solved & (entries.c.created > since)
            )

    async def discard(self, entry: Entry) -> None:
        """Take back an entry that came to nothing."""
        async with self._database.writing() as connection:
            await connection.execute(entries.delete().where(entries.c.id == entry.id))

    async def forget(self, user: int, ids: Sequence[str] | None = None) -> bool:
        """Erase these entries, or all and the scores, with cached results and searches.

        False if traces stay on the disk for now: see `Database.scrub`.
        """
        which = self._of(user)
        if ids is not None:
            which &= entries.c.id.in_(ids) | (entries.c.shelf == "searches")
        async with self._database.writing() as connection:
            results = cache.c.key.in_(select(entries.c.cache_key).where(which))
            await connection.execute(cache.delete().where(results))
            await connection.execute(entries.delete().where(which))
            if ids is None:
                owner = self._vault.user_digest(user)
                await connection.execute(scores.delete().where(scores.c.owner == owner))
        return await self._database.scrub()

    async def _count(self, connection: AsyncConnection, which: ColumnElement[bool]) -> int:
        return (await connection.execute(select(func.count()).where(which))).scalar_one()

    async def _load(
        self, connection: AsyncConnection, which: ColumnElement[bool], reader: int | None = None
    ) -> list[Entry]:
        """Newest first. Of the damaged ones, only the reader's own are given."""
        found: list[Entry] = []
        newest = select(entries).where(which).order_by(entries.c.created.desc())
        for part in (await connection.execute(newest)).partitions(500):
            for row in part:
                try:
                    found.append(opened(row, self._vault))
                except Unreadable:
                    if reader and row.owner == self._vault.user_digest(reader):
                        known = {"id": row.id, "created": row.created}
                        found.append(Damaged(reader, row.shelf, "find", "", **known))
            await asyncio.sleep(0)  # an export of thousands must not hold up the event loop
        return found
