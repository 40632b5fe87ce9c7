"""Which neural models serve which language, each loaded on first use."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from anagram_engine.errors import Unavailable
from anagram_engine.language.languages import ENGLISH
from anagram_engine.lm import environment
from anagram_engine.lm.tokens import CausalModel

if TYPE_CHECKING:
    from anagram_engine.lm.layers import Device

# The model that searches for fluent answers, and the stronger one that rescores and associates.
SMALL = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M"
LARGE = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-1.7B"
JUDGE = "the judge"  # in place of a name; it always reads its own model
LARGE_GIB = 12  # of GPU memory from which LARGE is the default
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
        self._loading = threading.Lock()

    @cached_property
    def device(self) -> "Device":
        from anagram_engine.lm.layers import choose_device

        return choose_device(self.choice.device)

    @cached_property
    def _gpu_gib(self) -> float:
        from anagram_engine.lm.layers import gpu_gib

        return gpu_gib(self.device)

    @property
    def has_large_gpu(self) -> bool:
        """Is this a GPU that takes wide batches and the large models?"""
        return self._gpu_gib >= LARGE_GIB

    @property
    def at_once(self) -> int:
        """How many searches should share a pass."""
        return min(int(0.85 * self._gpu_gib), 64) if self.has_large_gpu else 4

    def serve(self, language: str) -> bool:
        return language == ENGLISH or language in self.choice.by_language

    def names(self, language: str) -> tuple[str, str]:
        """The language's searching model and its stronger one."""
        if name := self.choice.by_language.get(language):
            return name, name
        model, rescorer = LARGE if self.has_large_gpu else SMALL
        return self.choice.model or model, self.choice.rescorer or rescorer

    def causal(self, name: str) -> CausalModel:
        with self._loading:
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
        from anagram_engine.lm import loading

        if name == JUDGE:
            return loading.judge(self.device)
        if name in SMALL + LARGE and not Path(name).is_dir():
            return loading.directly(name, self.device)
        return loading.by_transformers(name, self.device)
