"""A bot and its stand-in, for a benchmark's duration."""

import re
import statistics
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from tests.standin.process import Bot
from tests.standin.server import Server


@asynccontextmanager
async def stage(**settings):
    """The bot is not yet started."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server(record=False) as server:
            yield server, Bot(server, Path(folder), **settings)


def megabytes(bot, kind="VmHWM"):
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.search(rf"{kind}:\s*(\d+)", status)[1]) // 1024


def spread(seconds):
    return {
        "median_ms": round(1e3 * statistics.median(seconds)),
        "max_ms": round(1e3 * max(seconds)),
    }
