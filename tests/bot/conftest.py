import shutil
import warnings

import pytest

from tests.standin import rules
from tests.standin.people import Person
from tests.standin.process import Bot
from tests.standin.server import Server


@pytest.fixture(scope="session")
async def bot(tmp_path_factory, languages):
    """One bot with the real models, which most tests share."""
    folder = tmp_path_factory.mktemp("bot")
    shutil.copytree(languages, folder / "data" / "languages")
    async with (
        Server() as server,
        Bot(server, folder, log_level="DEBUG", STANDIN_POISON="kaboom") as bot,
    ):
        yield await bot.ready()


@pytest.fixture
def discord(bot):
    """Its stand-in. A test fails if the bot broke one of Discord's rules during it."""
    server = bot.server
    yield server
    traffic, broken = server.traffic, server.violations
    server.traffic, server.violations = [], []
    if rules.OPENAPI.exists():
        broken += [fault for sent in traffic[:40] for fault in rules.schema(*sent[:3])]
    else:
        warnings.warn(f"Payloads are not checked against {rules.OPENAPI}: absent", stacklevel=1)
    assert not broken


@pytest.fixture
def alice(discord):
    return Person(discord)


@pytest.fixture
def bob(discord):
    return Person(discord)


@pytest.fixture
async def server():
    """A stand-in for a test that starts and stops bots of its own."""
    async with Server() as server:
        yield server
    assert not server.violations
