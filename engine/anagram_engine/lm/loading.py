"""From a causal model's name to the model."""

import json
from collections import UserDict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from anagram_engine.lm import devices
from anagram_engine.lm.decoders import DECODERS, Config, Decoder, Llama, Weights
from anagram_engine.lm.hub import JUDGE_FILE, PINNED, fetched
from anagram_engine.lm.language_model import LanguageModel
from anagram_engine.lm.output import Head
lazy from anagram_engine.lm.pretrained import AnyDecoder, pretrained


def directly(name: str, device: torch.device) -> LanguageModel:
    """For the hub's models that `decoders` was written for."""

    def build(config: Config, weights: Weights) -> Decoder:
        return DECODERS[config["model_type"]](config, weights, device)

    return _from_hub(name, PINNED[name], build)


def judge(device: torch.device) -> LanguageModel:
    """The lower layers of the model that the judge was fitted to, with its changes and its head."""
    arrays = np.load(JUDGE_FILE)

    def tensor(name: str) -> torch.Tensor:
        return torch.from_numpy(arrays[name]).float()

    class Tuned(UserDict[str, torch.Tensor]):
        """Each weight is changed only as it is read: all at once they would take 200 MB more."""

        def __getitem__(self, name: str) -> torch.Tensor:
            layer = name.removeprefix("model.").removesuffix(".weight")
            if f"{layer}.up" not in arrays:
                return self.data[name]
            return self.data[name].float().addmm_(tensor(f"{layer}.up"), tensor(f"{layer}.down"))

    def build(config: Config, weights: Weights) -> Decoder:
        shallow = {**config, "num_hidden_layers": int(arrays["layers"])}
        decoder: Decoder = Llama(shallow, Tuned(weights), device, devices.gains_from_bytes(device))
        decoder.output = Head(decoder.place, tensor("head.weight"), tensor("head.bias"))
        return decoder

    return _from_hub(str(arrays["model"]), str(arrays["revision"]), build)


def _from_hub(
    name: str, revision: str, build: Callable[[Config, Weights], Decoder]
) -> LanguageModel:
    def load(offline: bool) -> LanguageModel:
        config_file, tokenizer_file, weights_file = (
            hf_hub_download(name, file, revision=revision, local_files_only=offline)
            for file in ("config.json", "tokenizer.json", "model.safetensors")
        )
        config = json.loads(Path(config_file).read_bytes())
        decoder = build(config, load_file(weights_file))
        return LanguageModel(decoder, Tokenizer.from_file(tokenizer_file), config["bos_token_id"])

    return fetched(name, load)


def by_transformers(name: str, device: torch.device) -> LanguageModel:
    network, tokenizer = pretrained(name)
    opener = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return LanguageModel(AnyDecoder(network, device), tokenizer.backend_tokenizer, opener)
