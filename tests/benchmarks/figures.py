"""What several benchmarks share."""

import re
import statistics
from pathlib import Path

SIZES = {  # by their letters
    5: "Crate",
    20: "Elizabethan gardeners",
    32: "The rain in Spain stays on the old plain",
    60: "It was the best of times, it was the worst of times, it was the age of wisdom, ah",
}


def megabytes(bot, kind="VmHWM"):
    status = Path(f"/proc/{bot.process.pid}/status").read_text()
    return int(re.search(rf"{kind}:\s*(\d+)", status)[1]) // 1024


def spread(seconds):
    return {
        "median_ms": round(1e3 * statistics.median(seconds)),
        "max_ms": round(1e3 * max(seconds)),
    }
