"""The forward passes of the default models, straight from their weights.

transformers runs any other model. These exist because importing it takes longer than a search,
and because they need a third as many operations, each of which a GPU waits for.
"""

from collections.abc import Mapping
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import Module, functional

from anagram_engine.lm.attention import MAX_DEPTH, Attention
from anagram_engine.lm.layers import ByteLinear, Linear, Placement
from anagram_engine.lm.output import Output, OutputLayer

Config = Mapping[str, Any]  # a model's config.json
Weights = Mapping[str, Tensor]


class Decoder(Protocol):
    place: Placement
    output: Output

    def __call__(self, tokens: Tensor, depth: Tensor, attend: Attention) -> Tensor:
        """The last hidden state, [rows, width], of each row's token."""


class Gpt2:
    def __init__(self, config: Config, weights: Weights, device: torch.device) -> None:
        weights = {name.removeprefix("transformer."): weight for name, weight in weights.items()}
        place = self.place = Placement.on(device, weights["wte.weight"].dtype)

        def linear(name: str) -> Linear:
            return Linear(place, weights[f"{name}.weight"].T, weights[f"{name}.bias"])

        def norm(name: str) -> tuple[Tensor, Tensor]:
            return place(weights[f"{name}.weight"]), place(weights[f"{name}.bias"])

        self._heads, self._epsilon = config["n_head"], config["layer_norm_epsilon"]
        self._table = place.table(weights["wte.weight"])
        self._positions = place(weights["wpe.weight"][:MAX_DEPTH])
        self._layers = [
            (
                (norm(f"h.{n}.ln_1"), linear(f"h.{n}.attn.c_attn"), linear(f"h.{n}.attn.c_proj")),
                (norm(f"h.{n}.ln_2"), linear(f"h.{n}.mlp.c_fc"), linear(f"h.{n}.mlp.c_proj")),
            )
            for n in range(config["n_layer"])
        ]
        self._last = norm("ln_f")
        self.output: Output = OutputLayer(place, self._table)

    def __call__(self, tokens: Tensor, depth: Tensor, attend: Attention) -> Tensor:
        def normed(by: tuple[Tensor, Tensor]) -> Tensor:
            return functional.layer_norm(state, state.shape[1:], *by, self._epsilon)

        state, products = self._table[tokens] + self._positions[depth], self.place.products
        for layer, ((first, split, merge), (second, up, down)) in enumerate(self._layers):
            heads = split(normed(first).to(products)).view(len(state), 3 * self._heads, -1)
            state += merge(attend(layer, heads[:, : self._heads], heads[:, self._heads :]))
            state += down(functional.gelu(up(normed(second).to(products)), approximate="tanh"))
        return normed(self._last)


class Llama:
    """As SmolLM2 has it: plain rotary positions, no biases, and one table for input and output."""

    def __init__(
        self, config: Config, weights: Weights, device: torch.device, in_bytes: bool = False
    ) -> None:
        """`in_bytes` spares the queries, keys and values, which rounding harms most."""
        table = weights["model.embed_tokens.weight"]
        place = self.place = Placement.on(device, table.dtype)

        def stage(norm: str, inward: list[str], outward: str) -> tuple[Tensor, Module, Module]:
            """Projections of one input are stacked, to make one product of them."""
            stacked = torch.cat([weights[f"{name}_proj.weight"] for name in inward])
            coarse = ByteLinear if in_bytes else Linear
            forth = Linear if "self_attn" in outward else coarse
            back = coarse(place, weights[f"{outward}_proj.weight"])
            gain = weights[f"{norm}_layernorm.weight"].float() * width**0.5
            return place(gain, place.products), forth(place, stacked), back

        self._heads, self._shared = config["num_attention_heads"], config["num_key_value_heads"]
        width = config["hidden_size"]
        self._floor = place(torch.tensor(config["rms_norm_eps"] * width).sqrt())
        self._table = place.table(table)
        self._layers = [
            (
                stage(f"{at}.input", [f"{at}.self_attn.{x}" for x in "qkv"], f"{at}.self_attn.o"),
                stage(f"{at}.post_attention", [f"{at}.mlp.gate", f"{at}.mlp.up"], f"{at}.mlp.down"),
            )
            for at in (f"model.layers.{n}" for n in range(config["num_hidden_layers"]))
        ]
        self._last = place(weights["model.norm.weight"]) * width**0.5
        size = width // self._heads
        speeds = config["rope_theta"] ** (-torch.arange(0, size, 2) / size)
        angles = torch.arange(MAX_DEPTH)[:, None, None] * speeds  # [depth, 1, size / 2]
        self._cos = place(torch.cat([angles.cos(), angles.cos()], -1), place.products)
        self._sin = place(torch.cat([-angles.sin(), angles.sin()], -1), place.products)
        self.output: Output = OutputLayer(place, self._table)

    def __call__(self, tokens: Tensor, depth: Tensor, attend: Attention) -> Tensor:
        def normed(by: Tensor) -> Tensor:
            """RMS norm in half the operations that torch takes, with the type of its gain."""
            length = torch.linalg.vector_norm(state, dim=1, keepdim=True).hypot(self._floor)
            return torch.div(state, length, out=torch.empty_like(state, dtype=by.dtype)).mul_(by)

        cos, sin = self._cos[depth], self._sin[depth]
        state, size = self._table[tokens].float(), cos.shape[-1]
        for layer, ((first, split, merge), (second, up, down)) in enumerate(self._layers):
            heads = split(normed(first)).view(len(state), -1, size)
            turning = heads[:, : self._heads + self._shared]  # the queries and keys
            swapped = turning.roll(size // 2, -1)
            turning.mul_(cos).addcmul_(swapped, sin)
            state += merge(attend(layer, heads[:, : self._heads], heads[:, self._heads :]))
            gate, value = up(normed(second)).chunk(2, -1)
            state += down(functional.silu(gate).mul_(value))
        return normed(self._last)


# By the config's model_type.
DECODERS: dict[str, type[Gpt2 | Llama]] = {"gpt2": Gpt2, "llama": Llama}
