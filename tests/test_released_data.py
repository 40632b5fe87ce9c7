"""Files in `released/` were written in each released format. Never regenerate one."""

import shutil
from pathlib import Path

import pytest

from anagram_db import maintenance
from anagram_db.cache import Cache
from anagram_db.connecting import sqlite_url
from anagram_db.database import Database
from anagram_db.entries import Entries
from anagram_db.preferences import Preferences
from anagram_db.scores import Score, Scores
from anagram_engine.engine import Engine
from anagram_engine.query import NameQuery, Query

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("schema", ["0001", "0002", "0003"])
async def test_each_schema_opens_whole(tmp_path, schema):
    copy = shutil.copy(RELEASED / f"schema-{schema}.db", tmp_path)
    database = await Database.open(sqlite_url(copy), "01" * 32, tmp_path / "key")
    favorite, found = await Entries(database).everything(1)
    assert await Entries(database).names_like("covemality") == [favorite]
    cached = await Cache(database, 5).get("key")
    await (preferences := Preferences(database)).refresh()
    await database.close()
    assert (favorite.answers, favorite.note) == (["Mality Cove"], "chess")
    assert NameQuery(favorite.text, **favorite.options) == NameQuery("i love my cat", seed=1)
    assert Query(found.text, **found.options) == Query("dormitory", rank="natural")
    assert found.answers == cached == ["Dirty room"]
    assert preferences.get("server 2") == {"private": True}


async def test_scores_and_riddles_of_schema_0003_open(tmp_path):
    copy = shutil.copy(RELEASED / "schema-0003.db", tmp_path)
    database = await Database.open(sqlite_url(copy), "01" * 32, tmp_path / "key")
    table, (riddle,) = await Scores(database).table(2), await Entries(database).open_riddles(2, 0)
    await database.close()
    assert table == [Score(3, 2, points=7, solved=1)]
    assert (riddle.text, riddle.category, riddle.hints) == ("Polar bear", "animals", 1)


@pytest.mark.parametrize("schema", ["0001", "0002"])
async def test_earlier_schemas_are_migrated_on_postgresql(tmp_path, postgres, schema):
    key = "01" * 32, tmp_path / "key"
    source = await Database.open(sqlite_url(RELEASED / f"schema-{schema}.db"), *key, "read only")
    old = await Database.open(postgres, *key, revision=schema)
    await maintenance.copy(source, old)
    new = await Database.open(postgres, *key)
    (favorite,) = await Entries(new).names_like("Mality Cove")
    assert await Scores(new).award(1, 2, 10, 1, None)
    rows = await maintenance.verify(new)
    for database in source, old, new:
        await database.close()
    assert (favorite.text, rows) == ("i love my cat", 6)


def test_language_format_1_opens():
    answers = Engine(RELEASED).find(Query("ток", language="ru")).answers
    assert {answer.text for answer in answers} == {"Кот", "Кто"}
