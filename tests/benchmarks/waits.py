"""How long people wait, in the terminal and in Discord."""

import asyncio
import os
import subprocess
import time
from collections import defaultdict
from dataclasses import replace

from anagram_db import tables
from anagram_db.connecting import sqlite_url
from anagram_db.database import Database
from anagram_db.entries import Entry, sealed
from tests.benchmarks.answers import ANAGRAM
from tests.benchmarks.figures import SIZES, megabytes, spread
from tests.benchmarks.running import stage
from tests.standin.people import Person


def terminal():
    def best(*arguments):
        times = []
        for _ in range(2):
            start = time.perf_counter()
            subprocess.run([ANAGRAM, *arguments], stdout=subprocess.DEVNULL, check=True)
            times.append(time.perf_counter() - start)
        return round(min(times), 2)

    figures = {"--help": best("--help")}
    for size, text in SIZES.items():
        figures[f"find {size}"] = best("find", text)
        figures[f"find ngram {size}"] = best("find", text, "--method", "ngram")
        figures[f"name {size}"] = best("name", text)
        figures[f"check {size}"] = best("check", text, text)
        figures[f"solve {size}"] = best("solve", text, "--partial")
        figures[f"rate {size}"] = best("rate", text, text)
    return figures


async def discord(phrases):
    times = defaultdict(list)

    async def timed(label, work):
        start, outcome = time.perf_counter(), await work
        times[label].append(time.perf_counter() - start)
        return outcome

    async with stage(rate_per_minute=10**6) as (server, bot), bot:
        await bot.ready()
        person = Person(server)
        for text in phrases[:10]:
            search = asyncio.create_task(timed("find", person.ask("find", text=text)))
            for _ in range(4):
                await asyncio.sleep(0.15)
                call = await Person(server).start("name", secret=text)
                await timed("name during a search", call.reply())
                times["acknowledgement during a search"].append(call.acknowledged)
            await search
            await timed("cached find", person.ask("find", text=text))
        for size, text in SIZES.items():
            result = await timed(f"find {size}", person.ask("find", text=text))
            await timed(f"apt {size}", person.ask("find", text=text, rank="apt"))
            draft = await timed(f"build {size}", person.ask("build", text=text))
            await timed(f"pick {size}", person.click(draft, "Add a word"))
            await asyncio.sleep(4)  # for its completions
            await timed("riddle", person.ask("riddle"))
            for _ in range(3):
                await timed(f"solve {size}", person.ask("solve", letters=text, partial=True))
                await timed(f"person {size}", person.ask("name", secret=text, style="person"))
                await timed("scores", person.ask("scores"))
                await timed(f"name {size}", person.ask("name", secret=text))
                await timed(f"check {size}", person.ask("check", first=text, second=text))
                await timed(
                    f"include {size}", person.complete("find", "include", text=text, include="")
                )
                gif = await timed(f"animate {size}", person.click(result, "Animate"))
                await timed("save", person.click(result, "Save a favorite"))
                await timed("export", person.ask("export"))
        figures = {label: spread(seconds) for label, seconds in times.items()}
        return figures | {
            "gif_kb": len(gif.files["anagram.gif"]) // 1024,
            "peak_mb": megabytes(bot),
        }


async def history():
    """The user's rows are spread evenly through the file. The others' are random bytes."""
    async with stage(rate_per_minute=10**6) as (server, bot):
        person = Person(server)
        bot.data.mkdir()
        database = await Database.open(sqlite_url(bot.data / "anagram.db"), None, bot.data / "key")
        answers = [f"An answer of usual length {n}" for n in range(30)]
        template = Entry(person.id, "history", "find", "", answers, {"count": 5})
        owners = [os.urandom(16) for _ in range(199)]
        filler = {"label": os.urandom(300), "body": os.urandom(1200)}
        filler |= {"letters": None, "place": None}
        for hundred in range(50):
            rows = []
            for number in range(100 * hundred, 100 * (hundred + 1)):
                mine = replace(template, text=f"phrase {number}", id=os.urandom(12).hex())
                common = {"shelf": "history", "created": number, "solved": False}
                rows.append({"id": mine.id} | common | sealed(mine, database.vault))
                rows += [{"id": os.urandom(12).hex(), "owner": o} | common | filler for o in owners]
            async with database.writing() as connection:
                await connection.execute(tables.entries.insert(), rows)
        await database.close()
        figures = {}
        async with bot:
            await bot.ready()
            cases = {"page": ({}, "of 5,000"), "search": ({"search": "phrase 12"}, "of 111")}
            for label, (options, expected) in cases.items():
                calls = []
                for _ in range(15):
                    calls.append(call := await person.start("history", **options))
                    assert expected in (await call.reply()).text
                figures[label] = spread([call.answered for call in calls])
        return figures
