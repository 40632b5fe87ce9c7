"""Riddles, as a server plays them."""

import asyncio
import itertools
import json
import re
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from anagram_db.connecting import sqlite_url
from anagram_db.database import Database
from anagram_db.entries import Entries, Entry
from anagram_engine import riddles
from tests.helpers import letters
from tests.standin.people import Person

_servers = itertools.count(700)


@pytest.fixture
def players(discord):
    """Three, in a server of their own."""
    server = next(_servers)
    return [Person(discord, server) for _ in range(3)]


@asynccontextmanager
async def stored(bot):
    database = await Database.open(sqlite_url(bot.data / "anagram.db"), None, bot.data / "key")
    yield Entries(database)
    await database.close()


def id_of(riddle):
    return riddle.controls["Guess"]["custom_id"].split(":")[1]


def subject_of(riddle):
    clue = re.search(r"\*\*(.*?)\*\*", riddle.text)[1]
    return next(s for s in riddles.subjects() if letters(s.text) == letters(clue))


async def test_a_persons_riddle_from_setting_to_scores(discord, players):
    ann, ben, cy = players
    preview = await ann.ask("riddle", text="Garden party", category="objects")
    riddle = await ann.click(preview, "Post the riddle")
    assert (preview.private, riddle.private) == (True, False)
    assert "(6,5)" in riddle.text
    assert "objects · 10 points" in riddle.text
    for command, option in ("find", "text"), ("solve", "letters"), ("build", "text"):
        assert "No peeking" in (await ben.ask(command, **{option: "partygarden"})).text
    assert (await Person(discord).ask("paper", text="partygarden", method="ngram")).answers
    assert "No peeking" in (await ben.ask("solve", letters="partygarde? (6,5)")).text
    assert (
        "garden party"
        not in (await ben.ask("paper", text="apartygarden", method="ngram", count=10)).text.lower()
    )
    assert "Give the others a chance" in (await ben.click(riddle, "Reveal")).text
    assert "G _ _ _ _ _   P _ _ _ _" in (await cy.click(riddle, "Hint")).text
    assert "close" in (await ben.fill(riddle, "Guess", text="gardin party")).text
    assert "your own" in (await ann.fill(riddle, "Guess", text="garden party")).text
    assert "garden party" not in json.dumps(riddle.body).lower()

    form = await (await ben.press(riddle, "Guess")).data()
    replies = await asyncio.gather(
        *(p.submit(riddle, form, text="garden party") for p in (ben, cy))
    )
    assert sorted("7 points" in reply.text for reply in replies) == [False, True]
    winner = ben if "7 points" in replies[0].text else cy
    table = (await winner.ask("scores")).text
    assert re.findall(r"<@(\d+)> · (\d+) points", table) == [(str(winner.id), "7")]
    assert "streak: 1 day" in table
    export = json.loads((await winner.ask("export")).files["anagram-export.json"])
    assert [score["points"] for score in export["scores"]] == [7, 7]
    await winner.click(await winner.ask("forget"), "Erase")
    assert "Nobody has scored" in (await ann.ask("scores")).text
    assert "No peeking" not in (await ben.ask("solve", letters="partygarden")).text


async def test_the_bots_riddles_go_on_and_can_be_given_up(bot, players):
    ann, ben, _ = players
    riddle = await ann.ask("riddle", category="animals", difficulty="easy")
    subject = subject_of(riddle)
    assert (subject.category, subject.difficulty, riddle.private) == ("animals", "easy", False)
    assert subject.text not in (await ann.ask("export")).files["anagram-export.json"].decode()
    won = await ann.fill(riddle, "Guess", text=subject.text)
    assert "10 points" in won.text
    second = await ben.click(won, "Next")
    assert "set already" in (await ann.click(won, "Next")).text
    assert subject_of(second)[1:] == subject[1:]
    assert (answer := subject_of(second).text) != subject.text
    async with stored(bot) as entries:
        entry = await entries.get(id_of(second), ann.id, shared=True)
        await entries.update(replace(entry, created=entry.created - 121 * 10**6))
    assert f"**{answer}**. Revealed" in (await ann.click(second, "Reveal")).text


async def test_another_anagram_that_fits_wins_only_the_bots_riddle(bot, players):
    ann, ben, _ = players
    riddle = await ann.click(await ann.ask("riddle", text="listen"), "Post the riddle")
    other = "enlist" if "Enlist" not in riddle.text else "tinsel"
    assert "fits too" in (await ben.fill(riddle, "Guess", text=other)).text
    assert "**listen**. Revealed" in (await ann.click(riddle, "Reveal")).text
    riddle = await ann.ask("riddle", difficulty="easy")
    async with stored(bot) as entries:
        entry = await entries.get(id_of(riddle), ann.id, shared=True)
        await entries.update(replace(entry, text="Listen", answers=["Silent"]))
    assert "another anagram that fits" in (await ben.fill(riddle, "Guess", text="tinsel")).text


async def test_the_daily_riddle_is_the_same_for_all_and_played_alone(discord, players):
    ann, far = players[0], Person(discord, guild=None)
    mine, theirs = await ann.ask("riddle", daily=True), await far.ask("riddle", daily=True)
    assert (mine.text, mine.private) == (theirs.text, True)
    answer = subject_of(mine).text
    await ann.click(mine, "Hint")
    assert "7 points" in (await ann.ask("riddle", daily=True)).text
    assert "7 points" in (await ann.fill(mine, "Guess", text=answer)).text
    assert "10 points" in (await far.fill(theirs, "Guess", text=answer)).text
    assert "solved today's" in (await ann.ask("riddle", daily=True)).text


async def test_a_riddle_from_before_the_game_still_works(bot, players):
    ann, ben, _ = players
    old = Entry(ann.id, "riddles", "find", "dormitory", ["Dirty room"], {"language": "en"})
    async with stored(bot) as entries:
        await entries.add(old)
    message = await ann.ask("check", first="a", second="a")
    message.body["components"][0]["components"][0] |= {
        "label": "Guess",
        "custom_id": f"guess:{old.id}",
    }
    assert f"<@{ben.id}> solved it" in (await ben.fill(message, "Guess", text="Dormitory")).text
