"""Which neural models serve which language, each loaded on first use."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from anagram_engine.errors import Unavailable
from anagram_engine.language.catalog import ENGLISH
from anagram_engine.lm import environment
from anagram_engine.lm.tokens import CausalModel
lazy from anagram_engine.lm import cores, devices, loading
lazy from anagram_engine.lm.devices import Device

# The model that searches for fluent answers, and the stronger one that rescores and associates.
SMALL = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M"
LARGE = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-1.7B"
JUDGE = "the judge"  # in place of a name; it always reads its own model
LARGE_GIB = 12  # of free GPU memory from which LARGE is the default
CORES_EACH = 4  # that one search keeps busy; with fewer, sharing them only makes both late
RETRY = 60  # seconds before a model that failed to load is tried again


@dataclass(frozen=True)
class ModelChoice:
    """Each model is a name on the Hugging Face hub or a folder. None picks the default."""

    model: str | None = None
    rescorer: str | None = None
    by_language: Mapping[str, str] = field(default_factory=dict)
    device: str = "auto"


class Models:
    def __init__(self, choice: ModelChoice) -> None:
        environment.set_defaults()
        self.choice = choice
        self._loaded: dict[str, CausalModel] = {}
        self._failed: dict[str, tuple[float, str]] = {}
        self._loading: dict[str, threading.Lock] = {}  # one for each, as a download may hang

    @cached_property
    def _hardware(self) -> devices.Hardware:
        return devices.survey(self.choice.device)

    @property
    def device(self) -> Device:
        return self._hardware.device

    @property
    def passed_over(self) -> str:
        return self._hardware.passed_over

    @property
    def arithmetic(self) -> tuple[object, ...]:
        """All about the device that can change an answer."""
        return self.device.type, self._hardware.precision, self.has_large_gpu

    @property
    def has_large_gpu(self) -> bool:
        """Is this a GPU that takes wide batches and the large models?"""
        return self._hardware.free_gib >= LARGE_GIB

    @property
    def at_once(self) -> int:
        """How many searches should run at once."""
        if self.has_large_gpu:
            return min(int(0.85 * self._hardware.free_gib), 64)
        return max(cores.most() // CORES_EACH, 1)

    def serve(self, language: str) -> bool:
        return language == ENGLISH or language in self.choice.by_language

    def names(self, language: str) -> tuple[str, str]:
        """The language's searching model and its stronger one."""
        if name := self.choice.by_language.get(language):
            return name, name
        model, rescorer = LARGE if self.has_large_gpu else SMALL
        return self.choice.model or model, self.choice.rescorer or rescorer

    def is_loaded(self, name: str) -> bool:
        return name in self._loaded

    def causal(self, name: str) -> CausalModel:
        with self._loading.setdefault(name, threading.Lock()):
            if name not in self._loaded:
                until, message = self._failed.get(name, (0, ""))
                if time.monotonic() < until:
                    raise Unavailable(message)
                try:
                    self._loaded[name] = self._load(name)
                except Unavailable as error:
                    self._failed[name] = time.monotonic() + RETRY, str(error)
                    raise
            return self._loaded[name]

    def _load(self, name: str) -> CausalModel:
        if name == JUDGE:
            return loading.judge(self.device)
        if name in SMALL + LARGE and not Path(name).is_dir():
            return loading.directly(name, self.device)
        return loading.by_transformers(name, self.device)
