"""A model's output layer, cut down to the tokens that are asked about and a normaliser."""

import math
from dataclasses import replace
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from anagram_engine.arrays import Ints
from anagram_engine.lm.layers import Linear, Placement

# Byte-pair vocabularies are numbered roughly by frequency. The estimated normaliser sums the
# first HEAD tokens and every STRIDE-th of the rest.
HEAD, STRIDE = 2500, 24


class Output(Protocol):
    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        """A number for each token after its row of `hidden`, and then any padding."""


class Head:
    """The judge's last layer, which has a few outputs where a language model has tokens."""

    def __init__(self, place: Placement, weight: Tensor, bias: Tensor) -> None:
        self._place, self._weight, self._bias = place, place(weight), place(bias)

    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        outputs = torch.addmm(self._bias, hidden, self._weight.T)
        return outputs[self._place.ids(rows), self._place.ids(tokens)]


class OutputLayer:
    """Logits are taken in float32: GPT-2's lie near -100, where halves are far apart."""

    def __init__(self, place: Placement, weight: Tensor, bias: Tensor | None = None) -> None:
        self._place, self._weight = place, weight  # [tokens, width]
        size, device = len(weight), weight.device
        self._bias = torch.zeros(size, device=device) if bias is None else bias.float()
        self._block = 2048 if weight.is_cpu else 16384  # tokens whose logits are taken at once
        sample = torch.arange(size, device=device)
        sample = sample[(sample < HEAD) | (sample % STRIDE == 0)]
        # The estimate is most of a CPU's work here. With the mean taken out, halves will do for it.
        self._mean = weight[sample].float().mean(0)
        self._sample = Linear(
            place if weight.is_cpu else replace(place, products=torch.float32),
            weight[sample] - self._mean,
            self._bias[sample] + torch.where(sample < HEAD, 0, math.log(STRIDE)),
        )

    def scores(self, hidden: Tensor, rows: Ints, tokens: Ints, exact: bool) -> Tensor:
        """The log probability of each token after its row of `hidden`."""

        def logits(weight: Tensor, bias: Tensor) -> Tensor:
            """[tokens, rows]: with few rows, this way round is the faster on a CPU."""
            return torch.addmm(bias[:, None], weight.float(), hidden.T)

        wanted, column, row = map(self._place.ids, (*np.unique(tokens, return_inverse=True), rows))
        picked = logits(self._weight.index_select(0, wanted), self._bias[wanted])[column, row]
        if exact:
            blocks = zip(
                self._weight.split(self._block), self._bias.split(self._block), strict=True
            )
            total = torch.stack([logits(*block).logsumexp(0) for block in blocks]).logsumexp(0)
            return picked - total[row]
        total = (self._sample(hidden).logsumexp(1) + hidden @ self._mean)[row]
        # A rare token may hold nearly all the mass, as within a word, and the sample miss it.
        return picked - torch.where(wanted[column] < HEAD, total, total.logaddexp(picked))
