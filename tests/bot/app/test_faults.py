"""Discord misbehaves; the shared bot carries on."""

import pytest

from tests.helpers import SLOW
from tests.standin.people import Person

QUICK = {"text": "weather station", "method": "ngram"}


@pytest.mark.parametrize("status", [429, 502])
async def test_passing_faults_are_retried(alice, status):
    assert (await alice.ask("paper", faults=[(status, 0)], **QUICK)).answers


@pytest.mark.parametrize("fault", [(401, 50027), (404, 10008), (404, 10015)])
async def test_a_dead_message_stops_the_edits_and_keeps_the_result(bot, alice, fault):
    call = await alice.start("paper", faults=[fault], **QUICK)
    await bot.logged(f"Interaction {call.id}")
    assert "no result" not in (history := await alice.ask("history")).text
    assert "weather station" in history.text
    assert call.original.unfinished
    assert await bot.metric("anagram_queue_depth") == 0


async def test_a_filtered_message_is_replaced_by_neutral_text(alice):
    call = await alice.start("paper", faults=[(400, 200000)], **QUICK)
    assert "filter blocked" in (await call.reply()).text
    assert not any("weather" in text for _, _, text, _ in call.seen)


async def test_a_server_without_uploads_is_named_as_the_cause(alice):
    call = await alice.start("export", faults=[(403, 400001)])
    assert "limited file uploads" in (await call.reply()).text


async def test_a_dropped_gateway_is_resumed_and_loses_no_answer(discord, alice):
    call, resumes = await alice.start("find", text="gateway drop test"), discord.resumes
    await call.until(lambda: call.response)
    await discord.sockets.pop(0).close(code=4000)
    await discord.connected()
    assert discord.resumes == resumes + 1
    assert (await call.reply()).answers
    assert (await alice.ask("paper", **QUICK)).answers


async def test_one_users_flood_is_refused_and_others_are_served(bot, discord, alice):
    flood = [await alice.start("paper", text="flooded sea" + "s" * n, **SLOW) for n in range(3)]
    shown = [await call.progress() for call in flood]
    refused = await alice.ask("paper", text="still served", method="ngram")
    assert refused.private
    assert "busy" in refused.text
    served = await Person(discord).ask("paper", text="still served", method="ngram")
    cached = await alice.ask("paper", text="still served", method="ngram")
    assert cached.answers == served.answers != []
    for message, call in zip(shown, flood, strict=True):
        await alice.press(message, "Cancel")
        await call.reply()
    assert await bot.metric("anagram_queue_depth") == 0


async def test_health_endpoint(bot, alice):
    await alice.ask("paper", text="measured words", method="ngram")
    assert (await bot.get("/livez"))[0] == (await bot.get("/readyz"))[0] == 200
    for name in "wait", "search", "event_loop_lag":
        assert await bot.metric(f"anagram_{name}_seconds_count") > 0
    assert "measured" not in (await bot.get("/metrics"))[1]
