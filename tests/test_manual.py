"""The manual's examples, run as they are written."""

import re
import shlex
from pathlib import Path

from click.testing import CliRunner

import anagram_engine.engine
from anagram_bot.cli import anagram
from tests.helpers import letters

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text()


def test_the_librarys_examples(engine, monkeypatch, capsys):
    monkeypatch.setattr(anagram_engine.engine, "Models", lambda _: engine.models)  # loaded already
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    exec("\n".join(examples), {})
    first, *_, are_anagrams, by_executor = capsys.readouterr().out.splitlines()
    assert letters(first) == letters("Samantha Whitfield")
    assert "film" in first.lower()
    assert are_anagrams == "True"
    assert letters(by_executor) == letters("Treaty of Versailles")


def test_the_readmes_commands(engine, monkeypatch, tmp_path):
    monkeypatch.setattr(anagram_engine.engine, "Models", lambda _: engine.models)
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^python3 run.py anagram (.*)", README, re.M)
    assert len(commands) >= 2
    for command, text in (shlex.split(line, comments=True) for line in commands):
        done = CliRunner().invoke(anagram, [command, text], env={"ANAGRAM_DATA_DIR": "."})
        assert list(map(letters, done.stdout.splitlines())) == [letters(text)] * 5
