"""Starting, stopping and looking after a bot. Each test runs processes of its own."""

import asyncio
import resource
import secrets
import shutil
import signal
import sqlite3
from contextlib import closing

import psutil

from tests.helpers import HITS, SLOW
from tests.standin.people import Person
from tests.standin.process import Bot

QUICK = {"text": "weather station", "method": "ngram"}
NO_MODEL = {"model": "/no/such/folder"}  # starts sooner, for tests that need none


async def test_a_stop_leaves_nothing_thinking_and_buttons_survive_it(server, tmp_path):
    alice = Person(server)
    async with Bot(server, tmp_path, deadline=600) as bot:
        early = await alice.start("paper", **QUICK)
        await early.until(lambda: early.response)
        assert (await bot.get("/readyz"))[0] == 503  # acknowledged while the model loads
        result, names = await early.reply(), await alice.ask("name", secret="golden apples")
        running = await alice.start("paper", text="a great northern sea", **SLOW)
        await running.progress()
        assert await bot.stop(signal.SIGTERM) == 0
        assert "restarting" in running.original.text
    assert (bot.data / "key").stat().st_mode & 0o777 == 0o600

    async with Bot(server, tmp_path, deadline=0.001) as bot:
        first = result.answers + names.answers
        for message in result, names:
            assert not set((await alice.click(message, "More")).answers) & set(first)
        assert (await alice.ask("paper", **QUICK)).answers == first[:5]
        assert await bot.metric(HITS) == 1
        for _ in range(2):  # what a deadline cuts short is not cached
            cut = await alice.ask("find", text="out of time again")
            assert cut.answers
            assert "best so far" in cut.text
        assert await bot.metric(HITS) == 1


async def test_start_up_faults_give_one_line_and_change_nothing(server, tmp_path):
    bot = Bot(server, tmp_path)

    async def fails(expected, **settings):
        status, output = await bot.command("bot", **settings)
        assert (status, len(output.splitlines())) == (1, 1), output
        assert expected in output

    await fails("DISCORD_TOKEN is not set", DISCORD_TOKEN="")
    await fails("refused DISCORD_TOKEN", DISCORD_TOKEN="wrong")
    await fails("ANAGRAM_DEADLINE", deadline="soon")
    await fails("ANAGRAM_DATA_DIR", data_dir="/proc/read-only")
    (tmp_path / ".env").write_text("# Zoë's bot", "cp1252")
    await fails(".env is not utf-8")
    (tmp_path / ".env").unlink()
    before = (bot.data / "anagram.db").read_bytes()
    await fails("not the one", key=secrets.token_hex(32))
    (bot.data / "key").write_text((bot.data / "key").read_text(), "utf-16")
    await fails(f"{bot.data / 'key'} must be 64 hexadecimal digits")
    (bot.data / "key").unlink()
    await fails("key is missing")
    assert (bot.data / "anagram.db").read_bytes() == before
    assert not (bot.data / "key").exists()


async def test_a_gateway_that_is_down_gives_one_line(server, tmp_path):
    server.gateway_is_up = False
    status, output = await Bot(server, tmp_path, log_level="ERROR", **NO_MODEL).command("bot")
    assert (status, "Traceback" in output) == (1, False), output
    assert output.splitlines()[-1].startswith("Error: Discord's gateway cannot be reached")


async def test_shards_do_not_spend_the_days_last_connections(server, tmp_path):
    server.connections_left, bot = 4, Bot(server, tmp_path, shard_count=4, **NO_MODEL)
    await bot.start()
    try:
        await bot.logged("Only 4 connections are left")
        assert not server.sockets
    finally:
        assert await bot.stop() == 0


