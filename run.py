#!/usr/bin/env python3
"""Install the locked dependencies into `.venv` if need be, then run a command from it.

python3 run.py anagram find "Treaty of Versailles"
python3 run.py pytest
"""

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"
PYTHON = 3, 15  # as in pyproject.toml. This file runs on older ones too, to say so.


def install(with_tools: bool) -> None:
    """The tools are those for testing and linting, which no `anagram` command needs."""
    version = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp, wanted = HOME / "installed", f"{version} with tools" if with_tools else version
    if stamp.exists() and stamp.read_text().startswith(wanted):
        return
    print("Installing into .venv; this takes a few minutes, once.", file=sys.stderr)
    is_for_another_python = not any(HOME.glob("*/pip{}.{}*".format(*PYTHON)))
    venv.create(HOME, clear=is_for_another_python, with_pip=True, symlinks=os.name != "nt")
    pip("install", "--constraint", LOCK.name, "--editable", ".[dev]" if with_tools else ".")
    stamp.write_text(wanted)


def pip(*arguments: str) -> None:
    """Show one line of progress, and what pip said only if it fails."""
    command, said = [str(BIN / "python"), "-m", "pip", *arguments], []
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    ) as process:
        for line in process.stdout or ():
            said.append(line)
            if step := re.match(r"Collecting [\w.-]+|Installing collected packages", line):
                show_progress(f"{step[0]}...")
    show_progress("")
    if process.returncode:
        sys.exit("".join(said[-25:]) + "The installation failed; pip's last words are above.")


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:60}\r", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    if sys.version_info[:2] != PYTHON:
        versions = (*PYTHON, *sys.version_info[:2])
        sys.exit("This needs Python {}.{}, and was started with {}.{}.".format(*versions))
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install(with_tools=sys.argv[1] != "anagram")
    command = [str(BIN / sys.argv[1]), *sys.argv[2:]]
    if os.name == "nt":  # where exec returns to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
