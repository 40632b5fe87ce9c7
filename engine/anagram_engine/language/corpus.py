"""From books as they come to a stream of numbered words, and the alphabet that they use."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import regex
from tqdm import tqdm

from anagram_engine.arrays import Ints
from anagram_engine.errors import Refusal
from anagram_engine.kernels.ngrams import EDGE
from anagram_engine.language.catalog import OWN_LETTERS
from anagram_engine.language.letter_model import vowels
from anagram_engine.language.wordlists import read_text
from anagram_engine.letters import LATIN, WORD, Alphabet, tidy

UNKNOWN = -1
MAX_ALPHABET = 50  # the spelling model holds its fourth power
CHUNK = 200_000  # characters
LEAST_SHARE = {1: 5e-4, 2: 3e-5, 3: 3e-6}  # of a text, that a word of so many letters must make up
COMMON = 1e-3

OWN_CYRILLIC = "йїўѓќ"

_HEADER = regex.compile(r"^\W*START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*+", regex.M | regex.I)
_FOOTER = regex.compile(r"^\W*END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", regex.M | regex.I)
# A word; or, leaving the group empty, a sentence's end. A single line break is only a space.
_TOKEN = regex.compile(rf"({WORD.pattern})|(?<!\b(?:Mrs?|Dr|St|M))[.!?]|\n[^\S\n]*\n")


def _body(book: str) -> str:
    """The book without Project Gutenberg's header and footer. A file may hold several."""
    parts = _HEADER.split(book)
    return "\n\n".join(_FOOTER.split(part, 1)[0] for part in parts[1:] or parts)


def read(files: Sequence[Path], encoding: str) -> tuple[list[str], Ints]:
    """Each distinct spelling, the first being "" for a sentence edge, and the text in those."""
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": EDGE})
    stream = [np.array([EDGE], np.int32)]
    advice = "Name its encoding with --encoding, such as latin-1, cp1252 or utf-16."
    total = sum(file.stat().st_size for file in files)
    with tqdm(desc="Reading", total=total, unit="B", unit_scale=True, disable=None) as progress:
        for file in files:
            text, start = _body(read_text(file, encoding, advice)) + "\n\n ", 0
            while start < len(text):
                end = text.find(" ", start + CHUNK) + 1 or len(text)
                tokens = _TOKEN.findall(tidy(text[start:end]))
                stream.append(np.fromiter(map(numbers.__getitem__, tokens), np.int32))
                progress.update(file.stat().st_size * (end - start) // len(text))
                start = end
    ids = np.concatenate(stream)
    return list(numbers), ids[np.append(True, (ids[1:] != EDGE) | (ids[:-1] != EDGE))]


def alphabet_of(code: str, spellings: list[str], ids: Ints, own: str | None) -> Alphabet:
    """The letters of the corpus's main script without their accents, plus the language's own."""
    uses: Counter[str] = Counter()
    plain = Alphabet(OWN_CYRILLIC)
    for spelling, times in zip(spellings, np.bincount(ids).tolist(), strict=False):
        for letter in plain.fold(spelling):
            uses[letter] += times
    if not uses:
        raise Refusal("There are no words in those files.")
    own = OWN_LETTERS.get(code.partition("-")[0], "") if own is None else own
    own = "".join(filter(str.isalpha, unicodedata.normalize("NFC", own.lower())))

    def script(letter: str) -> str:
        return unicodedata.name(letter, "?").split()[0]

    main = script(uses.most_common(1)[0][0])
    letters = LATIN if main == "LATIN" else sorted(c for c in uses if script(c) == main)
    alphabet = "".join(dict.fromkeys([*letters, *own]))
    if len(alphabet) > MAX_ALPHABET:
        raise Refusal(f"That text uses {len(alphabet)} letters; the limit is {MAX_ALPHABET}.")
    return Alphabet(alphabet)


def words_of(
    spellings: list[str], ids: Ints, alphabet: Alphabet, short_words: Collection[str]
) -> tuple[list[str], Ints]:
    """Merge spellings that differ in case, each word taking its usual mid-sentence form.

    Initials, abbreviations, fragments and foreign words become UNKNOWN. `short_words` are all the
    language's words of one or two letters, where they are known.
    """
    uses = np.bincount(ids, minlength=len(spellings)).tolist()
    inner = np.bincount(ids[1:][ids[:-1] != EDGE], minlength=len(spellings)).tolist()
    last = np.bincount(ids[:-1][ids[1:] == EDGE], minlength=len(spellings)).tolist()
    voiced = set(vowels(alphabet))
    forms: dict[str, list[int]] = defaultdict(list)
    for at, spelling in enumerate(spellings[1:], 1):
        forms[alphabet.lower(spelling)].append(at)
    words, merged = [""], np.full(len(spellings), UNKNOWN, np.int32)
    merged[EDGE] = EDGE
    for lower, among in sorted(forms.items()):
        folded = alphabet.fold(lower)
        if not folded or not set(folded) <= set(alphabet.letters):
            continue
        if len(folded) in LEAST_SHARE:
            times = sum(uses[at] for at in among)
            is_rare = times < LEAST_SHARE[len(folded)] * len(ids)
            # Russian "в" is a word, and "Mlle" or "usw" is none.
            is_unsayable = voiced.isdisjoint(folded) and times < max(COMMON * len(ids), 20)
            is_dotted = times >= 10 and sum(last[at] for at in among) > 0.9 * times
            is_doubtful = is_rare or is_unsayable or is_dotted
            if lower not in short_words and (is_doubtful or (short_words and len(folded) <= 2)):
                continue
        if usable := [at for at in among if len(folded) == 1 or not spellings[at].isupper()]:
            usual = max(usable, key=inner.__getitem__)
            merged[among] = len(words)
            words.append(spellings[usual] if inner[usual] else lower)
    return words, merged[ids]
