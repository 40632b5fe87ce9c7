"""Which searches run now.

Each falls due some time after it came in, in proportion to the work that it is allowed, and those
due first run. One that outlasts its allowance has that doubled, and so drops back. Hence short
searches overtake long ones and equal ones keep their order. None starves, as a search that waits
keeps its due time while those that come in get ever later ones.
"""

import time
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

ALLOWANCES = {"quick": 0.5, "normal": 2.0, "deep": 8.0}  # seconds, at first
STRETCH = 16  # seconds of being overtaken, at most, for each second allowed


@dataclass(eq=False, repr=False)
class Turn:
    user: Hashable
    allowance: float
    ahead: int = 0  # the same user's searches that were here first
    submitted: float = field(default_factory=time.monotonic)
    worked: float = 0  # seconds

    @property
    def due(self) -> float:
        return self.submitted + STRETCH * self.allowance * (1 + self.ahead)

    def charge(self, seconds: float) -> None:
        self.worked += seconds
        while self.worked > self.allowance:
            self.allowance *= 2


def running(turns: Iterable[Turn], places: int) -> list[Turn]:
    """One for each user at most, or a user's three would slow everyone else's."""
    by_user: dict[Hashable, Turn] = {}
    for turn in sorted(turns, key=lambda turn: turn.due):
        by_user.setdefault(turn.user, turn)
    return list(by_user.values())[:places]
