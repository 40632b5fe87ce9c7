"""From a causal model's name to the model."""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

from anagram_engine.decoders import DECODERS
from anagram_engine.hub import fetched
from anagram_engine.model import LanguageModel


def directly(name: str, device: torch.device) -> LanguageModel:
    """For the hub's models that `decoders` was written for."""

    def load(offline: bool) -> LanguageModel:
        config_file, tokenizer_file, weights_file = (
            hf_hub_download(name, file, local_files_only=offline)
            for file in ("config.json", "tokenizer.json", "model.safetensors")
        )
        config = json.loads(Path(config_file).read_bytes())
        decoder = DECODERS[config["model_type"]](config, load_file(weights_file), device)
        return LanguageModel(
            decoder, Tokenizer.from_file(tokenizer_file), config["bos_token_id"], device
        )

    return fetched(name, load)


def by_transformers(name: str, device: torch.device) -> LanguageModel:
    from anagram_engine.pretrained import AnyDecoder, pretrained

    network, tokenizer = pretrained(name)
    opener = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return LanguageModel(AnyDecoder(network, device), tokenizer.backend_tokenizer, opener, device)
