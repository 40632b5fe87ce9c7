"""The adapter to a sentence-embedding model."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel

from anagram_engine.arrays import Floats
from anagram_engine.pretrained import fit, pretrained
from anagram_engine.tokens import Ask, Embed

BATCH = 256  # texts


class Embedder:
    def __init__(self, name: str, device: torch.device) -> None:
        self._network, self._tokenizer = pretrained(AutoModel, name)
        self._device = device
        fit(self._network, self._network, device)

    @torch.inference_mode()
    def answer(self, asks: Sequence[Ask]) -> list[Floats]:
        lists = [ask.texts for ask in asks if isinstance(ask, Embed)]
        texts = [text for texts in lists for text in texts]
        encoded = self._tokenizer(texts, truncation=True)["input_ids"]
        lengths = np.array([len(ids) for ids in encoded])
        vectors = np.empty((len(texts), self._network.config.hidden_size), np.float32)
        for length in np.unique(lengths):  # texts of one length need no padding
            same = np.flatnonzero(lengths == length)
            for part in np.array_split(same, -(-len(same) // BATCH)):
                ids = torch.tensor([encoded[at] for at in part], device=self._device)
                mean = self._network(ids).last_hidden_state.float().mean(dim=1)
                vectors[part] = torch.nn.functional.normalize(mean).cpu().numpy()
        return list(np.split(vectors, np.cumsum([len(texts) for texts in lists])[:-1]))
