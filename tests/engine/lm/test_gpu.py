"""On a CUDA card. The weights are random, so that nothing has to be downloaded."""

import numpy as np
import pytest
import torch

from anagram_engine.engine import Engine
from anagram_engine.executor import Executor, Limits
from anagram_engine.lm import pool
from anagram_engine.lm.language_model import LanguageModel
from anagram_engine.lm.pretrained import AnyDecoder
from anagram_engine.lm.tokens import Question, Tree
from anagram_engine.models import LARGE, SMALL, ModelChoice
from anagram_engine.query import Query
from tests import random_models
from tests.helpers import letters

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
CUDA = torch.device("cuda")


@pytest.fixture(scope="module")
def tokenizer():
    return random_models.tokenizer(Engine().languages["en"].lexicon)


def by_tree(model, sequences):
    """[sequences, tokens] log probabilities."""
    with Tree(model) as tree:
        nodes = [tree.path(tree.root, row[:-1]) for row in sequences.tolist()]
        (scores,) = model.answer([Question(tree, np.ravel(nodes), sequences.ravel())])
    return scores.reshape(sequences.shape)


@torch.inference_mode()
def plainly(network, start, sequences):
    ids = torch.tensor([start + row for row in sequences.tolist()], device=CUDA)
    steps = network(ids).logits[:, :-1].log_softmax(-1).gather(2, ids[:, 1:, None])
    return steps[:, len(start) - 1 :, 0].cpu().numpy()


@pytest.mark.parametrize("decoder", [random_models.decoder, AnyDecoder])
@pytest.mark.parametrize("name", SMALL + LARGE)
def test_every_pass_agrees_with_a_plain_one_as_the_pool_moves(
    tokenizer, monkeypatch, name, decoder
):
    monkeypatch.setattr(pool, "LEAST", 256)
    network, chance = random_models.network(name, CUDA), np.random.default_rng(0)
    plain = random_models.network(name, CUDA).float()
    plain.load_state_dict(network.state_dict())
    model = LanguageModel(decoder(network, CUDA), tokenizer, 0)
    for count in 9, 300, 9:  # the pool grows and shrinks
        sequences = chance.integers(100, 104, (count, 8))
        expected = plainly(plain, model.start, sequences)
        assert np.abs(by_tree(model, sequences) - expected).mean() < 0.1 * expected.std()
    assert model._pool.size == 256


def test_a_card_that_fills_up_recovers(tokenizer):
    network = random_models.network(LARGE[1], CUDA)
    model = LanguageModel(random_models.decoder(network, CUDA), tokenizer, 0)
    sequences = np.random.default_rng(0).integers(100, 5000, (500, 8))
    expected = by_tree(model, sequences)
    torch.cuda.empty_cache()
    room, total = torch.cuda.memory_reserved() + 150 * 2**20, torch.cuda.mem_get_info()[1]
    failures = torch.cuda.memory_stats()["num_ooms"]
    torch.cuda.set_per_process_memory_fraction(room / total)
    try:
        found = by_tree(model, sequences)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert torch.cuda.memory_stats()["num_ooms"] > failures
    for scores in found, by_tree(model, sequences):
        assert np.abs(scores - expected).mean() < 0.1 * expected.std()


def test_searches_of_every_kind_share_a_card():
    random_models.install(engine := Engine(models=ModelChoice(device="cuda")))
    texts = ["weather station", "Samantha Whitfield", "The rain in Spain stays on the old plain"]
    queries = [Query(text, rank=rank) for text in texts for rank in ("best", "natural", "apt")]
    executor = Executor(Limits(active=engine.models.at_once, deadline=600))
    tickets = [executor.submit(user, engine.prepare(query)) for user, query in enumerate(queries)]
    for query, ticket in zip(queries, tickets, strict=True):
        answers = ticket.future.result(300).answers
        assert [letters(answer.text) for answer in answers] == [letters(query.text)] * 5
    executor.close()