async def test_a_missing_model_a_full_disk_and_a_kill_lose_nothing(server, tmp_path):
    alice = Person(server)
    async with Bot(server, tmp_path, **NO_MODEL) as bot:
        assert "can't load my language model" in (await alice.ask("find", text="listen")).text
        assert "/no/such/folder" in bot.log
        result = await alice.ask("paper", **QUICK)
        await alice.click(result, "Save a favorite", 0)

        process, unlimited = psutil.Process(bot.process.pid), resource.RLIM_INFINITY
        process.rlimit(resource.RLIMIT_FSIZE, (0, unlimited))  # no file can be written
        unsaved = await alice.ask("name", secret="golden apples")
        assert len(unsaved.answers) == 5
        assert "Not saved" in unsaved.text
        assert "storage" in (await alice.click(result, "Save a favorite", 1)).text
        process.rlimit(resource.RLIMIT_FSIZE, (unlimited, unlimited))

        saves = [await alice.press(result, "Save a favorite", at) for at in range(1, 5)]
        assert "is saved" in (await saves[0].reply()).text
        await bot.stop(signal.SIGKILL)
        confirmed = [at for at, call in enumerate(saves, 1) if call.original and call.original.body]
    async with Bot(server, tmp_path, **NO_MODEL):
        kept = (await alice.ask("favorites")).text.splitlines()
        assert {result.answers[at] for at in [0, *confirmed]} <= set(kept)


async def test_backup_restore_rotation_and_doctor(server, tmp_path):
    alice, backup = Person(server), tmp_path / "backup.db"
    async with Bot(server, tmp_path, **NO_MODEL) as bot:
        await alice.favorite(await alice.ask("name", secret="golden apples"))
        assert (await bot.command("backup", backup))[0] == 0
        assert "Stop the bot" in (await bot.command("rotate-key"))[1]
        await alice.ask("name", secret="after the backup")
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert "exists already" in (await bot.command("backup", backup))[1]
    assert "not empty" in (await bot.command("restore", backup))[1]

    for file in bot.data.glob("anagram.db*"):
        file.unlink()
    assert await bot.command("restore", backup) == (0, "Restored 2 rows.\n")
    old_key = (bot.data / "key").read_text()
    assert (await bot.command("rotate-key"))[0] == 0
    assert (bot.data / "key").read_text() != old_key
    (bot.data / "key").rename(tmp_path / "key")
    status, report = await bot.command("doctor", **NO_MODEL)
    failed = [line.split(":")[0] for line in report.splitlines() if line.startswith("FAIL")]
    assert (status, failed) == (1, ["FAIL  database", "FAIL  key", "FAIL  model for en"]), report
    (tmp_path / "key").rename(bot.data / "key")
    async with bot:
        for shelf in "history", "favorites":
            page = await alice.click(await alice.ask(shelf), "Reveal secrets")
            assert "of 1" in page.text
            assert "golden apples" in page.text


async def test_two_shards_share_a_database_moved_to_postgresql(server, tmp_path, postgres):
    alice = Person(server)
    async with Bot(server, tmp_path, **NO_MODEL) as single:
        await alice.favorite(await alice.ask("name", secret="golden apples"))
        await single.command("backup", tmp_path / "backup.db")
    key = (single.data / "key").read_text().strip()
    shutil.rmtree(single.data)
    shared = {"database_url": postgres, "key": key, "shard_count": 2, **NO_MODEL}
    shards = [Bot(server, tmp_path, shard=n, shards=n, **shared) for n in (0, 1)]
    assert (await shards[0].command("restore", tmp_path / "backup.db"))[0] == 0
    try:
        await asyncio.gather(*(shard.__aenter__() for shard in shards))
        elsewhere = Person(server, guild=2, shard=1, id=alice.id)
        result = await alice.ask("paper", **QUICK)
        await alice.click(result, "Save a favorite")
        assert (await elsewhere.ask("paper", **QUICK)).answers == result.answers
        assert await shards[1].metric(HITS) == 1
        assert "of 2" in (await elsewhere.ask("favorites")).text
    finally:
        await asyncio.gather(*(shard.stop() for shard in shards))
