"""Runs searches for many users at once, on one thread that owns the models.

Each round advances every active search to its next question, then puts all the questions for one
model into a single pass. Cancellation and deadlines take effect between rounds.
"""

import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from anagram_engine.arrays import Floats
from anagram_engine.errors import Busy
from anagram_engine.lm.tokens import CausalModel, Question, Steps
from anagram_engine.query import Answer, Result
from anagram_engine.search.search import Search


@dataclass(frozen=True)
class Limits:
    queue: int = 80  # searches waiting or running
    per_user: int = 3
    active: int = 4  # searches that share each pass
    deadline: float = 30.0  # seconds of running, after which the best so far is the result

    def effort(self, backlog: int) -> str:
        """The most that a search may spend when the queue has grown this long."""
        if backlog > 8 * self.active:
            return "rushed"
        return "quick" if backlog > 4 * self.active else "deep"


@dataclass(eq=False, repr=False)
class _Job:
    key: str
    search: Search
    user: Hashable  # whose turn it takes
    tickets: list["Ticket"] = field(default_factory=list)
    steps: Steps[Result] | None = None
    ask: Question | None = None
    reply: Floats | None = None
    started: float = float("inf")
    deadline: float = float("inf")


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
        self._jobs: dict[str, _Job] = {}  # by key, oldest first
        self._active: list[_Job] = []
        self._turns: Counter[Hashable] = Counter()  # taken by each user who has searches here
        self._peak = 0  # of the backlog, since nothing last waited
        self._closed = False
        # The letter work between passes is compiled and leaves torch's cores idle: spread it.
        self._workers = ThreadPoolExecutor(os.cpu_count(), "search")
        self._thread = threading.Thread(target=self._run, name="executor", daemon=True)
        self._thread.start()

    def __len__(self) -> int:
        return len(self._jobs)

    def check_room(self, user: Hashable) -> None:
        """Raise `Busy` if a search from this user would be turned away."""
        with self._changed:
            held = sum(t.user == user for job in self._jobs.values() for t in job.tickets)
            if held >= self.limits.per_user:
                raise Busy(f"I'm busy with {held} searches of yours. Try again when one ends.")
            if self._closed or len(self) >= self.limits.queue:
                raise Busy("I'm too busy just now. Try again in a minute.")

    def submit(self, user: Hashable, search: Search) -> Ticket:
        """Queue a search, or join an identical one. Raises `Busy` at a limit."""
        key = search.key
        with self._changed:
            self.check_room(user)
            job = self._jobs.setdefault(key, _Job(key, search, user))
            job.tickets.append(ticket := Ticket(user, job))
            self._peak = max(self._peak, len(self))
            self._changed.notify()
        ticket.future.add_done_callback(lambda _: self._withdraw(ticket))
        return ticket

    def place(self, ticket: Ticket) -> int:
        """1 for the next search to start, and so on; 0 once it has started."""
        with self._changed:
            line = self._line()
            return line.index(ticket._job) + 1 if ticket._job in line else 0

    def close(self, timeout: float | None = None) -> None:
        """Cancel everything, and wait for the pass under way to end."""
        with self._changed:
            self._closed = True
            for ticket in [ticket for job in self._jobs.values() for ticket in job.tickets]:
                ticket.future.cancel()
            self._changed.notify()
        self._thread.join(timeout)
        self._workers.shutdown(wait=False)

    def _withdraw(self, ticket: Ticket) -> None:
        with self._changed:
            job = ticket._job
            job.tickets = [other for other in job.tickets if other is not ticket]
            if not job.tickets:
                self._drop(job)

    def _drop(self, job: _Job) -> None:
        if self._jobs.get(job.key) is job:
            del self._jobs[job.key]
        if all(other.user != job.user for other in self._jobs.values()):
            del self._turns[job.user]

    def _line(self) -> list[_Job]:
        """The waiting jobs in turn: everyone's first comes before anyone's second."""
        turns, turn = self._turns.copy(), {}
        for job in self._jobs.values():
            if job.steps is None:
                turn[job] = turns[job.user]
                turns[job.user] += 1
        return sorted(turn, key=turn.__getitem__)

    def _run(self) -> None:
        while self._admit():
            list(self._workers.map(self._advance, self._active))
            by_model: dict[CausalModel, list[_Job]] = defaultdict(list)
            for job in self._active:
                if job.tickets and job.ask:
                    by_model[job.ask.model].append(job)
            for model, jobs in by_model.items():
                self._answer(model, jobs)

    def _admit(self) -> bool:
        """Retire the searches that nobody waits for and start the next. False once closed."""
        with self._changed:
            for job in [job for job in self._active if not job.tickets]:
                self._active.remove(job)
                if job.steps:
                    job.steps.close()
            self._changed.wait_for(lambda: self._jobs or self._closed)
            line = self._line()
            for job in line:
                # One each at a time, or a user's three would slow everyone else's to a quarter.
                users = [other.user for other in self._active]
                if len(users) == self.limits.active or job.user in users:
                    continue
                job.steps = job.search.steps(self.limits.effort(self._peak))
                job.started = time.monotonic()
                self._turns[job.user] += 1
                self._active.append(job)
            if all(job.steps for job in line):
                self._peak = 0
            return not self._closed or bool(self._active)

    def _advance(self, job: _Job) -> None:
        assert job.steps
        try:
            job.ask = next(job.steps) if job.reply is None else job.steps.send(job.reply)
            # The clock starts here, so that loading a model does not count against a search.
            job.deadline = min(job.deadline, time.monotonic() + self.limits.deadline)
            if time.monotonic() >= job.deadline and job.search.can_stop:
                self._finish(job, Result(job.search.best(), complete=False))
        except StopIteration as stop:
            self._finish(job, stop.value)
        except Exception as error:
            self._finish(job, error)

    def _answer(self, model: CausalModel, jobs: list[_Job]) -> None:
        try:
            replies = model.answer([job.ask for job in jobs if job.ask])
        except Exception as error:
            if len(jobs) == 1:
                return self._finish(jobs[0], error)
            for job in jobs:  # find the one at fault
                self._answer(model, [job])
        else:
            for job, reply in zip(jobs, replies, strict=True):
                job.reply = reply

    def _finish(self, job: _Job, outcome: Result | Exception) -> None:
        with self._changed:
            self._drop(job)
            futures, job.tickets = [ticket.future for ticket in job.tickets], []
            for future in futures:
                if not future.set_running_or_notify_cancel():
                    continue
                if isinstance(outcome, Result):
                    future.set_result(outcome)
                else:
                    future.set_exception(outcome)
