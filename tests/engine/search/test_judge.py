"""The judge against a plain forward pass, and what it is there to do."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from anagram_engine.engine import Engine
from anagram_engine.lm import devices, layers, loading, tokens
from anagram_engine.lm.hub import JUDGE_FILE, PINNED
from anagram_engine.models import LARGE, SMALL, ModelChoice
from anagram_engine.query import Query
from anagram_engine.search import judge
from tests.helpers import letters, words

CPU = torch.device("cpu")
PROMPT = "Dormitory:"
ANSWERS = [[" dirty", " room"], [" dirty", ",", " moor"], [" I", " dry", " motor"]]


def traits(model):
    with tokens.Tree(model, PROMPT) as tree:
        paths = [judge.path(tree, pieces) for pieces in ANSWERS]
        return tokens.run(judge.traits(tree, paths, np.zeros(len(paths))))


@torch.inference_mode()
def test_the_judge_agrees_with_a_plain_forward_pass(monkeypatch):
    arrays = np.load(JUDGE_FILE)
    source = {"pretrained_model_name_or_path": arrays["model"].item()}
    source["revision"] = arrays["revision"].item()
    plain = AutoModel.from_pretrained(**source, num_hidden_layers=arrays["layers"].item()).float()
    for name, layer in plain.named_modules():
        if f"{name}.up" in arrays:
            up, down = (torch.tensor(arrays[f"{name}.{part}"]).float() for part in ("up", "down"))
            layer.weight += up @ down
    tokenizer, expected = AutoTokenizer.from_pretrained(**source), []
    start = [tokenizer.bos_token_id, *tokenizer.encode(f"\n{PROMPT}")]
    for pieces in ANSWERS:
        ids = torch.tensor([start + tokenizer.encode("".join(pieces) + judge.END)])
        states = plain(ids).last_hidden_state[0, len(start) :].numpy()
        outputs = states @ arrays["head.weight"].T + arrays["head.bias"]
        expected.append(outputs[-1, judge.AT_END] + outputs[:, judge.THROUGHOUT].mean(axis=0))
    with monkeypatch.context() as patch:
        patch.setattr(devices, "gains_from_bytes", lambda _: False)
        assert traits(loading.judge(CPU)) == pytest.approx(np.array(expected), abs=0.12)
    monkeypatch.setattr(layers, "has_bfloat16", lambda _: False)
    monkeypatch.setattr(devices, "has_bfloat16", lambda _: False)
    in_bytes = traits(loading.judge(CPU))
    assert np.abs(in_bytes - expected).mean() < 0.15


def test_every_default_model_is_pinned_and_the_judge_shares_a_download():
    arrays = np.load(JUDGE_FILE)
    assert set(PINNED) == {*SMALL, *LARGE}
    assert arrays["revision"].item() == PINNED[SMALL[1]]


def test_the_judge_works_in_a_gpus_precision(monkeypatch, as_on_a_gpu):
    monkeypatch.setattr(devices, "gains_from_bytes", lambda _: False)
    expected = traits(loading.judge(CPU))
    assert traits(as_on_a_gpu(loading.judge)) == pytest.approx(expected, abs=0.25)


def test_the_judge_ranks_for_an_operators_own_models(engine):
    other = Engine(models=ModelChoice(SMALL[1], SMALL[0], device="cpu"))
    other.languages, other.models._loaded = engine.languages, engine.models._loaded
    assert other.find(Query("dormitory", effort="quick")).answers[0].text == "Dirty room"


def test_a_rating_tells_sense_from_salad_and_wit_from_neither(engine):
    apt, salad = engine.rate_all("Astronomer", ["Moon starer", "Or or sent am"])
    assert apt.sense > salad.sense + 1
    assert apt.spark > salad.spark + 0.4
    assert not apt.harmful
    assert engine.rate("ASTRONOMER!", " moon  STARER.") == engine.rate("Astronomer", "Moon starer")


def test_a_handle_is_its_words_so_reordering_them_is_no_answer(engine):
    for method in "neural", "ngram":
        found = engine.find(Query("SleepyPanda", 100, "quick", method=method)).answers
        assert len(found) > 50
        assert ["panda", "sleepy"] not in [sorted(words(answer.text)) for answer in found]


@pytest.mark.parametrize("text", ["Pythagorean theorem", "Samantha Whitfield"])
def test_five_answers_are_five_ideas(engine, text):
    found = [answer.text for answer in engine.find(Query(text, effort="quick")).answers]
    assert [letters(answer) for answer in found] == [letters(text)] * 5
    long_words = [word for answer in found for word in words(answer) if len(word) > 4]
    assert max(map(long_words.count, long_words)) <= 2
