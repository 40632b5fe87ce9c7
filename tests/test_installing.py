"""`run.py`, and compiled code across an upgrade."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from anagram_engine.kernels import compiled

ROOT = Path(__file__).parents[1]
INNER = "from compiled import compiled\n@compiled\ndef inner(): return {}"
OUTER = "from inner import *\n@compiled\ndef outer(): return inner()\nprint(outer())"


@pytest.fixture
def run_outer(tmp_path):
    """A compiled function that calls one in another file."""
    shutil.copy(compiled.__file__, tmp_path)
    (tmp_path / "outer.py").write_text(OUTER)

    def run(inner_result, **settings):
        (tmp_path / "inner.py").write_text(INNER.format(inner_result))
        command, env = [sys.executable, "-B", tmp_path / "outer.py"], os.environ | settings
        return int(subprocess.check_output(command, env=env))

    return run


def test_compiled_code_follows_a_change_in_another_file(run_outer, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert run_outer(1, **cache) == 1
    assert list(tmp_path.rglob("outer.*.nbc"))
    assert run_outer(2, **cache) == 2


def test_compiled_code_runs_with_nowhere_to_cache_it(run_outer, tmp_path):
    (file := tmp_path / "__pycache__").touch()  # where a folder would have to be
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "HOME", "XDG_CACHE_HOME"], str(file))
    assert run_outer(3, **nowhere) == 3


@pytest.mark.parametrize("minor", [14, 16])
def test_an_unsupported_python_is_turned_away_at_once(monkeypatch, minor):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == ">=3.15,<3.16"
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.15"):
        patch.setattr(sys, "version_info", (3, minor, 0))
        runpy.run_path(str(ROOT / "run.py"), run_name="__main__")
