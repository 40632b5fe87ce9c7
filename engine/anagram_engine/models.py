"""Which neural models serve which language, each loaded on first use."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from anagram_engine.errors import Unavailable
from anagram_engine.languages import ENGLISH, is_english
from anagram_engine.query import Method, Rank
from anagram_engine.tokens import CausalModel

if TYPE_CHECKING:
    import torch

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
        self.choice = choice
        self._loaded: dict[str, CausalModel] = {}
        self._failed: dict[str, tuple[float, str]] = {}
        self._loading = threading.Lock()

    @cached_property
    def device(self) -> "torch.device":
        from anagram_engine.layers import choose_device

        return choose_device(self.choice.device)

    @cached_property
    def _gpu_gib(self) -> float:
        import torch

        return torch.cuda.mem_get_info(self.device)[1] / 2**30 if self.device.type == "cuda" else 0

    @property
    def roomy(self) -> bool:
        """Is this a GPU that takes wide batches and the large models?"""
        return self._gpu_gib >= LARGE_GIB

    @property
    def at_once(self) -> int:
        """How many searches should share a pass."""
        return min(int(0.85 * self._gpu_gib), 64) if self.roomy else 4

    def serve(self, language: str) -> bool:
        return language == ENGLISH or language in self.choice.by_language

    def names(self, language: str) -> tuple[str, str]:
        """The language's searching model and its stronger one."""
        if name := self.choice.by_language.get(language):
            return name, name
        model, rescorer = LARGE if self.roomy else SMALL
        return self.choice.model or model, self.choice.rescorer or rescorer

    def needed(self, language: str, method: Method | None, rank: Rank) -> list[str]:
        """The models that such a search uses."""
        if method == "ngram" or not self.serve(language):
            return []
        model, stronger = self.names(language)
        used = [model] if method == "dfs" else [stronger] if rank == "apt" else [model, stronger]
        return used + [JUDGE] * is_english(language)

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
        from anagram_engine import loading

        if name == JUDGE:
            return loading.judge(self.device)
        if name in SMALL + LARGE and not Path(name).is_dir():
            return loading.directly(name, self.device)
        return loading.by_transformers(name, self.device)
