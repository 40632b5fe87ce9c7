"""What every command and button shares."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, get_args

from anagram_bot.runtime.throttle import Throttle
from anagram_bot.settings import Settings
from anagram_db.cache import Cache
from anagram_db.database import Database
from anagram_db.entries import Entries
from anagram_db.preferences import Preferences
from anagram_db.scores import Scores
from anagram_engine.engine import Engine
from anagram_engine.executor import Executor, Limits, Ticket
from anagram_engine.query import Rating

Lane = Literal["suggesting", "solving", "drawing", "judging", "preparing"]


@dataclass(eq=False)
class Request:
    """An interaction that is under way."""

    user: int
    is_forgotten: bool = False  # the user has since asked to have everything erased


class Services:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.settings = settings
        self.entries, self.preferences = Entries(database), Preferences(database)
        self.scores = Scores(database)
        self.cache = Cache(database, settings.cache_size)
        self.engine = Engine(settings.languages_dir, settings.models)
        active = self.engine.models.at_once
        self.executor = Executor(
            Limits(settings.queue_size, settings.searches_per_user, active, settings.deadline)
        )
        self.throttle = Throttle(settings.rate_per_minute)
        self.typing_throttle = Throttle(3 * settings.rate_per_minute)
        self.requests: set[Request] = set()
        self.tickets: dict[str, Ticket] = {}  # their searches, by history entry
        self.warm = self.stopping = False
        self.clueless: set[str] = set()  # subjects of riddles that have shown to have no good clue
        self._lanes = {lane: ThreadPoolExecutor(1, lane) for lane in get_args(Lane)}

    async def in_lane[T](self, lane: Lane, work: Callable[[], T]) -> T:
        """Each kind of slow work has one thread, so that a pile of it holds up no other kind."""
        return await asyncio.get_running_loop().run_in_executor(self._lanes[lane], work)

    async def rate(
        self, text: str, answers: Sequence[str], blocked: Sequence[str] = ()
    ) -> list[Rating]:
        return await self.in_lane("judging", lambda: self.engine.rate_all(text, answers, blocked))
