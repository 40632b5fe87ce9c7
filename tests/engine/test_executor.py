import threading
import time
from concurrent.futures import wait

import pytest

from anagram_engine.errors import Busy
from anagram_engine.executor import Executor, Limits
from anagram_engine.lm.decoders import Gpt2
from anagram_engine.lm.tokens import in_parts
from anagram_engine.models import SMALL
from anagram_engine.query import Query
from anagram_engine.scheduling import turns
from anagram_engine.scheduling.turns import Turn
from tests.engine.lm.test_language_model import scores
from tests.helpers import SLOW


@pytest.fixture
def start(engine):
    """Makes an executor, and gives it with a way to submit to it."""
    made = []
    engine.warm_up(Query(""))

    def start(**limits):
        made.append(executor := Executor(Limits(**limits)))

        def submit(user, text, **options):
            query = Query(text, **{"effort": "quick"} | options)
            return executor.submit(user, engine.prepare(query))

        return executor, submit

    yield start
    for executor in made:
        executor.close()


@pytest.fixture
def block(engine, monkeypatch):
    """Keeps an executor's one place, overtaken by nothing, until its ticket is cancelled."""

    def block(executor):
        with monkeypatch.context() as patch:
            patch.setitem(turns.ALLOWANCES, "normal", 1000)
            search = engine.prepare(Query("a great northern sea", **SLOW))
            ticket = executor.submit("blocker", search)
        ticket._job.turn.submitted -= 1000 * turns.STRETCH
        return ticket

    return block


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it did not happen")


def test_users_take_turns(start, block):
    executor, submit = start(active=1, patience=10**6)
    blocker, finished = block(executor), []
    asked = {"stone": "ann", "stale": "ann", "least": "ann", "steam": "ben", "times": "cy"}
    tickets = [submit(user, text, method="ngram") for text, user in asked.items()]
    assert [executor.place(ticket) for ticket in tickets] == [1, 4, 5, 2, 3]
    for ticket in tickets:
        ticket.future.add_done_callback(lambda _, user=ticket.user: finished.append(user))
    blocker.future.cancel()
    until(lambda: len(finished) == 5)
    assert finished == ["ann", "ben", "cy", "ann", "ann"]


def test_a_short_search_overtakes_endless_ones(start):
    _, submit = start(deadline=600)
    endless = [submit(n, "a great northern sea" + "s" * n, effort="deep", **SLOW) for n in range(4)]
    assert submit("ann", "weather station").future.result(60).complete
    assert not any(ticket.future.done() for ticket in endless)


def test_work_puts_a_search_back_and_waiting_brings_it_forward():
    long, short = Turn("ann", 1, submitted=0), Turn("ben", 1, submitted=5)
    assert turns.running([short, long], 1) == [long]
    long.charge(3)
    assert turns.running([short, long], 1) == [short]
    assert turns.running([Turn("cy", 0.5, submitted=60), long], 1) == [long]


def test_limits_refuse_and_cancelling_makes_room(start, block):
    executor, submit = start(active=1, queue=3, per_user=1, patience=10**6)
    block(executor)
    first = submit("ann", "stone")
    with pytest.raises(Busy, match="of yours"):
        submit("ann", "steam")
    submit("ben", "steam")
    with pytest.raises(Busy, match="too busy"):
        submit("cy", "times")
    first.future.cancel()
    assert executor.place(submit("ann", "times")) == 2


def test_identical_requests_share_a_search_that_outlives_its_first_asker(start, block):
    executor, submit = start(active=1, patience=10**6)
    blocker = block(executor)
    ann, ben, cy = submit("ann", "Listen"), submit("ben", "listen!"), submit("cy", "LISTEN")
    assert len(executor) == 2
    ann.future.cancel()
    blocker.future.cancel()
    assert ben.future.result(30) is cy.future.result(30)
    assert len(executor) == 0


def test_a_deadline_gives_the_best_so_far(start):
    _, submit = start(deadline=0)
    result = submit("ann", "weather station", effort="deep").future.result(30)
    assert len(result.answers) == 5
    assert not result.complete


def test_a_deadline_and_cancel_reach_an_exhaustive_search(start):
    executor, submit = start(deadline=0.05)
    options = {"method": "ngram", "ngram_model": "bigram", "threshold": 1e-300}
    text = "It was the best of times, it was the worst of times, it was the age of"
    assert not submit("ann", text, **options).future.result(30).complete
    assert submit("ben", text, **options).future.cancel()
    until(lambda: not executor._threads)


