"""Each test runs on SQLite, and on PostgreSQL where one is at hand."""

import asyncio
import secrets
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from anagram_db import entries as entries_module
from anagram_db import maintenance, tables
from anagram_db.cache import Cache
from anagram_db.connecting import sqlite_url
from anagram_db.database import Database
from anagram_db.entries import Entries, Entry
from anagram_db.errors import Full, StaleKey, StorageError
from anagram_db.preferences import Preferences
from anagram_db.scores import Scores
from anagram_db.vault import Vault

ANN, BEN = 111111111111111111, 222222222222222222


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    on_disk = request.param == "sqlite"
    return sqlite_url(tmp_path / "a.db") if on_disk else request.getfixturevalue("postgres")


@pytest.fixture
async def connect(url, tmp_path):
    opened = []

    async def connect(key=None, at=url, access="shared"):
        opened.append(await Database.open(at, key, tmp_path / "key", access))
        return opened[-1]

    yield connect
    for database in opened:
        await database.close()


@pytest.fixture
async def database(connect):
    return await connect()


def entry(text="golden apples", user=ANN, shelf="history", **more):
    return Entry(user, shelf, "name", text, ["Pegles Doplan"], **more)


async def contents(database):
    async with database.reading() as connection:
        return [
            row for table in maintenance.DATA for row in await connection.execute(select(table))
        ]


async def test_the_migrations_make_the_declared_schema(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)

    async with database.reading() as connection:
        assert await connection.run_sync(differences) == []


async def test_a_wrong_or_missing_key_or_newer_schema_is_refused(database, connect, tmp_path):
    await Entries(database).add(kept := entry())
    key = (tmp_path / "key").read_text()
    (tmp_path / "key").unlink()
    for wrong, why in (None, "missing"), (secrets.token_hex(32), "not the one"), ("x", "64 hex"):
        with pytest.raises(StorageError, match=why):
            await connect(wrong)
    assert await Entries(await connect(key)).get(kept.id, ANN) == kept
    async with database.writing() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(StorageError, match="newer release"):
        await connect(key)


async def test_nothing_is_stored_in_the_clear_and_forgetting_leaves_no_row(database):
    entries, preferences = Entries(database), Preferences(database)
    await entries.add(first := entry(note="golden note"))
    await Cache(database, 5).put("golden key", ["golden value"], first.id)
    await preferences.set(f"user {ANN}", {"language": "golden"})
    await Scores(database).award(ANN, BEN, 10, 1, None)
    rows = await contents(database)
    assert len(rows) == 5
    assert not any(clear in repr(rows) for clear in ("golden", "Pegles", str(ANN), str(BEN)))
    await preferences.set(f"user {ANN}", {})
    await entries.forget(ANN)
    assert await contents(database) == []


async def test_what_was_forgotten_is_not_written_back(database):
    entries = Entries(database)
    await entries.add(running := entry())
    await entries.forget(BEN, [running.id])
    assert await entries.update(replace(running, note="still here"))
    await entries.forget(ANN, [running.id])
    assert not await entries.update(running)
    await Cache(database, 5).put("key", ["late"], running.id)
    assert await contents(database) == []


async def test_the_cache_drops_its_oldest(database):
    cache = Cache(database, 3)
    await Entries(database).add(source := entry())
    for number in range(5):
        await cache.put(f"key {number}", [number], source.id)
    assert [await cache.get(f"key {number}") for number in range(5)] == [None, None, [2], [3], [4]]


async def test_pages_search_and_ownership(database):
    entries = Entries(database)
    made = [entry(f"Café’s {n}%", created=n, private=n != 3) for n in range(12)]
    await asyncio.gather(*map(entries.add, [*made, entry(user=BEN)]))
    assert await entries.page(ANN, "history", "", 10, 5) == ([made[1], made[0]], 12)
    assert await entries.page(ANN, "history", "cafe's 1", 0, 2) == ([made[11], made[10]], 3)
    assert await entries.page(ANN, "history", "_", 0, 5) == ([], 0)
    assert await entries.get(made[3].id, BEN) is None
    assert await entries.get(made[3].id, BEN, shared=True) == made[3]
    assert await entries.get(made[4].id, BEN, shared=True) is None


async def test_a_full_shelf_refuses_and_keeps_what_it_has(database, monkeypatch):
    monkeypatch.setitem(entries_module.LIMITS, "favorites", 2)
    entries = Entries(database)
    for _ in range(2):
        await entries.add(entry(shelf="favorites"))
    with pytest.raises(Full):
        await entries.add(entry(shelf="favorites"))
    assert len(await entries.everything(ANN)) == 2


