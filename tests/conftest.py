import os
import uuid

import asyncpg
import pytest
import torch

from anagram_engine import training
from anagram_engine.engine import Engine
from anagram_engine.lm import environment
from anagram_engine.lm.layers import Placement
from anagram_engine.models import SMALL, ModelChoice
from tests.helpers import RUSSIAN, SWEDISH

environment.set_defaults()  # before any test imports the hub's client


@pytest.fixture(scope="session")
def languages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    for code, text in ("sv", SWEDISH), ("ru", RUSSIAN):
        (folder / "book").write_text(text, "utf-8")
        training.train(code, [folder / "book"], folder)
    return folder


@pytest.fixture(scope="session")
def engine(languages):
    return Engine(languages, ModelChoice(by_language={"sv": SMALL[0]}, device="cpu"))


@pytest.fixture
async def postgres():
    """The URL of a new database on the server that TEST_POSTGRES_URL names."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("needs a PostgreSQL server in TEST_POSTGRES_URL")
    name, admin = f"test_{uuid.uuid4().hex}", await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    yield f"{server.rpartition('/')[0]}/{name}"
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """Loads a model on the CPU with a GPU's half precision, plain layers and padding."""

    def on_a_gpu(device, stored):
        half = torch.bfloat16 if stored == torch.bfloat16 else torch.float16
        return Placement(device, half, half, pads=True)

    def load(loader, *name):
        with monkeypatch.context() as patch:
            patch.setattr(Placement, "on", on_a_gpu)
            patch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
            return loader(*name, torch.device("cpu"))

    return load
