"""The words that are never generated: slurs, sexual violence and explicit sexual words."""

from collections.abc import Iterable
from pathlib import Path

from anagram_engine.letters import Alphabet
from anagram_engine.wordlists import read_words

LISTS = Path(__file__).parent / "data" / "blocked"


class Blocklist:
    """English's list holds in every language, beside the language's own and the operator's."""

    def __init__(self, code: str, alphabet: Alphabet, extra: Iterable[str]) -> None:
        def listed(kind: str) -> set[str]:
            files = (LISTS / f"{name}.{kind}.txt" for name in ("en", code.partition("-")[0]))
            return {alphabet.fold(w) for file in files if file.exists() for w in read_words(file)}

        # Whole real words, with each inflection listed: no rule can tell "spices" from a slur.
        self.words = frozenset(listed("words") | set(map(alphabet.fold, extra)))
        # A made-up name has no innocent reading, so nothing listed may appear anywhere in it.
        self.fragments = self.words | listed("fragments")

    def blocks(self, word: str, folded: str) -> bool:
        """Is this lexicon entry a blocked word, perhaps with "'s" or "l'" attached?"""
        if "'" not in word:
            return folded in self.words
        return not self.words.isdisjoint([folded, *word.lower().split("'")])
