import threading
from concurrent.futures import wait

import pytest

from anagram_engine.errors import Busy
from anagram_engine.executor import Executor, Limits
from anagram_engine.lm.decoders import Gpt2
from anagram_engine.models import SMALL
from anagram_engine.query import Query

ENDLESS = {"method": "dfs", "eta": 0, "bound": False}


@pytest.fixture
def start(engine):
    """Makes an executor, and gives it with a way to submit to it."""
    made = []

    def start(**limits):
        made.append(executor := Executor(Limits(**limits)))

        def submit(user, text, **options):
            return executor.submit(
                user, engine.prepare(Query(text, **{"effort": "quick"} | options))
            )

        return executor, submit

    yield start
    for executor in made:
        executor.close()


def block(executor, submit):
    """Occupy an executor's one place until the ticket is cancelled."""
    ticket = submit("blocker", "a great northern sea", **ENDLESS)
    for _ in range(3000):
        if not executor.place(ticket):
            return ticket
        wait([ticket.future], timeout=0.01)
    pytest.fail("the search did not start")


def test_users_take_turns(start):
    executor, submit = start(active=1)
    blocker, finished = block(executor, submit), []
    asked = [
        ("ann", "stone"),
        ("ann", "stale"),
        ("ann", "least"),
        ("ben", "steam"),
        ("cy", "times"),
    ]
    tickets = [submit(user, text, method="ngram") for user, text in asked]
    assert [executor.place(ticket) for ticket in tickets] == [1, 4, 5, 2, 3]
    all_done = threading.Barrier(2)
    for ticket in tickets:
        ticket.future.add_done_callback(lambda _, user=ticket.user: finished.append(user))
    tickets[2].future.add_done_callback(lambda _: all_done.wait(30))
    blocker.future.cancel()
    all_done.wait(30)
    assert finished == ["ann", "ben", "cy", "ann", "ann"]


def test_limits_refuse_and_cancelling_makes_room(start):
    executor, submit = start(active=1, queue=3, per_user=1)
    block(executor, submit)
    first = submit("ann", "stone")
    with pytest.raises(Busy, match="of yours"):
        submit("ann", "steam")
    submit("ben", "steam")
    with pytest.raises(Busy, match="too busy"):
        submit("cy", "times")
    first.future.cancel()
    assert executor.place(submit("ann", "times")) == 2


def test_identical_requests_share_a_search_that_outlives_its_first_asker(start):
    executor, submit = start(active=1)
    blocker = block(executor, submit)
    ann, ben, cy = submit("ann", "Listen"), submit("ben", "listen!"), submit("cy", "LISTEN")
    assert len(executor) == 2
    ann.future.cancel()
    blocker.future.cancel()
    assert ben.future.result(30) is cy.future.result(30)
    assert len(executor) == 0


def test_a_deadline_gives_the_best_so_far(start):
    _, submit = start(deadline=0)
    result = submit("ann", "weather station").future.result(30)
    assert len(result.answers) == 5
    assert not result.complete


def test_a_model_error_in_a_shared_pass_fails_one_search(start, engine, monkeypatch):
    texts = "weather station", "garden party", "zebra horizons"
    expected = [engine.find(Query(text, effort="quick")).answers[0].text for text in texts[:2]]
    model, shared_passes = engine.models.causal(SMALL[0]), []
    forward, answer, (poison,) = Gpt2.__call__, model.answer, model.encode(["Z"])

    def faulty(decoder, tokens, rows):
        if poison[0] in tokens:
            raise RuntimeError("a fault in the pass")
        return forward(decoder, tokens, rows)

    monkeypatch.setattr(Gpt2, "__call__", faulty)
    monkeypatch.setattr(
        model, "answer", lambda asks: shared_passes.append(len(asks)) or answer(asks)
    )
    executor, submit = start()
    with executor._changed:  # so that all three start in one round
        tickets = [submit(text, text) for text in texts[:2]]
        doomed = submit("cy", texts[2], starts_with="Z")
    assert isinstance(doomed.future.exception(30), RuntimeError)
    assert [ticket.future.result(30).answers[0].text for ticket in tickets] == expected
    assert shared_passes[0] == 3
    assert len(executor) == 0


def test_effort_steps_down_while_the_queue_is_long(start):
    executor, submit = start(active=1)
    blocker = block(executor, submit)
    options = {"method": "ngram", "effort": "normal"}
    tickets = [submit(n, "stone" + "s" * n, **options) for n in range(6)]
    blocker.future.cancel()
    assert all(ticket.future.result(30).hurried for ticket in tickets)
    assert not submit("late", "stone", **options).future.result(30).hurried


def test_every_slot_returns_to_the_pool(start, engine):
    pool = engine.models.causal(SMALL[0])._pool
    executor, submit = start()
    held = len(pool.depth) - len(pool.free)
    block(executor, submit)
    submit("ann", "weather station").future.result(30)
    executor.close()
    assert len(pool.depth) - len(pool.free) == held
