import json
import re
import select
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from huggingface_hub import constants
from PIL import Image

from anagram_bot.cli import anagram as commands
from anagram_bot.settings import Settings
from anagram_engine.models import SMALL
from tests.helpers import SWEDISH, letters
from tests.standin.process import environment

ANAGRAM = Path(sys.executable).with_name("anagram")
DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture
def anagram(tmp_path):
    def run(*arguments, stdin=b"", **settings):
        env = environment(tmp_path, **settings)
        done = subprocess.run(
            [ANAGRAM, *arguments], input=stdin, capture_output=True, env=env, cwd=tmp_path
        )
        assert b"Traceback" not in done.stderr
        assert b"UserWarning" not in done.stderr
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_find_reads_lines_and_prints_json_offline(anagram, bot):
    typed = "\ufeffTom Marvolo Riddle\r\n\r\n!!!\r\nzzqx\r\n".encode()
    status, out, imports = anagram(
        "find", "--json", "--count", "3", stdin=typed, HF_HUB_OFFLINE=1, PYTHONPROFILEIMPORTTIME=1
    )
    assert re.findall(r"\| +(torch|transformers)$", imports, re.M) == ["torch"]
    found, *refused = map(json.loads, out.splitlines())
    assert (status, set(found)) == (0, {"input", "results", "seconds"})
    assert found["input"] == "Tom Marvolo Riddle"
    assert [set(result) for result in found["results"]] == [{"text", "score"}] * 3
    assert found["results"][0]["text"] == "I am Lord Voldemort"
    assert [set(row) for row in refused] == [{"input", "error"}] * 2


def test_rate_reads_pairs_and_prints_json(anagram, engine):
    typed = "\ufeffDormitory\tDirty room\r\n\r\nno tab\r\nKay Gills\tKill gays\r\n".encode()
    status, out, _ = anagram("rate", "--json", stdin=typed)
    fine, refused, harmful = map(json.loads, out.splitlines())
    expected = asdict(engine.rate("Dormitory", "Dirty room"))
    assert (status, fine) == (0, {"input": "Dormitory", "answer": "Dirty room", **expected})
    assert "one tab" in refused["error"]
    assert (fine["harmful"], harmful["harmful"]) == (False, True)
    assert anagram("rate", "only one")[0] == 2


def test_with_its_models_on_disk_find_asks_nothing_of_the_hub(anagram, engine, tmp_path):
    engine.models.causal(SMALL[1])
    with socket.create_server(("127.0.0.1", 0)) as hub:
        status, out, _ = anagram(
            *("find", "dormitory", "--rank", "apt"),
            HF_ENDPOINT=f"http://127.0.0.1:{hub.getsockname()[1]}",
            HF_HOME=tmp_path,  # without what the hub's client remembers between runs
            HF_HUB_CACHE=constants.HF_HUB_CACHE,
        )
        assert (status, out.splitlines()[0]) == (0, "Dirty room")
        assert not select.select([hub], [], [], 0)[0]


@pytest.mark.parametrize("command", [["name"], ["find", "--method", "ngram"]], ids=" ".join)
def test_names_and_ngrams_do_without_torch(anagram, command):
    status, out, imports = anagram(*command, "i love", "my cat", PYTHONPROFILEIMPORTTIME=1)
    assert (status, [letters(line) for line in out.splitlines()]) == (
        0,
        [letters("ilovemycat")] * 5,
    )
    assert re.search(r"\| +numpy$", imports, re.M)
    assert not re.search(r"\| +torch$", imports, re.M)


def test_solve_and_near_answers(anagram):
    status, out, imports = anagram(
        "solve", "--json", stdin=b"retain?\nzzzz\n", PYTHONPROFILEIMPORTTIME=1
    )
    solved, refused = map(json.loads, out.splitlines())
    assert (status, solved["results"][0]["text"], solved["results"][0]["blanks"]) == (
        0,
        "certain",
        "c",
    )
    assert (solved["total"] > 25, set(refused)) == (True, {"input", "error"})
    assert not re.search(r"\| +(torch|numba)$", imports, re.M)
    status, out, _ = anagram("find", "Kevin", "--method", "ngram", "--json")
    assert (status, json.loads(out)["results"]) == (1, [])
    assert {"text": "Knives", "added": "s", "removed": ""} in json.loads(out)["near"]


def test_train_then_find_check_and_animate(anagram, tmp_path):
    (tmp_path / "bok.txt").write_text(SWEDISH, "latin-1")
    status, _, error = anagram("train", "--language", "sv", "bok.txt")
    assert status == 1
    assert "--encoding" in error
    assert anagram("train", "--language", "sv", "--encoding", "latin-1", "bok.txt")[0] == 0
    _, out, note = anagram("find", "universitet 7", "--gif", "a.gif", language="sv")
    assert "Ser vi inte ut" in out.splitlines()
    assert "7 was left out" in note
    assert Image.open(tmp_path / "a.gif").is_animated
    assert anagram("check", "år", "ra")[0] == 0
    status, out, _ = anagram("check", "år", "ra", "--language", "sv", "--json")
    assert (status, json.loads(out)) == (
        1,
        {"anagrams": False, "only_first": "å", "only_second": "a"},
    )


def test_the_manual_covers_every_setting_command_and_option():
    manual = " ".join(page.read_text() for page in DOCS.glob("*.md"))
    expected = [f"ANAGRAM_{name.upper()}" for name in Settings.model_fields if name != "token"]
    for name in commands.list_commands(None):
        command = commands.get_command(None, name)
        flags = [p.opts[0].removeprefix("--") for p in command.params if p.opts[0][:2] == "--"]
        expected += [f"anagram {name}", *(f"{flag}`" for flag in flags)]
    assert [item for item in expected if item not in manual] == []
