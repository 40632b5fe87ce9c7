"""Choosing a device and fitting it, with its limits injected."""

import subprocess
import sys
import time

import pytest
import torch

from anagram_engine.engine import Engine
from anagram_engine.errors import Unavailable
from anagram_engine.lm import cores, devices
from anagram_engine.lm.layers import Placement
from anagram_engine.models import LARGE, SMALL, ModelChoice, Models
from anagram_engine.query import Query


def test_a_card_that_cannot_compute_is_passed_over_aloud(monkeypatch, caplog):
    broken = torch.device("meta")  # it holds tensors, but gives no result
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: broken)
    models = Models(ModelChoice())
    assert models.device.type == "cpu"
    assert "'meta' cannot be used" in models.passed_over
    assert "Using the CPU" in caplog.text
    with pytest.raises(Unavailable, match="cannot be used"):
        devices.choose("meta")


@pytest.mark.parametrize(("major", "products"), [(7, torch.float32), (8, torch.bfloat16)])
def test_only_a_card_with_bfloat16_gets_it(monkeypatch, major, products):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (major, 0))
    assert Placement.on(torch.device("cuda"), torch.bfloat16).products == products


@pytest.mark.parametrize(("free", "names"), [(5, SMALL), (40, LARGE)])
def test_the_models_fit_the_memory_that_is_free(monkeypatch, free, names):
    monkeypatch.setattr(devices, "choose", lambda _: (torch.device("cuda"), ""))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (9, 0))
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free * 2**30, 80 * 2**30))
    assert Models(ModelChoice()).names("en") == names


def test_a_large_gpus_wide_plan_works_and_is_cached_apart(engine, monkeypatch):
    monkeypatch.setattr(devices, "free_gib", lambda _: 40)
    wide = Engine(models=ModelChoice(*SMALL, device="cpu"))
    wide.languages, wide.models._loaded = engine.languages, engine.models._loaded
    query = Query("Tom Marvolo Riddle")
    assert wide.models.at_once == 34
    assert wide.find(query).answers[0].text == "I am Lord Voldemort"
    monkeypatch.undo()
    assert wide.prepare(query).key != engine.prepare(query).key


def test_busy_cores_are_left_to_others():
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        load = cores._Load()
        all_free = load.free_cores()
        time.sleep(5 * cores.WINDOW)
        assert load.free_cores() < all_free
    finally:
        for process in busy:
            process.kill()
            process.wait()
