"""Regenerate the solver's English words: the lexicon's, and then the rarer ones of a game's list.

apt-get install scowl && npm pack word-list@4.1.0 && tar xzf word-list-4.1.0.tgz
python engine/tools/build_word_list.py package/words.txt [SCOWL_FOLDER]
"""

import sys
from pathlib import Path

import numpy as np

from anagram_engine.language import archive
from anagram_engine.language.languages import ENGLISH_FILE, ENGLISH_WORD_LIST

UNLISTED = 100  # SCOWL's levels of rarity end at 95


def scowl_levels(folder: Path) -> dict[str, int]:
    levels: dict[str, int] = {}
    for file in folder.glob("*-words.*"):
        for word in file.read_text("utf-8").split():
            levels[word] = min(levels.get(word, UNLISTED), int(file.suffix[1:]))
    return levels


def main(game_list: str, scowl: str = "/usr/share/dict/scowl") -> None:
    """The order is by the n-grams and SCOWL: wordfreq's terms discourage shipping its own."""
    english, levels = archive.Archive(ENGLISH_FILE), scowl_levels(Path(scowl))
    unigram = np.nan_to_num(english.array("unigram"), nan=-99).tolist()
    spoken = dict(zip(english.text("words").split("\n"), unigram, strict=True))
    game = set(Path(game_list).read_text().split())

    def rarity(word: str) -> tuple[float, int, str]:
        return -spoken.get(word, -99), levels.get(word, UNLISTED), word

    # The lexicon writes "China" for both. A game knows "china" as a plain word.
    spoken = {w.lower() if w.lower() in game else w: chance for w, chance in spoken.items()}
    everyday = sorted(filter(str.isalpha, spoken), key=rarity)
    rare = sorted(game - spoken.keys(), key=rarity)
    archive.write(ENGLISH_WORD_LIST, everyday="\n".join(everyday), rare="\n".join(rare))
    print(f"{len(everyday):,} everyday words and {len(rare):,} rare ones")


if __name__ == "__main__":
    main(*sys.argv[1:])
