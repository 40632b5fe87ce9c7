"""Loading pretrained models, and fitting them to the device."""

import os
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D
from transformers.utils import logging

from anagram_engine.errors import Unavailable

# oneDNN keeps compiled code for each batch size that it meets: by default, some 200 MB of it.
for cache in "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY":
    os.environ.setdefault(cache, "64")


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise Unavailable(f"The device '{name}' cannot be used: {error}") from error


def pretrained(kind: Any, name: str) -> tuple[Any, Any]:
    """A model and its tokenizer, from a folder or the hub. Once on disk it needs no network."""

    def load(offline: bool) -> tuple[Any, Any]:
        show_progress: Any = (
            logging.disable_progress_bar if offline else logging.enable_progress_bar
        )
        show_progress()
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=offline)
        model = kind.from_pretrained(name, local_files_only=offline)
        return model, tokenizer

    try:
        try:
            return load(offline=True)
        except (OSError, ValueError):
            return load(offline=False)
    except Exception as error:  # the network, the disk and a damaged file each have their own
        cause = str(error).partition("\n")[0].rstrip(".")
        raise Unavailable(
            f"The model '{name}' could not be loaded: {cause}. Check its name, the network and "
            "the free disk space, or name a folder that holds it."
        ) from error


class PackedLinear(nn.Module):
    """A linear layer with its weights laid out for oneDNN once, rather than on every call.

    At the 30 to 100 rows of a search's pass this is half as fast again, with the same result.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.float(), 64)
        self.offset = None if bias is None else bias.to(torch.float32, copy=True)

    def forward(self, rows: Tensor) -> Tensor:
        linear = torch.ops.mkldnn._linear_pointwise
        out: Tensor = linear(rows, self.packed, self.offset, "none", [], "")
        return out


def fit(network: nn.Module, body: Any, device: torch.device) -> None:
    """Move a network to the device, swapping its body's slow layers for equivalent fast ones.

    It arrives mapped from its file. Converting a layer at a time avoids holding two copies, and
    copying what is left lets go of the file.
    """
    network.eval().requires_grad_(False)
    packable = device.type == "cpu" and torch.backends.mkldnn.is_available()
    for name in [name for name, _ in body.named_modules()]:
        layer = body.get_submodule(name)
        if isinstance(layer, NewGELUActivation):
            body.set_submodule(name, nn.GELU(approximate="tanh"))
        elif packable and isinstance(layer, nn.Linear | Conv1D):
            weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
            body.set_submodule(name, PackedLinear(weight, layer.bias))
    # A model trained in bfloat16 may overflow float16, so each keeps its own kind of half.
    table = body.get_input_embeddings()
    half = torch.bfloat16 if table.weight.dtype == torch.bfloat16 else torch.float16
    dtype = half if device.type == "cuda" else torch.float32
    # The token table is a third of a small model, so it stays in halves on every device.
    table.register_forward_hook(lambda _layer, _ids, rows: rows.to(dtype))
    for parameter in network.parameters():
        kind = half if parameter is table.weight else dtype
        parameter.data = parameter.data.to(device, kind, copy=True)
    network.to(device)
