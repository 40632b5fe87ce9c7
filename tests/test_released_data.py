"""Files in `released/` were written in each released format. Never regenerate one."""

import shutil
from pathlib import Path

from anagram_db.cache import Cache
from anagram_db.database import Database, sqlite_url
from anagram_db.entries import Entries
from anagram_db.preferences import Preferences
from anagram_engine.engine import Engine
from anagram_engine.query import NameQuery, Query

RELEASED = Path(__file__).with_name("released")


async def test_schema_0001_opens_whole(tmp_path):
    copy = shutil.copy(RELEASED / "schema-0001.db", tmp_path)
    database = await Database.open(sqlite_url(copy), "01" * 32, tmp_path / "key")
    favorite, found = await Entries(database).everything(1)
    cached = await Cache(database, 5).get("key")
    await (preferences := Preferences(database)).refresh()
    await database.close()
    assert (favorite.answers, favorite.note) == (["Mality Cove"], "chess")
    assert NameQuery(favorite.text, **favorite.options) == NameQuery("i love my cat", seed=1)
    assert Query(found.text, **found.options) == Query("dormitory", rank="natural")
    assert found.answers == cached == ["Dirty room"]
    assert preferences.get("server 2") == {"private": True}


def test_language_format_1_opens():
    answers = Engine(RELEASED).find(Query("ток", language="ru")).answers
    assert {answer.text for answer in answers} == {"Кот", "Кто"}
