"""Runs searches for many users at once.

Each search has a thread, so none waits on another's step. It goes on only while it has a turn, and
between any two steps it can lose that. A watchdog keeps the time.
"""

import threading
import time
from collections.abc import Hashable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import cast

from anagram_engine.errors import Busy
from anagram_engine.lm.tokens import in_parts
from anagram_engine.query import Answer, Result
from anagram_engine.scheduling import turns
from anagram_engine.scheduling.passes import Passes
from anagram_engine.scheduling.turns import ALLOWANCES, Turn
from anagram_engine.search.search import Search

TICK = 0.05  # seconds between the watchdog's rounds
LOADING_GRACE = 10.0  # seconds beyond its deadline that a search waits for a model to load
STILL_LOADING = "I'm still loading my language model. Try again in a few minutes."
TOO_BUSY = "I'm too busy just now. Try again in a minute."


@dataclass(frozen=True)
class Limits:
    queue: int = 80  # searches waiting or running
    per_user: int = 3
    active: int = 1  # searches that run at once, and share passes
    deadline: float = 30.0  # seconds of running, after which the best so far is the result
    patience: float = 840.0  # the same with the waiting. Discord takes a reply for 900.

    def effort(self, backlog: int) -> str:
        """The most that a search may spend when the queue has grown this long."""
        if backlog > max(32, 8 * self.active):
            return "rushed"
        return "quick" if backlog > max(16, 4 * self.active) else "deep"


@dataclass(eq=False, repr=False)
class _Job:
    key: str
    search: Search
    turn: Turn
    tickets: list[Ticket] = field(default_factory=list)  # none once it has ended
    is_loaded: bool = False  # its models are. Until then it takes no turn.
    may_go_on: threading.Event = field(default_factory=threading.Event)  # set at its end too
    started: float = float("inf")


@dataclass(eq=False, repr=False)
class Ticket:
    """One user's claim on a search. Cancel `future` to withdraw it."""

    user: Hashable
    _job: _Job
    future: Future[Result] = field(default_factory=Future)
    submitted: float = field(default_factory=time.monotonic)

    @property
    def waited(self) -> float:
        """Seconds in the queue."""
        return max(min(self._job.started, time.monotonic()) - self.submitted, 0)

    def best(self) -> Answer | None:
        return next(iter(self._job.search.best(1)), None)


