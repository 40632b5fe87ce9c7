"""The tree-shaped, cached forward pass against a plain one."""

from collections import deque

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from anagram_engine.lm import loading, pool, tokens
from anagram_engine.lm.decoders import Gpt2
from anagram_engine.lm.tokens import Question, Tree, sequence_scores
from anagram_engine.models import SMALL

TEXTS = ["I am Lord Voldemort.", "I am a weakish speller.", "I am.", "Flit on, cheering angel!"]
CPU = torch.device("cpu")
either_way = pytest.mark.parametrize("load", [loading.directly, loading.by_transformers])


def scores(model, texts=TEXTS):
    with Tree(model) as tree:
        return tokens.run(tokens.sequence_scores(tree, tree.root, model.encode(texts)))


@either_way
@pytest.mark.parametrize("name", SMALL)
@torch.inference_mode()
def test_agrees_with_an_uncached_forward_pass(load, name):
    model, plain = load(name, CPU), AutoModelForCausalLM.from_pretrained(name).float()
    tokenizer, expected = AutoTokenizer.from_pretrained(name), []
    for text in TEXTS:
        ids = torch.tensor(model.start + tokenizer.encode(text, add_special_tokens=False))
        steps = plain(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None])
        expected.append(steps[len(model.start) - 1 :].sum().item())
    assert scores(model) == pytest.approx(expected, rel=0.005)  # some of it runs in 16 bits


def ask_about(model, text, exact=True):
    tree, (spelled,) = Tree(model), model.encode([text])
    return Question(tree, np.array(tree.path(tree.root, spelled[:-1])), np.array(spelled), exact)


def test_searches_that_share_a_pass_do_not_affect_each_other(engine):
    model = engine.models.causal(SMALL[0])
    together = model.answer([ask_about(model, text) for text in TEXTS])
    assert [steps.sum() for steps in together] == pytest.approx(scores(model), abs=0.01)


def test_the_estimated_normaliser_is_near(engine):
    model = engine.models.causal(SMALL[0])
    text = "The old man sat down and read the paper."
    exact, estimated = model.answer([ask_about(model, text), ask_about(model, text, exact=False)])
    assert 0 < np.abs(exact - estimated).mean() < 0.2


@pytest.mark.parametrize("name", SMALL)
def test_the_precision_and_padding_of_a_gpu_work_on_a_cpu(engine, as_on_a_gpu, name):
    assert scores(as_on_a_gpu(loading.directly, name)) == pytest.approx(
        scores(engine.models.causal(name)), rel=0.02
    )


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError("CUDA out of memory."), RuntimeError("MPS backend out of memory")],
)
def test_running_out_of_memory_shrinks_only_that_pass(engine, monkeypatch, error):
    model, sizes, most = engine.models.causal(SMALL[0]), [], 8
    expected, forward = scores(model), Gpt2.__call__

    def cramped(decoder, tokens, *rest):
        if len(tokens) > most:
            raise error
        sizes.append(len(tokens))
        return forward(decoder, tokens, *rest)

    monkeypatch.setattr(Gpt2, "__call__", cramped)
    assert scores(model) == pytest.approx(expected, abs=0.05)
    most = 1000
    scores(model)
    assert sizes[-1] > 8


def test_the_pool_grows_under_live_trees_and_shrinks_after_them(engine, monkeypatch):
    model = engine.models.causal(SMALL[0])
    expected = scores(model)
    monkeypatch.setattr(pool, "LEAST", 4)
    monkeypatch.setattr(model, "_released", deque())
    monkeypatch.setattr(model, "_pool", pool.Pool())
    with Tree(model) as tree:
        one_by_one = [sequence_scores(tree, tree.root, [ids]) for ids in model.encode(TEXTS)]
        found = [tokens.run(steps)[0] for steps in one_by_one]
        assert model._pool.size == 32
    assert found == pytest.approx(expected, abs=0.05)
    scores(model, ["I"])
    assert model._pool.size == 4
