"""This checkout's search against another's, taking turns at each phrase."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.running import megabytes

HERE = Path(__file__).parents[2]


class Finder:
    """`anagram find --json` from a checkout, kept running between phrases."""

    def __init__(self, checkout, options):
        packages = os.pathsep.join(str(checkout / part) for part in ("bot", "db", "engine"))
        program = "from anagram_bot.cli import main; main()"
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, "find", "--json", *options],
            env=os.environ | {"PYTHONPATH": packages},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.find("warm up the models")

    def find(self, phrase):
        print(phrase, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def compare(phrases, other, folder, options):
    finders = {"this": Finder(HERE, options), "other": Finder(other.resolve(), options)}
    rows = {name: [] for name in finders}
    for phrase in phrases:
        for name, finder in finders.items():
            rows[name].append(finder.find(phrase))
    folder.mkdir(parents=True, exist_ok=True)
    figures = {}
    for name, finder in finders.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[name]))
        seconds = [row["seconds"] for row in rows[name] if "seconds" in row]
        figures[name] = {
            "answered": len(seconds),
            "median_s": round(statistics.median(seconds), 3),
            "slowest_s": max(seconds),
            "peak_mib": megabytes(finder),
        }
        finder.process.communicate()
    ratio = figures["this"]["median_s"] / figures["other"]["median_s"]
    return figures | {"ratio": round(ratio, 2)}