class Executor:
    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        self._changed = threading.Condition()
        self._jobs: dict[str, _Job] = {}  # by key
        self._threads = 0  # of searches, which may outlast their jobs by a step
        self._peak = 0  # of the backlog, since nothing last waited to start
        self._closed = False
        self._passes = Passes()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    def __len__(self) -> int:
        return len(self._jobs)

    def check_room(self, user: Hashable) -> None:
        """Raise `Busy` if a search from this user would be turned away."""
        with self._changed:
            if (held := self._held_by(user)) >= self.limits.per_user:
                raise Busy(f"I'm busy with {held} searches of yours. Try again when one ends.")
            if self._closed or len(self) >= self.limits.queue:
                raise Busy(TOO_BUSY)

    def submit(self, user: Hashable, search: Search) -> Ticket:
        """Queue a search, or join an identical one. Raises `Busy` at a limit."""
        key = search.key
        with self._changed:
            self.check_room(user)
            if key not in self._jobs:
                effort = search.query.effort if search.method.model_names else "quick"
                turn = Turn(user, ALLOWANCES[effort], ahead=self._held_by(user))
                self._start(_Job(key, search, turn, is_loaded=search.is_loaded))
            self._jobs[key].tickets.append(ticket := Ticket(user, self._jobs[key]))
            self._give_turns()
        ticket.future.add_done_callback(lambda _: self._withdraw(ticket))
        return ticket

    def place(self, ticket: Ticket) -> int:
        """1 for the next search to start, and so on; 0 once it has started."""
        with self._changed:
            line = sorted(self._unstarted(), key=lambda job: job.turn.due)
            return line.index(ticket._job) + 1 if ticket._job in line else 0

    def close(self, timeout: float | None = None) -> None:
        """Cancel everything, and wait for the steps under way to end."""
        with self._changed:
            self._closed = True
            for ticket in [ticket for job in self._jobs.values() for ticket in job.tickets]:
                ticket.future.cancel()
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._threads, timeout)
        self._passes.close()

    def _held_by(self, user: Hashable) -> int:
        return sum(ticket.user == user for job in self._jobs.values() for ticket in job.tickets)

    def _start(self, job: _Job) -> None:
        self._jobs[job.key] = job
        self._peak = max(self._peak, sum(other.is_loaded for other in self._jobs.values()))
        self._threads += 1
        threading.Thread(target=self._run, args=[job], name="search", daemon=True).start()
        self._changed.notify_all()

    def _unstarted(self) -> list[_Job]:
        return [job for job in self._jobs.values() if job.is_loaded and job.started == float("inf")]

    def _give_turns(self) -> None:
        ready = [job for job in self._jobs.values() if job.is_loaded]
        running = turns.running((job.turn for job in ready), self.limits.active)
        for job in ready:
            if job.turn in running:
                job.started = min(job.started, time.monotonic())
                job.may_go_on.set()
            else:
                job.may_go_on.clear()

    def _withdraw(self, ticket: Ticket) -> None:
        with self._changed:
            job = ticket._job
            job.tickets = [other for other in job.tickets if other is not ticket]
            if not job.tickets:
                self._drop(job)

    def _drop(self, job: _Job) -> None:
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
            job.may_go_on.set()
            self._give_turns()

    def _finish(self, job: _Job, outcome: Result | Exception) -> None:
        with self._changed:
            futures, job.tickets = [ticket.future for ticket in job.tickets], []
            self._drop(job)
            for future in futures:
                if not future.set_running_or_notify_cancel():
                    continue
                if isinstance(outcome, Result):
                    future.set_result(outcome)
                else:
                    future.set_exception(outcome)

    def _run(self, job: _Job) -> None:
        """A search's thread."""
        try:
            job.search.load()
            with self._changed:
                job.is_loaded = True
                self._give_turns()
            job.may_go_on.wait()
            with self._changed:
                effort = self.limits.effort(self._peak)
                if not self._unstarted():
                    self._peak = 0
            if result := self._search(job, effort) or self._last_try(job):
                self._finish(job, result)
        except Exception as error:
            self._finish(job, error)
        finally:
            with self._changed:
                self._threads -= 1
                self._changed.notify_all()

    def _last_try(self, job: _Job) -> Result | None:
        """Out of time, a search that has nothing to show starts over at the least effort."""
        if not job.tickets:
            return None
        result = None if job.search.can_stop else self._search(job, "rushed", is_overdue=True)
        return replace(result or Result(job.search.best()), complete=False)

    def _search(self, job: _Job, effort: str, is_overdue: bool = False) -> Result | None:
        """None if it is withdrawn or must stop."""
        with closing(in_parts(job.search.steps(effort))) as steps:
            reply = None
            while job.may_go_on.wait() and job.tickets:
                if job.search.can_stop if is_overdue else self._is_out_of_time(job):
                    break
                try:
                    question = steps.send(reply)
                except StopIteration as stop:
                    return cast(Result, stop.value)
                reply = self._passes.answer(question) if question else None
        return None

    def _is_out_of_time(self, job: _Job) -> bool:
        return job.turn.worked >= self.limits.deadline

    def _watch(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
            before = time.monotonic()
            time.sleep(TICK)
            with self._changed:
                self._keep_time(before, time.monotonic())

    def _keep_time(self, before: float, now: float) -> None:
        """Charge the running searches, and end those whose time is up, even in mid-step."""
        for job in list(self._jobs.values()):
            if job.may_go_on.is_set():
                job.turn.charge(max(now - max(before, job.started), 0))
            age = now - job.turn.submitted
            is_late = age >= self.limits.patience
            if job.search.can_stop and (is_late or self._is_out_of_time(job)):
                self._finish(job, Result(job.search.best(), complete=False))
            elif not job.is_loaded and age >= self.limits.deadline + LOADING_GRACE:
                self._finish(job, Busy(STILL_LOADING))
            elif is_late:
                self._finish(job, Busy(TOO_BUSY))
        self._give_turns()
