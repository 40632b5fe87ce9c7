"""What players have won at riddles."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from anagram_db.database import Database
from anagram_db.entries import close_riddle
from anagram_db.errors import Unreadable
from anagram_db.tables import scores
from anagram_db.vault import Vault

EVERYWHERE = 0  # the place of a player's overall record


@dataclass(frozen=True)
class Score:
    """Days are numbered from 1970, in UTC. Only the overall record has the fields about days."""

    user: int
    place: int  # a server, or a channel outside any
    points: int = 0
    solved: int = 0
    streak: int = 0  # days in a row with a riddle solved, up to `last_day`
    last_day: int = 0
    daily_solved: int = 0  # the day of the last daily riddle solved
    daily_hinted: int = 0  # and of the last that took hints,
    daily_hints: int = 0  # with how many

    def streak_on(self, day: int) -> int:
        return self.streak if self.last_day >= day - 1 else 0

    def hints_on(self, day: int) -> int:
        return self.daily_hints if self.daily_hinted == day else 0

    def plus(self, points: int) -> Score:
        return replace(self, points=self.points + points, solved=self.solved + 1)


def sealed(score: Score, vault: Vault) -> dict[str, bytes]:
    owner, place = vault.user_digest(score.user), vault.place_digest(score.place)
    return {
        "owner": owner,
        "place": place,
        "body": vault.seal(json.dumps(vars(score)), owner + place),
    }


def opened(row: Row[*tuple[Any, ...]], vault: Vault) -> Score:
    return Score(**json.loads(vault.open(row.body, row.owner + row.place)))


class Scores:
    def __init__(self, database: Database) -> None:
        self._database, self._vault = database, database.vault

    async def of(self, user: int) -> list[Score]:
        return await self._load(scores.c.owner == self._vault.user_digest(user))

    async def has_damaged(self, user: int) -> bool:
        mine = scores.c.owner == self._vault.user_digest(user)
        async with self._database.reading() as connection:
            stored = await connection.scalar(select(func.count()).where(mine))
        return stored != len(await self.of(user))

    async def overall(self, user: int) -> Score:
        found = [score for score in await self.of(user) if score.place == EVERYWHERE]
        return found[0] if found else Score(user, EVERYWHERE)

    async def table(self, place: int) -> list[Score]:
        """Best first."""
        found = await self._load(scores.c.place == self._vault.place_digest(place))
        return sorted(found, key=lambda score: (-score.points, score.solved, score.user))

    async def award(self, user: int, place: int, points: int, day: int, riddle: str | None) -> bool:
        """For a posted riddle or, with none, the day's. False if it is no longer there to win."""
        async with self._database.writing() as connection:
            if riddle and not await close_riddle(connection, riddle):
                return False
            own = await self._locked(connection, user, EVERYWHERE)
            if not riddle:
                if own.daily_solved == day:
                    return False
                own = replace(own, daily_solved=day)
            if own.last_day < day:
                own = replace(own, streak=own.streak_on(day) + 1, last_day=day)
            for score in own, await self._locked(connection, user, place):
                await self._store(connection, score.plus(points))
        return True

    async def take_daily_hint(self, user: int, day: int, most: int) -> int:
        """Returns how many the user has taken."""
        async with self._database.writing() as connection:
            own = await self._locked(connection, user, EVERYWHERE)
            hints = min(own.hints_on(day) + 1, most)
            await self._store(connection, replace(own, daily_hinted=day, daily_hints=hints))
        return hints

    async def _locked(self, connection: AsyncConnection, user: int, place: int) -> Score:
        """The row, made if need be, and kept from other processes until the transaction ends."""
        row = sealed(new := Score(user, place), self._vault)
        await connection.execute(self._database.insert(scores).on_conflict_do_nothing(), row)
        this = select(scores).filter_by(owner=row["owner"], place=row["place"]).with_for_update()
        try:
            return opened((await connection.execute(this)).one(), self._vault)
        except Unreadable:
            return new

    async def _store(self, connection: AsyncConnection, score: Score) -> None:
        await connection.execute(self._database.upsert(scores, **sealed(score, self._vault)))

    async def _load(self, which: ColumnElement[bool]) -> list[Score]:
        found = []
        async with self._database.reading() as connection:
            for row in await connection.execute(select(scores).where(which)):
                with suppress(Unreadable):
                    found.append(opened(row, self._vault))
        return found
