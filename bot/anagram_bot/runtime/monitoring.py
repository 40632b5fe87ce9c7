"""Liveness, readiness and Prometheus metrics over HTTP. None of it holds users' text or ids."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

log = logging.getLogger(__name__)

_SECONDS = 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 300
QUEUE_DEPTH = Gauge("anagram_queue_depth", "Searches waiting or running")
WAIT = Histogram("anagram_wait_seconds", "Time in the queue", buckets=_SECONDS)
SEARCH = Histogram("anagram_search_seconds", "Time searching", buckets=_SECONDS)
LAG = Histogram("anagram_event_loop_lag_seconds", "How late a timer fires", buckets=_SECONDS)
CACHE = Counter("anagram_cache_lookups", "Cache look-ups", ["result"])
INTERACTIONS = Counter("anagram_interactions", "Commands and clicks", ["outcome"])


async def watch_lag(period: float = 0.25) -> None:
    while True:
        due = time.monotonic() + period
        await asyncio.sleep(period)
        LAG.observe(max(time.monotonic() - due, 0))


@asynccontextmanager
async def serving(host: str, port: int, is_ready: Callable[[], bool]) -> AsyncIterator[None]:
    async def live(_: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def ready(_: web.Request) -> web.Response:
        return web.Response(text="ready\n") if is_ready() else web.Response(status=503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes(
        [web.get("/livez", live), web.get("/readyz", ready), web.get("/metrics", metrics)]
    )
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        log.info("Health and metrics: http://%s:%s", *runner.addresses[0][:2])
    except OSError as error:
        log.error("No health endpoint (%s). Set ANAGRAM_HEALTH_PORT to a free port.", error)
    try:
        yield
    finally:
        await runner.cleanup()