async def test_a_riddle_has_one_first_solver(database):
    entries, scores = Entries(database), Scores(database)
    await entries.add(riddle := entry(shelf="riddles"))
    assert sum(await asyncio.gather(*(scores.award(n, 5, 10, 1, riddle.id) for n in range(8)))) == 1
    assert [(score.points, score.solved) for score in await scores.table(5)] == [(10, 1)]
    assert not await entries.is_open(riddle.id)


async def test_a_backup_holds_every_row(database, connect, tmp_path):
    await Entries(database).add(source := entry())
    await Cache(database, 5).put("key", [1], source.id)
    await Preferences(database).set("server 1", {"private": True})
    await Scores(database).award(ANN, 5, 10, 1, None)
    await maintenance.back_up(database, tmp_path / "copy.db", None, tmp_path / "key")
    copy = await connect(at=sqlite_url(tmp_path / "copy.db"))
    assert await contents(copy) == await contents(database)


async def test_rotation_keeps_everything_and_locks_out_the_old_key(database, connect):
    stale, new_key = Entries(await connect()), secrets.token_hex(32)
    await stale.add(kept := entry())
    await Preferences(database).set("server 1", {"private": True})
    await Scores(database).award(ANN, 5, 10, 1, None)
    await maintenance.rotate(database, Vault(new_key))
    for use in stale.add(entry()), stale.everything(ANN):
        with pytest.raises(StaleKey):
            await use
    reopened = await connect(new_key)
    await (preferences := Preferences(reopened)).refresh()
    assert await Entries(reopened).page(ANN, "history", "golden", 0, 5) == ([kept], 1)
    assert await Entries(reopened).names_like("DOPLAN_pegles7") == [kept]
    assert [score.points for score in await Scores(reopened).table(5)] == [10]
    assert preferences.get("server 1") == {"private": True}


async def test_a_streak_counts_days_in_a_row_and_a_daily_riddle_scores_once(database):
    scores, streaks = Scores(database), []
    for day in 10, 11, 12, 14:
        assert sum(await asyncio.gather(*(scores.award(ANN, n, 7, day, None) for n in (1, 2)))) == 1
        streaks.append((await scores.overall(ANN)).streak)
    record = await scores.overall(ANN)
    assert (streaks, record.points) == ([1, 2, 3, 1], 28)
    assert (record.streak_on(15), record.streak_on(16)) == (1, 0)


async def test_a_database_in_use_cannot_be_had_alone(database, connect):
    await Entries(database).add(kept := entry())
    with pytest.raises(StorageError, match="Stop the bot"):
        await connect(access="alone")
    await database.close()
    assert await Entries(await connect(access="alone")).everything(ANN) == [kept]


async def test_a_damaged_row_fails_a_check_and_can_be_left_out_of_a_backup(database, tmp_path):
    entries, preferences, cache = Entries(database), Preferences(database), Cache(database, 5)
    await entries.add(kept := entry(created=1))
    await entries.add(lost := entry(created=2))
    await cache.put("key", [1], kept.id)
    await preferences.set("server 1", {"private": True})
    assert await maintenance.verify(database) == 4
    async with database.writing() as connection:
        this = tables.entries.c.id == lost.id
        await connection.execute(tables.entries.update().where(this).values(body=b"x" * 50))
        await connection.execute(tables.cache.update().values(value=b""))
        await connection.execute(tables.preferences.update().values(body=b"x" * 50))
    await preferences.refresh()
    assert (await cache.get("key"), preferences.get("server 1")) == (None, {"damaged": True})
    damaged, sound = await entries.everything(ANN)
    assert (type(damaged), damaged.id, sound) == (entries_module.Damaged, lost.id, kept)

    where = tmp_path / "copy.db", None, tmp_path / "key"
    for work in (
        maintenance.back_up(database, *where),
        maintenance.rotate(database, Vault("1" * 64)),
    ):
        with pytest.raises(StorageError, match="3 of its rows"):
            await work
    assert await maintenance.back_up(database, *where, salvage=True) == maintenance.Tally(1, 3)


async def test_a_hosted_databases_url_is_understood(postgres, tmp_path):
    hosted = postgres.replace("postgresql:", "postgres:") + "?channel_binding=require&sslmode="
    await (await Database.open(hosted + "prefer", None, tmp_path / "key")).close()
    with pytest.raises(StorageError, match="rejected SSL"):  # the tests' server has none
        await Database.open(hosted + "require", None, tmp_path / "key")
