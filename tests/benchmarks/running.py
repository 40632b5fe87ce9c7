"""A bot and its stand-in, for a benchmark's duration."""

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
