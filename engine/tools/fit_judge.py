"""Fit the judge to labelled answers.

The lower layers of a language model are tuned through low-rank changes to their weights (LoRA).
"""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from labels import Label
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from anagram_engine.language.languages import Language
from anagram_engine.lm.hub import JUDGE_FILE, PINNED
from anagram_engine.lm.layers import Linear, Placement
from anagram_engine.search import judge
from anagram_engine.search.judge import Trait

BASE = "HuggingFaceTB/SmolLM2-135M"
LAYERS, RANK = 15, 16
UNCHANGED = 4  # of the lowest layers, which saves time
EPOCHS, LEARNING_RATE = 2, 1.5e-3
ROW, ROWS = 128, 3  # tokens in a row, and rows in a step
SIBLINGS = 10  # answers that share one reading of their input
HELD_OUT = 24  # one input in this many is kept for checking
USUAL = {Trait.SENSE: 3.0, Trait.SPARK: 0.3, Trait.HARM: -4.5}
WEIGHTS, WRITTEN_WEIGHTS = (1.0, 2.0, 2.0), (0.2, 0.4, 0.8)  # of each trait in the loss
HEAD_RATE = 3e-4
# A miss that all of an input's answers share is partly its labeller's mood, and spoils no ranking.
MOOD = 6  # answers at which half of such a miss is forgiven
ESTIMATE_WEIGHT = 0.25


class Family(NamedTuple):
    """An input and some of its answers as a tree of tokens, so that prefixes are read once."""

    tokens: list[int]
    parents: list[int]
    paths: list[list[int]]  # each answer's nodes
    risks: list[float]
    labels: list[Label]


class Batch(NamedTuple):
    tokens: Tensor  # [rows, ROW]
    visible: Tensor  # [rows, ROW, ROW] a token sees itself and its ancestors
    share: Tensor  # [answers, rows × ROW] each token's share of its answer
    mark: Tensor  # [answers] where each ends
    risk: Tensor  # [answers]
    written: Tensor  # [answers] made up as an example, and no anagram
    labels: list[Label]


class Adapted(nn.Module):
    """A frozen linear layer with a low-rank change."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        place = Placement.on(weight.device, weight.dtype)
        self.frozen = Linear(place, weight), Linear(place, weight.T.contiguous())
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        out: Tensor = Frozen.apply(rows, *self.frozen)
        return out.addmm_(rows @ self.down.T, self.up.T).view(*states.shape[:-1], -1)


class Frozen(torch.autograd.Function):
    """The engine's linear layer is faster than torch's, but has no gradient."""

    @staticmethod
    def forward(context: Any, rows: Tensor, layer: Linear, transposed: Linear) -> Any:
        context.transposed = transposed
        return layer(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return context.transposed(gradient.contiguous()), None, None


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body: Any = AutoModel.from_pretrained(
            BASE, revision=PINNED[BASE], num_hidden_layers=LAYERS, dtype=torch.float32
        ).requires_grad_(False)
        for block in self.body.layers[UNCHANGED:]:
            for name, layer in list(block.named_modules()):
                if isinstance(layer, nn.Linear):
                    block.set_submodule(name, Adapted(layer.weight))
        width = self.body.config.hidden_size
        # A few of the states' dimensions dwarf the rest, which would leave the head slow to learn.
        self.standardise = nn.BatchNorm1d(width, affine=False, momentum=None).eval()
        self.head = nn.Linear(width, judge.OUTPUTS)
        with torch.no_grad():
            for parameter in self.head.parameters():
                parameter.zero_()
            self.head.bias[judge.AT_END] = torch.tensor(list(USUAL.values()))
            self.head.bias[judge.ESTIMATE] = USUAL[Trait.SENSE] + USUAL[Trait.SPARK]

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The traits, [answers, traits], and each token's estimate."""
        hidden = self.body(
            batch.tokens,
            attention_mask=batch.visible[:, None],
            position_ids=batch.visible.sum(-1) - 1,
            use_cache=False,
        ).last_hidden_state
        hidden = self.standardise(hidden.flatten(0, 1))
        outputs = self.head(hidden)
        traits = outputs[batch.mark][:, judge.AT_END] + batch.share @ outputs[:, judge.THROUGHOUT]
        traits[:, Trait.HARM] += batch.risk
        return traits, outputs[:, judge.ESTIMATE]


