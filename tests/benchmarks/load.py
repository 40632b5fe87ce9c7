"""The real bot process under load. Every loop is bounded, and all traffic stays on loopback."""

import asyncio
import random
import signal
import sqlite3
from collections import Counter
from contextlib import closing

from tests.benchmarks.figures import megabytes, spread
from tests.benchmarks.running import stage
from tests.standin.people import Person


def outcome(message):
    if message.answers:
        return "hurried" if "less hard" in message.text else "answered"
    return "busy" if "busy" in message.text else message.text[:40]


async def summary(calls):
    replies = await asyncio.gather(*(call.reply(timeout=300) for call in calls))
    return {
        "outcomes": Counter(map(outcome, replies)),
        "acknowledged": spread([call.acknowledged for call in calls]),
        "answered": spread([call.answered for call in calls]),
    }


async def crowd(phrases):
    async with stage() as (server, bot), bot:
        await bot.ready()
        figures = await summary([await Person(server).start("find", text=t) for t in phrases[:50]])
        with closing(sqlite3.connect(bot.data / "anagram.db")) as database:
            (cached,) = database.execute("SELECT count(*) FROM cache").fetchone()
        return figures | {"cached": cached, "peak_mb": megabytes(bot), "broken": server.violations}


async def flood(phrases):
    """First one user sends 98 in 100 of the commands; then every command has its own user."""
    chance, figures = random.Random(1), {}
    async with stage() as (server, bot), bot:
        await bot.ready()
        loop, flooder = asyncio.get_running_loop(), Person(server)
        calls = []  # the others by themselves, to compare with
        for _ in range(20):
            calls.append(await Person(server).start("find", text=chance.choice(phrases) + "d"))
            await asyncio.sleep(0.5)
        figures["the_others_alone"] = await summary(calls)
        for case, every in ("one_user", 50), ("many_users", 1):
            start, calls = loop.time(), []
            for number in range(1000):
                await asyncio.sleep(start + number / 100 - loop.time())
                person = flooder if number % every else Person(server)
                text = chance.choice(phrases) + chance.choice("aeinorst")
                calls.append(await person.start("find", text=text))
            figures[case] = await summary(calls)
            if every > 1:
                figures["the_others"] = await summary(calls[::every])
        return figures | {"peak_mb": megabytes(bot), "broken": server.violations[:5]}


async def soak(phrases):
    """Eight sessions at a time, each of ten commands and clicks; one in 25 runs the models."""
    chance, memory, failures = random.Random(2), [], Counter()

    async def session(server, number):
        person, text = Person(server), chance.choice(phrases) + chance.choice("aeinorst")
        how = {"method": "ngram"} if number % 25 else {}
        found = await person.ask("paper", text=text, effort="quick", **how)
        named = await person.ask("name", secret=text)
        replies = [
            await person.click(named, "More"),
            await person.click(found if found.answers else named, "Save a favorite"),
            await person.ask("history", search=text[:3]),
            await person.ask("favorites"),
            await person.ask("check", first=text, second=text),
            await person.ask("export"),
            confirm := await person.ask("forget"),
            await person.click(confirm, "Keep" if number % 5 else "Erase"),
        ]
        troubles = "went wrong", "storage", "busy"
        failures.update(t for t in troubles for reply in [found, *replies] if t in reply.text)

    async with stage() as (server, bot), bot:
        await bot.ready()
        numbers = iter(range(1000))

        async def worker():
            for number in numbers:
                await session(server, number)
                if number % 100 == 99:
                    memory.append(megabytes(bot, "VmRSS"))

        await asyncio.gather(*(worker() for _ in range(8)))
        return {
            "commands": len(server.calls),
            "mb_after_each_thousand": memory,
            "failures": failures,
            "locked": bot.log.count("locked"),
            "broken": server.violations[:5],
        }


async def kill(phrases):
    chance, confirmed, cut_off = random.Random(3), [], 0
    async with stage(model="/no/such/folder") as (server, bot):
        for text in chance.choices(phrases, k=50):
            async with bot:
                source = await (owner := Person(server)).ask("name", secret=text, count=10)
                saves = [await owner.press(source, "Save a favorite", at) for at in range(10)]
                await saves[chance.randrange(9)].reply()
                await asyncio.sleep(chance.uniform(0, 0.01))
                await bot.stop(signal.SIGKILL)
            done = [call.original for call in saves if call.original and call.original.body]
            confirmed += [message.controls["Open"]["custom_id"].split(":")[1] for message in done]
            cut_off += len(saves) - len(done)
        with closing(sqlite3.connect(bot.data / "anagram.db")) as database:
            stored = {id for (id,) in database.execute("SELECT id FROM entries")}
            (health,) = database.execute("PRAGMA integrity_check").fetchone()
    lost = len(set(confirmed) - stored)
    return {"confirmed": len(confirmed), "cut_off": cut_off, "lost": lost, "integrity": health}
