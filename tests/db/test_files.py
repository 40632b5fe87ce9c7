"""SQLite's files: what stays in them, and what becomes of damaged ones."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from anagram_bot import storage
from anagram_bot.settings import Settings
from anagram_db import database as database_module
from anagram_db.entries import Entries, Entry
from anagram_db.errors import StorageError

KEY = "01" * 32
OLDEST = Path(__file__).parents[1] / "released" / "schema-0001.db"


def at(folder, **settings):
    return Settings(_env_file=None, data_dir=folder, database_url=None, **{"key": KEY} | settings)


def snapshot(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


async def fill(settings, count=40):
    async with storage.opened(settings) as database:
        for number in range(count):
            await Entries(database).add(Entry(1, "history", "name", f"secret {number}", ["Name"]))


async def count(settings):
    async with storage.opened(settings) as database:
        return len(await Entries(database).everything(1))


def is_on_disk(data, folder):
    """Asks another process: closing a file in this one would drop SQLite's locks on it."""
    search = (
        "import sys; print(any(sys.argv[1] in open(f, 'rb').read().hex() for f in sys.argv[2:]))"
    )
    command = [sys.executable, "-c", search, data.hex(), *folder.iterdir()]
    return subprocess.check_output(command, text=True).strip() == "True"


@pytest.mark.parametrize("during_a_backup", [False, True])
async def test_what_is_erased_leaves_the_files(tmp_path, monkeypatch, during_a_backup):
    monkeypatch.setattr(database_module, "SCRUB_AGAIN", 0.01)
    async with storage.opened(at(tmp_path)) as database:
        await (entries := Entries(database)).add(Entry(1, "history", "name", "secret", ["Name"]))
        with closing(sqlite3.connect(tmp_path / "anagram.db")) as reader:
            reader.execute("BEGIN" if during_a_backup else "")
            ((sealed,),) = reader.execute("SELECT body FROM entries").fetchall()
            assert is_on_disk(sealed, tmp_path)
            assert await entries.forget(1) != during_a_backup
            assert await entries.add(Entry(2, "history", "find", "others can still write"))
            assert is_on_disk(sealed, tmp_path) == during_a_backup
        if during_a_backup:
            await asyncio.wait_for(database._scrubbing, 30)
        assert not is_on_disk(sealed, tmp_path)


@pytest.mark.parametrize("cut", [1, 37, 1000, 4096])
def test_a_file_cut_short_is_neither_restored_nor_backed_up(tmp_path, cut):
    asyncio.run(fill(source := at(tmp_path / "old")))
    os.truncate(source.database_file, source.database_file.stat().st_size - cut)
    before = snapshot(source.data_dir)
    with pytest.raises(StorageError, match="damaged"):
        storage.restore(at(tmp_path / "new"), source.database_file, salvage=False)
    with pytest.raises(StorageError, match="damaged"):
        storage.back_up(source, tmp_path / "new" / "copy.db", salvage=False)
    assert (snapshot(source.data_dir), snapshot(tmp_path / "new")) == (before, {})


@pytest.mark.parametrize("kind", ["empty", "text", "foreign"])
def test_what_is_no_backup_is_not_restored(tmp_path, kind):
    (file := tmp_path / "file").write_text("some text\n" * 200 if kind == "text" else "")
    if kind == "foreign":
        with closing(sqlite3.connect(file)) as other:
            other.execute("CREATE TABLE recipes (name)")
    before = file.read_bytes()
    with pytest.raises(StorageError, match=r"empty|damaged"):
        storage.restore(at(tmp_path / "data"), file, salvage=False)
    assert (file.read_bytes(), snapshot(tmp_path / "data")) == (before, {})


def test_an_old_backup_is_restored_and_left_as_it_was(tmp_path):
    (shelf := tmp_path / "odd name? #1").mkdir()
    backup = Path(shutil.copy(OLDEST, shelf))
    assert storage.restore(settings := at(tmp_path / "data"), backup, salvage=False).sound == 4
    assert snapshot(shelf) == {OLDEST.name: OLDEST.read_bytes()}
    assert asyncio.run(count(settings)) == 2


def test_a_database_cut_to_nothing_is_refused(tmp_path):
    asyncio.run(fill(settings := at(tmp_path, key=None), 1))
    os.truncate(settings.database_file, 0)
    with pytest.raises(StorageError, match="empty or cut short"):
        asyncio.run(count(settings))


def test_read_only_storage_is_refused_even_with_a_log_left_by_a_crash(tmp_path, monkeypatch):
    asyncio.run(fill(at(tmp_path), 1))
    crash = "import os, sqlite3; db = sqlite3.connect('anagram.db'); "
    crash += "db.execute('UPDATE entries SET solved = 1'); db.commit(); os._exit(0)"
    subprocess.run([sys.executable, "-c", crash], cwd=tmp_path, check=True)
    assert (tmp_path / "anagram.db-wal").exists()
    # Permissions do not bind root, so open the file as SQLite does when it may not write.
    connect = sqlite3.connect

    def read_only(file, **options):
        return connect(f"file:{file}?mode=ro", **options | {"uri": True})

    monkeypatch.setattr(sqlite3, "connect", read_only)
    with pytest.raises(StorageError, match="readonly"):
        asyncio.run(count(at(tmp_path)))


@pytest.mark.parametrize("step", ["anagram_db.maintenance.rotate", "pathlib.Path.replace"])
def test_a_rotation_that_was_cut_off_finishes_when_run_again(tmp_path, monkeypatch, step):
    asyncio.run(fill(settings := at(tmp_path, key=None), 3))
    old_key = settings.key_file.read_text()

    def cut_off(*_):
        raise OSError("the power failed")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="power"):
        patch.setattr(step, cut_off)
        storage.rotate_key(settings)
    storage.rotate_key(settings)
    assert settings.key_file.read_text() != old_key
    assert not (tmp_path / "key.new").exists()
    assert asyncio.run(count(settings)) == 3


def test_salvage_keeps_the_rows_before_a_corrupt_page(tmp_path):
    asyncio.run(fill(source := at(tmp_path / "old")))
    with closing(sqlite3.connect(source.database_file)) as database:
        ((last,),) = database.execute("SELECT body FROM entries ORDER BY rowid DESC LIMIT 1")
    data = bytearray(source.database_file.read_bytes())
    page = data.index(last) // 4096 * 4096
    data[page : page + 4096] = bytes(4096)
    source.database_file.write_bytes(data)
    tally = storage.restore(new := at(tmp_path / "new"), source.database_file, salvage=True)
    assert tally.cut_short == ["entries"]
    assert 25 < tally.sound == asyncio.run(count(new)) < 40
