"""How a model is laid out on its device, and the linear layer that is fastest there."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from anagram_engine.arrays import Ints
from anagram_engine.lm.devices import has_bfloat16

SMALLEST_SHAPE = 32


@dataclass(frozen=True)
class Placement:
    """A model's running state is always in float32. Its large products may be taken in halves."""

    device: torch.device
    half: torch.dtype  # the model's own kind
    products: torch.dtype
    pads: bool  # a GPU makes a plan for each shape that it meets, so it should meet few

    @classmethod
    def on(cls, device: torch.device, stored: torch.dtype) -> Placement:
        half = torch.bfloat16 if stored == torch.bfloat16 else torch.float16
        if device.type == "cuda" and half == torch.float16:
            products = half
        else:  # not float16, which a model trained in bfloat16 may overflow
            products = torch.bfloat16 if has_bfloat16(device) else torch.float32
        return cls(device, half, products, pads=device.type != "cpu")

    def __call__(self, weight: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        """A copy, which lets go of the mapped file."""
        return weight.to(self.device, dtype, copy=True)

    def table(self, weight: Tensor) -> Tensor:
        """The token table is a third of a small model, so it stays in halves on every device."""
        return self(weight, self.half)

    def padded_size(self, size: int) -> int:
        """The next power of two, where the device pads."""
        return max(1 << (size - 1).bit_length(), SMALLEST_SHAPE) if self.pads else size

    def padded(self, ids: Ints) -> Ints:
        """With the last one repeated."""
        return ids.take(np.arange(self.padded_size(len(ids))), mode="clip")

    def ids(self, ids: Ints) -> Tensor:
        return torch.as_tensor(self.padded(ids), device=self.device)


class Linear(nn.Module):
    """On a CPU, its weights are laid out for oneDNN once rather than on every call.

    At the 30 to 100 rows of a search's pass that is half as fast again, with the same result.
    """

    def __init__(self, place: Placement, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self._dtype = place.products
        self._is_packed = place.device.type == "cpu" and torch.backends.mkldnn.is_available()
        if self._is_packed:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.to(self._dtype), 64)
            self._bias = None if bias is None else place(bias)
        else:
            self._weight = place(weight, self._dtype)
            self._bias = None if bias is None else place(bias, self._dtype)

    def forward(self, rows: Tensor) -> Tensor:
        """The result has the rows' type, so giving them in the products' saves two conversions."""
        operands = rows.to(self._dtype), self._weight, self._bias
        if self._is_packed:
            out: Tensor = torch.ops.mkldnn._linear_pointwise.default(*operands, "none", [], "")
        else:
            out = nn.functional.linear(*operands)
        return out.to(rows.dtype)


class ByteLinear(nn.Module):
    """A linear layer in 8-bit integers, with a scale for each row and each output."""

    ZERO = 128  # rows are unsigned bytes
    WEIGHT_RANGE = 63  # not 127: AVX2 adds two products in 16 bits, which would overflow

    def __init__(self, _: Placement, weight: Tensor) -> None:
        super().__init__()
        self._scales = weight.float().abs().amax(1) / self.WEIGHT_RANGE
        whole = (weight / self._scales[:, None]).round().to(torch.int8)
        self._weight = torch.ops.onednn.qlinear_prepack(whole, [64, weight.shape[1]])
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._offset = torch.tensor(self.ZERO + 0.5)  # so that truncating rounds

    def forward(self, rows: Tensor) -> Tensor:
        scales = rows.abs().amax(1, keepdim=True).div_(self.ZERO - 1)
        whole = torch.addcdiv(self._offset, rows, scales).to(torch.uint8)
        operands = whole, 1.0, self.ZERO, self._weight, self._scales, self._zeros, None
        out: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            *operands, 1.0, 0, torch.float32, "none", [], ""
        )
        return out.mul_(scales)
