"""What every command and button shares."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from anagram_bot.runtime.throttle import Throttle
from anagram_bot.settings import Settings
from anagram_db.cache import Cache
from anagram_db.database import Database
from anagram_db.entries import Entries
from anagram_db.preferences import Preferences
from anagram_db.scores import Scores
from anagram_engine.engine import Engine
from anagram_engine.executor import Executor, Limits, Ticket
from anagram_engine.language.languages import Language
from anagram_engine.query import Rating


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
        self._slow_lane = ThreadPoolExecutor(1, "slow-lane")
        self._judge_lane = ThreadPoolExecutor(1, "judge-lane")  # it may wait for a download
        self._language_lane = ThreadPoolExecutor(1, "language-lane")

    async def in_slow_lane[T](self, work: Callable[[], T]) -> T:
        """For drawing and suggesting: a pile of those must not take the threads that make names."""
        return await asyncio.get_running_loop().run_in_executor(self._slow_lane, work)

    async def prepare(self, language: Language) -> None:
        """One language at a time, in a lane of their own, so that nothing else waits for it."""
        await asyncio.get_running_loop().run_in_executor(self._language_lane, language.prepare)

    async def in_judge_lane[T](self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._judge_lane, work)

    async def rate(
        self, text: str, answers: Sequence[str], blocked: Sequence[str] = ()
    ) -> list[Rating]:
        return await self.in_judge_lane(lambda: self.engine.rate_all(text, answers, blocked))
