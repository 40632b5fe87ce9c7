"""This checkout's search against another's, taking turns at each phrase."""

import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.figures import megabytes

HERE = Path(__file__).parents[2]
ANAGRAM = sys.executable, "-c", "from anagram_bot.cli import main; main()"


def environment(checkout):
    packages = (str(checkout.resolve() / part) for part in ("bot", "db", "engine"))
    return os.environ | {"PYTHONPATH": os.pathsep.join(packages)}


class Finder:
    """`anagram find --json` from a checkout, kept running between phrases."""

    def __init__(self, checkout, options):
        self.process = subprocess.Popen(
            [*ANAGRAM, "find", "--json", *options],
            env=environment(checkout),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.find("warm up the models")

    def find(self, phrase):
        print(phrase, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def compare(phrases, other, folder, count, options):
    finders = {
        "this": Finder(HERE, ["--count", count, *options]),
        "other": Finder(other.resolve(), ["--count", count]),
    }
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


def whole_command(other):
    """`anagram find dormitory`, from start to exit. The first run of each does not count."""
    seconds = {HERE: [], other: []}
    for _ in range(4):
        for checkout, times in seconds.items():
            start, command = time.perf_counter(), [*ANAGRAM, "find", "dormitory"]
            subprocess.run(command, env=environment(checkout), capture_output=True, check=True)
            times.append(time.perf_counter() - start)
    this_s, other_s = (round(statistics.median(times[1:]), 2) for times in seconds.values())
    return {"this_s": this_s, "other_s": other_s, "ratio": round(this_s / other_s, 2)}


def beside_a_copy(phrases):
    """The same searches by themselves, and while a second copy of the program makes them too."""
    finders = [Finder(HERE, []), Finder(HERE, [])]

    def seconds(finder):
        return statistics.median(finder.find(text).get("seconds", 0) for text in phrases[:12])

    idle = seconds(finders[0])
    with ThreadPoolExecutor() as threads:
        beside = max(threads.map(seconds, finders))
    for finder in finders:
        finder.process.communicate()
    return {"idle_s": round(idle, 2), "ratio": round(beside / idle, 2)}