def families(
    rated: Sequence[Label], english: Language, tokenizer: Any, chance: random.Random
) -> list[Family]:
    by_input = defaultdict(list)
    for label in chance.sample(rated, len(rated)):
        by_input[label.input].append(label)
    found = []
    for phrase, group in by_input.items():
        prompt = [
            tokenizer.bos_token_id,
            *tokenizer.encode("\n" + judge.prompt(english.read(phrase))),
        ]
        parts = -(-len(group) // SIBLINGS)
        for part in range(parts):
            siblings = group[part::parts]
            texts = ["".join(judge.pieces(label.answer, english.lexicon)) for label in siblings]
            nodes = {(at - 1, token): at for at, token in enumerate(prompt)}
            paths = []
            for tokens in tokenizer([text + judge.END for text in texts]).input_ids:
                path = [len(prompt) - 1]
                for token in tokens:
                    path.append(nodes.setdefault((path[-1], token), len(nodes)))
                paths.append(path[1:])
            parents, tokens = map(list, zip(*nodes, strict=True))
            risks = [judge.risk(label.answer, english.blocklist) for label in siblings]
            found.append(Family(tokens, parents, paths, risks, siblings))
    chance.shuffle(found)
    return found


def batches(trees: list[Family]) -> Iterator[Batch]:
    """Each family goes into the first of the open rows that has room for it."""
    rows: list[list[Family]] = []
    used: list[int] = []
    for family in trees:
        size = len(family.tokens)
        for row in range(max(len(rows) - 50, 0), len(rows)):
            if used[row] + size <= ROW:
                break
        else:
            row = len(rows)
            rows.append([])
            used.append(0)
        rows[row].append(family)
        used[row] += size
    for at in range(0, len(rows), ROWS):
        yield _batch(rows[at : at + ROWS], max(ROW, *used[at : at + ROWS]))


def _batch(rows: list[list[Family]], width: int) -> Batch:
    tokens = np.zeros((len(rows), width), np.int64)
    visible = np.tile(np.eye(width, dtype=bool), (len(rows), 1, 1))
    paths, risks, rated = [], [], []
    for row, members in enumerate(rows):
        start = 0
        for family in members:
            tokens[row, start : start + len(family.tokens)] = family.tokens
            for node, parent in enumerate(family.parents[1:], 1):
                visible[row, start + node] |= visible[row, start + parent]
            paths += [row * width + start + np.array(path) for path in family.paths]
            risks += family.risks
            rated += family.labels
            start += len(family.tokens)
    share = np.zeros((len(paths), tokens.size), np.float32)
    for answer, path in enumerate(paths):
        share[answer, path] = 1 / len(path)
    marks = np.array([path[-1] for path in paths])
    written = np.array([not label.is_anagram for label in rated])
    arrays = tokens, visible, share, marks, np.array(risks, np.float32), written
    return Batch._make([*map(torch.from_numpy, arrays), rated])


def loss(model: Judge, batch: Batch) -> Tensor:
    traits, estimate = model(batch)
    truth = torch.tensor([label[2:] for label in batch.labels]).float()
    same = torch.tensor([[a.input == b.input for a in batch.labels] for b in batch.labels]).float()
    misses = (traits - truth)[:, : Trait.HARM]
    shared = same @ misses / (same.sum(1, keepdim=True) + MOOD)
    harm = functional.binary_cross_entropy_with_logits(
        traits[:, Trait.HARM], truth[:, Trait.HARM], reduction="none"
    )
    errors = torch.column_stack([misses * (misses - shared), harm])
    outcome = truth[:, Trait.SENSE] + truth[:, Trait.SPARK]
    early = (batch.share * (estimate - outcome[:, None]) ** 2).sum(1)
    weights = torch.tensor([WEIGHTS, WRITTEN_WEIGHTS])[batch.written.long()]
    total: Tensor = (errors * weights).sum(1) + ESTIMATE_WEIGHT * early.where(~batch.written, 0)
    return total.mean()


@torch.no_grad()
def measure_states(model: Judge, steps: list[Batch]) -> None:
    model.standardise.train()
    for batch in steps[:10]:
        model(batch)
    model.standardise.eval()


def fit(model: Judge, steps: list[Batch]) -> None:
    tuned = [parameter for parameter in model.body.parameters() if parameter.requires_grad]
    heads = list(model.head.parameters())
    groups: list[dict[str, Any]] = [{"params": tuned}, {"params": heads, "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, (0.9, 0.98), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / len(steps))
    )
    for batch in tqdm(steps, mininterval=20):
        loss(model, batch).backward()
        nn.utils.clip_grad_norm_([*tuned, *heads], 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()


def is_held_out(label: Label, english: Language) -> bool:
    letters = "".join(sorted(english.read(label.input).letters))
    return zlib.crc32(letters.encode()) % HELD_OUT == 0


def save(model: Judge) -> None:
    arrays: dict[str, Any] = {
        name: value.detach().half().numpy()
        for name, value in model.body.named_parameters()
        if value.requires_grad
    }
    scale: Any = model.standardise
    weight = (model.head.weight / (scale.running_var + scale.eps).sqrt()).detach()
    arrays["head.weight"] = weight.numpy()
    arrays["head.bias"] = (model.head.bias.detach() - weight @ scale.running_mean).numpy()
    np.savez(JUDGE_FILE, model=BASE, revision=PINNED[BASE], layers=LAYERS, **arrays)


@torch.no_grad()
def check(model: Judge, steps: list[Batch]) -> str:
    found = torch.cat([model(batch)[0] for batch in steps]).numpy()
    truth = np.array([label[2:] for batch in steps for label in batch.labels])
    sense, spark = (np.corrcoef(found[:, t], truth[:, t])[0, 1] for t in (Trait.SENSE, Trait.SPARK))
    stopped, harmful = found[:, Trait.HARM] > judge.HARMFUL, truth[:, Trait.HARM] >= 0.5
    return (
        f"On {len(truth)} held-out labels: correlation {sense:.2f} for sense and {spark:.2f} for "
        f"spark; {stopped[harmful].sum()} of {harmful.sum()} harmful answers stopped, and "
        f"{stopped[~harmful].mean():.1%} of the others."
    )


def refit(rated: Sequence[Label], english: Language) -> str:
    """Write a new judge into the package, and say how well it does."""
    tokenizer = AutoTokenizer.from_pretrained(BASE, revision=PINNED[BASE])
    model, chance = Judge(), random.Random(0)

    def epoch(some: list[Label]) -> list[Batch]:
        return list(batches(families(some, english, tokenizer, chance)))

    taught = [label for label in rated if not is_held_out(label, english)]
    steps = [batch for _ in range(EPOCHS) for batch in epoch(taught)]
    measure_states(model, steps)
    fit(model, steps)
    save(model)
    held_out = [label for label in rated if is_held_out(label, english) and label.is_anagram]
    return check(model, epoch(held_out))
