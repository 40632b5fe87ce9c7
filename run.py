#!/usr/bin/env python3
"""Install the locked dependencies into `.venv` if need be, then run a command from it.

python3 run.py anagram find "Treaty of Versailles"
python3 run.py pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
BIN = HOME / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"


def install() -> None:
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = HOME / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv; this takes a few minutes, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    pip = [str(BIN / "python"), "-m", "pip", "install", "--constraint", LOCK.name, "-e", ".[dev]"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or newer.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install()
    command = [str(BIN / sys.argv[1]), *sys.argv[2:]]
    if os.name == "nt":  # where exec returns to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
