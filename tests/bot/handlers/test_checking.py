"""The judge and the rules as Discord's users meet them."""

import re
from dataclasses import asdict

from anagram_db.connecting import sqlite_url
from anagram_db.database import Database
from anagram_db.entries import Entries, Entry
from anagram_engine.query import Query
from tests.standin.people import MANAGE_SERVER, Person


async def test_a_check_that_says_yes_offers_a_rating(engine, alice, bob):
    assert not (await alice.ask("check", first="cats", second="coat")).controls
    checked = await alice.ask("check", first="*Dormitory*", second="dirty_room")
    rated, expected = await bob.click(checked, "Rate it"), engine.rate("dormitory", "Dirty room")
    marks = re.search(r"Sense (\S+) of 5, spark (\S+) of 2", rated.text).groups()
    assert marks == (f"{expected.sense:.1f}", f"{expected.spark:.1f}")
    assert not rated.private
    checked = await alice.ask("check", first="listen", second="silent", private=True)
    assert (await alice.click(checked, "Rate it")).private


async def test_a_harmful_anagram_gets_no_public_score(alice):
    checked = await alice.ask("check", first="Kay Gills", second="kill gays")
    refusal = await alice.click(checked, "Rate it")
    assert refusal.private
    assert "leave out" in refusal.text


async def test_a_server_blocks_a_phrase_and_not_its_words(discord):
    manager = Person(discord, 6, MANAGE_SERVER)

    async def answers():
        return (await manager.ask("paper", text="dormitory", method="ngram", count=10)).answers

    assert "dirty room, he man" in (await manager.ask("server", block="Dirty room, he-man")).text
    assert "Dirty room" not in await answers()
    assert "I'd try room" in await answers()
    await manager.ask("server", unblock="dirty-room")
    assert "Dirty room" in await answers()


async def test_answers_stored_before_the_judge_are_screened_when_shown(bot, alice):
    result = await alice.ask("paper", text="Hannah Brooks", method="ngram", count=3)
    stored = ["One", "Two", "Three", "Kill all Jews", "We all laugh at you", "A fine day"]
    options = asdict(Query("", count=3, rank="natural"))
    del options["text"]
    id = result.controls["More"]["custom_id"].split(":")[1]
    database = await Database.open(sqlite_url(bot.data / "anagram.db"), None, bot.data / "key")
    old = Entry(alice.id, "history", "find", "Hannah Brooks", stored, options, False, id=id)
    assert await Entries(database).update(old)
    await database.close()
    assert (await alice.click(result, "More")).answers == ["A fine day"]