def test_a_model_that_hangs_in_loading_holds_up_only_those_that_need_it(start, engine, monkeypatch):
    release, models = threading.Event(), engine.models
    loaded = models.causal(SMALL[0])
    monkeypatch.delitem(models._loaded, SMALL[0])
    monkeypatch.setattr(models, "_load", lambda _: release.wait(60) and loaded)
    _, patient = start(active=1)
    _, impatient = start(deadline=0.1)
    monkeypatch.setattr("anagram_engine.executor.LOADING_GRACE", 0)
    stuck = patient("ann", "weather station", effort="normal")
    assert patient("ben", "garden party", rank="apt").future.result(30).answers
    assert isinstance(impatient("cy", "garden party", effort="normal").future.exception(30), Busy)
    assert not stuck.future.done()
    release.set()
    assert stuck.future.result(30).complete


def test_no_question_takes_more_than_one_pass(engine, monkeypatch):
    query, sizes = Query("weather station", effort="quick"), []
    expected = [answer.text for answer in engine.find(query).answers]
    for name in engine.method(query).model_names:
        monkeypatch.setattr(engine.models.causal(name), "batch", 32)
    steps, reply = in_parts(engine.prepare(query).steps()), None
    with pytest.raises(StopIteration) as stop:
        for _ in range(1000):
            if question := steps.send(reply):
                sizes.append(question.extent - question.tree.computed)
                (reply,) = question.model.answer([question])
    assert 20 < max(sizes) <= 32
    assert stop.value.value.answers[0].text == expected[0]


def test_a_model_error_in_a_shared_pass_fails_one_search(start, engine, monkeypatch):
    texts = "weather station", "garden party", "zebra horizons"
    expected = [engine.find(Query(text)).answers[0].text for text in texts[:2]]
    model, shared_passes = engine.models.causal(SMALL[0]), []
    forward, answer, (poison,) = Gpt2.__call__, model.answer, model.encode(["Z"])
    executor, submit = start(active=3)
    take = executor._passes._take

    def faulty(decoder, tokens, *rest):
        if poison[0] in tokens:
            raise RuntimeError("a fault in the pass")
        return forward(decoder, tokens, *rest)

    def take_together():
        """Holds the model's first pass until all three have a question for it."""
        with executor._passes._changed:
            waiting = executor._passes._waiting
            while (
                not shared_passes and len(waiting) < 3 and all(a[0].model is model for a in waiting)
            ):
                assert executor._passes._changed.wait(30)
            waiting.sort(key=lambda asked: asked.question.model is model)
        return take()

    def counted(questions):
        shared_passes.append(len(questions))
        return answer(questions)

    monkeypatch.setattr(Gpt2, "__call__", faulty)
    monkeypatch.setattr(model, "answer", counted)
    monkeypatch.setattr(executor._passes, "_take", take_together)
    tickets = [submit(text, text, effort="normal") for text in texts[:2]]
    doomed = submit("cy", texts[2], effort="normal", starts_with="Z")
    assert isinstance(doomed.future.exception(30), RuntimeError)
    assert [ticket.future.result(30).answers[0].text for ticket in tickets] == expected
    assert shared_passes[0] == 3
    assert len(executor) == 0


def test_effort_steps_down_while_the_queue_is_long(start, block):
    executor, submit = start(active=1, patience=10**6)
    blocker = block(executor)
    options = {"method": "ngram", "effort": "normal"}
    tickets = [submit(n, "stone" + "s" * n, **options) for n in range(17)]
    blocker.future.cancel()
    wait([ticket.future for ticket in tickets], 30)
    assert all(ticket.future.result(0).hurried for ticket in tickets)
    assert not submit("late", "stone", **options).future.result(30).hurried


def test_every_slot_returns_to_the_pool(start, engine):
    model = engine.models.causal(SMALL[0])

    def in_use():
        scores(model)  # a pass takes back what was released before it
        return model._pool.in_use

    held, (executor, submit) = in_use(), start(active=2)
    submit("ben", "a great northern sea", **SLOW)
    submit("ann", "weather station", effort="normal").future.result(30)
    executor.close()
    assert in_use() == held
