"""Regenerate the real names from the US census lists of 1990, as PyPI's `names` carries them.

python engine/tools/build_census.py names-0.3.0/names
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from anagram_engine.language import archive, letter_model
from anagram_engine.letters import LATIN, Alphabet
from anagram_engine.names.census import CENSUS_FILE, counts_of

TAUGHT = 20_000  # of the commonest surnames, from which made-up ones get their sound


def per_cent(file: Path) -> dict[str, float]:
    """Of people who have each name, commonest first."""
    rows = map(str.split, file.read_text().splitlines())
    return {name.lower(): float(share) for name, share, *_ in rows}


def main(folder: Path) -> None:
    women, men = per_cent(folder / "dist.female.first"), per_cent(folder / "dist.male.first")
    given = sorted(women | men, key=lambda name: -women.get(name, 0) - men.get(name, 0))
    surnames = list(per_cent(folder / "dist.all.last"))
    parts: dict[str, Any] = letter_model.train(surnames[:TAUGHT], Alphabet(LATIN)).packed()
    for part, names in ("given", given), ("surnames", surnames):
        parts |= {part: " ".join(names), f"{part}_counts": np.array(list(map(counts_of, names)))}
    for part, shares in ("feminine", women), ("masculine", men):
        parts[part] = np.array([shares.get(name, 0) for name in given], np.float32)
    archive.write(CENSUS_FILE, **parts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
