"""An interaction and its messages, as the user who made it sees them."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from tests.standin import rules

EPHEMERAL = 64


@dataclass
class Message:
    id: int
    author: int  # whose interaction made it
    private: bool
    body: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    deleted: bool = False

    @property
    def content(self):
        return self.body.get("content") or ""

    @property
    def text(self):
        """As it is rendered, near enough."""
        return re.sub(r"\\(.)", r"\1", self.content).replace("\u200b", "")

    @property
    def answers(self):
        return re.findall(r"^\d+\. (.*)", self.text, re.M)

    @property
    def controls(self):
        return {c.get("label") or c["placeholder"]: c for c in rules.controls(self.body)}

    @property
    def unfinished(self):
        interim = (
            not self.body
            or "Cancel" in self.controls
            or self.text.startswith(("No result this time.", "Preparing "))
        )
        return interim and not self.deleted


@dataclass
class Call:
    id: int
    user: int
    guild: int | None
    kind: int
    clicked: Message | None = None
    sent: float = field(default_factory=time.perf_counter)
    response: dict | None = None  # the first
    acknowledged: float | None = None  # seconds after it was sent
    original: Message | None = None
    followups: int = 0
    overruled: bool = False  # every reply is ephemeral, whatever the bot asks for
    seen: list = field(default_factory=list)  # (seconds, message, its text then, was it unfinished)
    faults: list = field(default_factory=list)  # (status, code) for the next edits, in turn
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def saw(self, message):
        self.seen.append(
            (time.perf_counter() - self.sent, message, message.text, message.unfinished)
        )
        self.changed.set()

    async def until(self, condition, timeout=90):
        async with asyncio.timeout(timeout):
            while not (outcome := condition()):
                self.changed.clear()
                await self.changed.wait()
        return outcome

    async def reply(self, timeout=90):
        """The first finished message."""
        done = await self.until(
            lambda: [m for _, m, _, interim in self.seen if not interim], timeout
        )
        return done[0]

    async def progress(self):
        await self.until(lambda: self.original and "Cancel" in self.original.controls)
        return self.original

    async def data(self):
        """The form or the choices that answered it."""
        return (await self.until(lambda: self.response))["data"]

    @property
    def answered(self):
        """Seconds to the first finished message."""
        return next(seconds for seconds, _, _, interim in self.seen if not interim)
