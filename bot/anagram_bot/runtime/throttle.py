"""A limit on how fast one user may ask, so that a flood costs the others nothing."""

import time


class Throttle:
    """Allows a minute's worth at once, and from then on a steady rate."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._paid_until: dict[int, float] = {}  # least recently allowed first

    def allows(self, user: int) -> bool:
        now = time.monotonic()
        while self._paid_until and self._paid_until[oldest := next(iter(self._paid_until))] < now:
            del self._paid_until[oldest]
        until = max(self._paid_until.get(user, now), now) + 60 / self.per_minute
        if until > now + 60.001:
            return False
        self._paid_until.pop(user, None)
        self._paid_until[user] = until
        return True
