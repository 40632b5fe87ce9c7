"""Putting a search before the executor, under an id by which it can be cancelled."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from anagram_bot.runtime.monitoring import SEARCH, WAIT
from anagram_bot.runtime.reply import Reply
from anagram_engine.executor import Ticket
from anagram_engine.query import Result
from anagram_engine.search.search import Search

type Watcher = Callable[[Ticket, asyncio.Future[Result]], Awaitable[None]]


async def run(reply: Reply, id: str, search: Search, watch: Watcher | None = None) -> Result | None:
    """None if it is cancelled, as it is by a later search under the same id."""
    services = reply.services
    if earlier := services.tickets.get(id):
        earlier.future.cancel()
    if services.stopping or reply.request.is_forgotten:
        return None
    ticket = services.tickets[id] = services.executor.submit(reply.user, search)
    done = asyncio.wrap_future(ticket.future)
    try:
        if watch:
            await watch(ticket, done)
        await asyncio.wait([done])
    finally:
        ticket.future.cancel()
        if services.tickets.get(id) is ticket:
            del services.tickets[id]
    if done.cancelled():
        return None
    WAIT.observe(ticket.waited)
    SEARCH.observe(time.monotonic() - ticket.submitted - ticket.waited)
    return done.result()
