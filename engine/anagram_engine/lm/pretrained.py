"""Any model that transformers knows, fitted to the device and to attention over trees."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D
from transformers.utils import logging

from anagram_engine.lm.attention import Attention
from anagram_engine.lm.hub import PINNED, fetched
from anagram_engine.lm.layers import Linear, Placement
from anagram_engine.lm.output import Output, OutputLayer

TREE_ATTENTION = "anagram_tree"


def pretrained(name: str) -> tuple[Any, Any]:
    """A model and its tokenizer."""

    def load(offline: bool) -> tuple[Any, Any]:
        show_progress: Any = (
            logging.disable_progress_bar if offline else logging.enable_progress_bar
        )
        show_progress()
        where: dict[str, Any] = {"revision": PINNED.get(name, "main"), "local_files_only": offline}
        tokenizer = AutoTokenizer.from_pretrained(name, **where)
        return AutoModelForCausalLM.from_pretrained(name, **where), tokenizer

    return fetched(name, load)


def _fit(network: Any, place: Placement) -> None:
    """Move a network to the device, swapping its body's slow layers for equivalent fast ones.

    It arrives mapped from its file. Converting a layer at a time avoids holding two copies.
    """
    network.eval().requires_grad_(False)
    body = network.base_model
    table = body.get_input_embeddings()
    for name in [name for name, _ in body.named_modules()]:
        layer = body.get_submodule(name)
        if isinstance(layer, NewGELUActivation):
            body.set_submodule(name, nn.GELU(approximate="tanh"))
        elif isinstance(layer, nn.Linear | Conv1D):
            weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
            body.set_submodule(name, Linear(place, weight, layer.bias))
    table.register_forward_hook(lambda _layer, _ids, rows: rows.float())
    for parameter in network.parameters():
        parameter.data = (place.table if parameter is table.weight else place)(parameter.data)
    network.to(place.device)


class AnyDecoder:
    """Each row goes in as a sequence of one token."""

    def __init__(self, network: Any, device: torch.device) -> None:
        self.place = Placement.on(device, network.get_input_embeddings().weight.dtype)
        _fit(network, self.place)
        network.set_attn_implementation(TREE_ATTENTION)
        head = network.get_output_embeddings()
        self._body = network.base_model
        self.output: Output = OutputLayer(self.place, head.weight, head.bias)

    def __call__(self, tokens: Tensor, depth: Tensor, attend: Attention) -> Tensor:
        hidden: Tensor = self._body(
            input_ids=tokens[:, None], position_ids=depth[:, None], use_cache=False, attend=attend
        ).last_hidden_state
        return hidden[:, 0]


def _tree_attention(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, _mask: None, **options: Any
) -> tuple[Tensor, None]:
    """The tensors come as [rows, heads, 1, size] and leave as [rows, 1, heads, size]."""
    attend: Attention = options["attend"]
    memory = torch.cat([key, value], 1)[:, :, 0]
    out = attend(layer, query[:, :, 0], memory, options["scaling"])
    return out.view(len(out), 1, -1, value.shape[-1]), None


AttentionInterface.register(TREE_ATTENTION, _tree_attention)
