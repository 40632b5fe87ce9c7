"""Where a model runs, in what precision, and the linear layer that is fastest there."""

import torch
from torch import Tensor, nn

from anagram_engine.errors import Unavailable

Device = torch.device


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise Unavailable(f"The device '{name}' cannot be used: {error}") from error


def gpu_gib(device: torch.device) -> float:
    return torch.cuda.mem_get_info(device)[1] / 2**30 if device.type == "cuda" else 0


def has_bfloat16() -> bool:
    """Does the CPU multiply in bfloat16 natively? One that emulates it is slower that way."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Placement:
    """Puts a model's weights on a device. Each is copied, which lets go of the mapped file."""

    def __init__(self, device: torch.device, stored: torch.dtype) -> None:
        self.device = device
        # A model trained in bfloat16 may overflow float16, so each keeps its own kind of half.
        self._half = torch.bfloat16 if stored == torch.bfloat16 else torch.float16
        self.dtype = self._half if device.type == "cuda" else torch.float32

    def __call__(self, weight: Tensor) -> Tensor:
        return weight.to(self.device, self.dtype, copy=True)

    def table(self, weight: Tensor) -> Tensor:
        """The token table is a third of a small model, so it stays in halves on every device."""
        return weight.to(self.device, self._half, copy=True)


class Linear(nn.Module):
    """On a CPU, its weights are laid out for oneDNN once rather than on every call.

    At the 30 to 100 rows of a search's pass that is half as fast again, with the same result.
    Where the CPU has bfloat16, the products are taken in that, and the rest stays in float32.
    """

    def __init__(self, place: Placement, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self._bias = None if bias is None else place(bias)
        if place.device.type == "cpu" and torch.backends.mkldnn.is_available():
            weight = weight.to(torch.bfloat16 if has_bfloat16() else torch.float32)
            self._weight = torch.ops.mkldnn._reorder_linear_weight(weight, 64)
        else:
            self._weight = place(weight)

    def forward(self, rows: Tensor) -> Tensor:
        if not self._weight.is_mkldnn:
            return nn.functional.linear(rows, self._weight, self._bias)
        packed = torch.ops.mkldnn._linear_pointwise
        out: Tensor = packed(rows.to(self._weight.dtype), self._weight, self._bias, "none", [], "")
        return out.to(rows.dtype)
