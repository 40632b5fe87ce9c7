"""A model's output layer, cut down to the tokens that are asked about and a normaliser."""

import math
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from anagram_engine.arrays import Ints

# Byte-pair vocabularies are numbered roughly by frequency. The estimated normaliser sums the
# first HEAD tokens and every STRIDE-th of the rest.
HEAD, STRIDE = 2500, 24


class Output(Protocol):
    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        """A number for each token after its row of `hidden`."""


class Head:
    """The judge's last layer, which has a few outputs where a language model has tokens."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._bias = weight, bias

    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        outputs = torch.addmm(self._bias, hidden.float(), self._weight.T)
        return outputs[torch.as_tensor(rows), torch.as_tensor(tokens)]


class OutputLayer:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._weight = weight  # [tokens, width]
        size, device = len(self._weight), self._weight.device
        self._bias = torch.zeros(size, device=device) if bias is None else bias.float()
        self._block = 2048 if self._weight.is_cpu else size  # tokens whose logits stay in cache
        sample = torch.arange(size, device=device)
        sample = sample[(sample < HEAD) | (sample % STRIDE == 0)]
        self._sample = (
            self._weight[sample] if self._weight.is_cuda else self._weight[sample].float(),
            self._bias[sample] + torch.where(sample < HEAD, 0, math.log(STRIDE)),
        )

    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        """The log probability of each token after its row of `hidden`."""

        def logits(weight: Tensor, bias: Tensor) -> Tensor:
            """[tokens, rows]: with few rows, this way round is the faster on a CPU."""
            return (weight.to(hidden.dtype) @ hidden.T).float().add_(bias[:, None])

        wanted, column, row = (
            torch.as_tensor(ids, device=hidden.device)
            for ids in (*np.unique(tokens, return_inverse=True), rows)
        )
        picked = logits(self._weight[wanted], self._bias[wanted])[column, row]
        if exact:
            blocks = zip(
                self._weight.split(self._block), self._bias.split(self._block), strict=True
            )
            total = torch.stack([logits(*block).logsumexp(0) for block in blocks]).logsumexp(0)
            return picked - total[row]
        total = logits(*self._sample).logsumexp(0)[row]
        # A rare token may hold nearly all the mass, as within a word, and the sample miss it.
        return picked - torch.where(wanted[column] < HEAD, total, total.logaddexp(picked))
