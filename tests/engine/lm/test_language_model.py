"""The tree-shaped, cached forward pass against a plain one."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from anagram_engine.engine import Engine
from anagram_engine.lm import loading, tokens
from anagram_engine.lm.decoders import Gpt2
from anagram_engine.lm.layers import Placement
from anagram_engine.lm.tokens import Question, Tree
from anagram_engine.models import SMALL, ModelChoice
from anagram_engine.query import Query

TEXTS = ["I am Lord Voldemort.", "I am a weakish speller.", "I am.", "Flit on, cheering angel!"]
CPU = torch.device("cpu")
either_way = pytest.mark.parametrize("load", [loading.directly, loading.by_transformers])
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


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


def test_running_out_of_memory_shrinks_the_batch(engine, monkeypatch):
    model = engine.models.causal(SMALL[0])
    expected, forward = scores(model), Gpt2.__call__

    def cramped(decoder, tokens, rows):
        if len(tokens) > 8:
            raise torch.OutOfMemoryError
        return forward(decoder, tokens, rows)

    monkeypatch.setattr(Gpt2, "__call__", cramped)
    monkeypatch.setattr(model, "batch", 64)
    assert scores(model) == pytest.approx(expected, abs=0.01)
    assert model.batch == 8


@pytest.mark.parametrize("name", SMALL)
def test_the_precision_and_layers_of_a_gpu_work_on_a_cpu(engine, monkeypatch, name):
    expected, place = scores(engine.models.causal(name)), Placement.__init__

    def in_halves(self, device, stored):
        place(self, device, stored)
        self.dtype = self._half

    monkeypatch.setattr(Placement, "__init__", in_halves)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    assert scores(loading.directly(name, CPU)) == pytest.approx(expected, rel=0.02)


@needs_gpu
@either_way
@pytest.mark.parametrize("name", SMALL)
def test_a_gpu_in_half_precision_agrees_with_the_cpu(engine, load, name):
    on_gpu = load(name, torch.device("cuda"))
    assert scores(on_gpu) == pytest.approx(scores(engine.models.causal(name)), rel=0.02)


@needs_gpu
def test_a_search_on_a_gpu_finds_what_the_cpu_does(engine):
    query = Query("Tom Marvolo Riddle")
    on_gpu = Engine(models=ModelChoice(*SMALL, device="cuda")).find(query).answers[0]
    on_cpu = engine.find(query).answers[0]
    assert on_gpu.text == on_cpu.text
    assert on_gpu.score == pytest.approx(on_cpu.score, abs=0.5)
