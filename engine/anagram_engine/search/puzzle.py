"""One query's playing field: the words that it may use, what each spends, and what each is worth.

Steering is built in here, so that every method obeys it. A word that is ruled out never enters. A
required word trades its letters for a private symbol that only it can spend, so an answer that
uses up the bag holds that word.
"""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from anagram_engine.arrays import Bools, Floats, Ints
from anagram_engine.errors import Refusal
from anagram_engine.kernels import bags, ngrams, student
from anagram_engine.kernels.ngrams import EDGE
from anagram_engine.kernels.packed import PackedPuzzle
from anagram_engine.language.blocklist import Screen
from anagram_engine.language.languages import Language
from anagram_engine.language.lexicon import Lexicon, letter_counts
from anagram_engine.letters import MAX_LETTERS, Alphabet
from anagram_engine.query import Query
from anagram_engine.search.steering import Steering

# All in nats. Where the judge's student runs, its bonuses take the place of the first two.
RARITY = 0.5  # share of a word's log frequency given back: rare words are not unnatural
NAME = -0.7
KEPT, KEPT_SHORT, KEPT_STEM = -9.0, -0.5, -1.0  # for a word of the input
WORD, SHORT = -1.0, 3  # where few are wanted; one of up to so many letters gets less for its rarity
RISK = -1.5  # for each unit of a word's `Blocklist.risk`
TOO_RISKY = 3.0  # a word with more risk than this is used only where it is required
UNKNOWN_FREQUENCY = -12.0
MAX_VOCABULARY = 7000


@dataclass(frozen=True)
class Puzzle:
    steering: Steering
    screen: Screen
    lexicon: Lexicon  # the language's, and any required words that it lacks
    ids: Ints  # each word's place in the lexicon
    words: list[str]
    folded: list[str]
    is_name: Bools
    frequency: Floats  # natural log
    echo: Floats  # the part of each word's bonus that it loses for resembling the input
    risk: Floats  # see `Blocklist.risk`
    in_input: Bools  # the input has these letters in a row
    tag: Ints  # a hash of each folded word: sentences with equal sums have the same words
    opening: tuple[int, ...]  # the words that every answer starts with; they spend nothing
    included: range  # the other required words
    packed: PackedPuzzle
    wants_few_words: bool  # its n-grams are too thin to tell a row of short words from a sentence
    _allowed: dict[tuple[str, ...], bool] = field(default_factory=dict)

    @property
    def full_bag(self) -> Ints:
        return self.packed.packing.counts @ self.packed.packing.unit

    @property
    def alphabet(self) -> Alphabet:
        return self.steering.blocklist.alphabet

    def allows(self, *words: str) -> bool:
        """May an answer with these words be shown?"""
        if words not in self._allowed:
            self._allowed[words] = not (self.screen.stops(words) or self.steering.gives_away(words))
        return self._allowed[words]

    def total_risks(self, rows: Ints) -> Floats:
        """For rows of words, which may be padded."""
        said = ([self.words[word] for word in row if word > 0] for row in rows.tolist())
        return np.fromiter(map(self.steering.blocklist.total_risk, said), float)

    def with_bonus(self, extra: Floats) -> Puzzle:
        packed = self.packed._replace(bonus=(self.packed.bonus + extra).astype(np.float32))
        return replace(self, packed=packed)

    def with_usual_bonuses(self) -> Puzzle:
        """A puzzle starts with none, as the published methods have it."""
        bonus = -RARITY * self.frequency + np.where(self.is_name, NAME, 0)
        bonus += self.echo + RISK * self.risk
        if self.wants_few_words:
            bonus += WORD + np.where(self.packed.size <= SHORT, RARITY * self.frequency, 0) / 2
        bonus[EDGE] = 0
        return self.with_bonus(bonus)

    def with_common_words(self) -> Puzzle:
        """Rare words get nothing back and names cost more: they seldom say anything apt."""
        extra = RARITY * self.frequency + np.where(self.is_name, 3 * NAME, 0)
        extra[EDGE] = 0
        return self.with_bonus(extra)

    def with_student(self) -> Puzzle:
        network, bonus = student.of(self.words)
        bonus = (bonus + self.echo + RISK * self.risk).astype(np.float32)
        return replace(self, packed=self.packed._replace(student=network, bonus=bonus))


def build(query: Query, steering: Steering, language: Language) -> Puzzle:
    screen = language.screen(steering.phrase, steering.blocklist)
    if screen.stops(steering.opening + steering.included):
        raise Refusal("The required words say something that I leave out. Choose others.")
    lexicon = (
        language.lexicon if language.is_built_in else _with_whole_words(language, steering.free)
    )
    lexicon, required = _with_required(lexicon, steering.opening + steering.included)
    opening, included = required[: len(steering.opening)], required[len(steering.opening) :]
    free = _free_words(query, steering, lexicon)
    # Each role of a word is a word of its own here: free, included, or part of the opening.
    needed = Counter(included)
    ids = np.concatenate([[0], free, list(needed), opening]).astype(np.int64)
    n_free = 1 + len(free)

    letters = letter_counts([steering.free], lexicon.alphabet)[0]
    # Rare letters first: the table of completions spends each bag's first letter first.
    share = lexicon.letter_share
    columns = [letter for letter in np.argsort(share) if letters[letter]]
    counts = np.zeros((len(ids), len(needed) + len(columns)), np.int64)
    counts[n_free : n_free + len(needed), : len(needed)] = np.eye(len(needed))
    counts[:n_free, len(needed) :] = lexicon.counts[ids[:n_free]][:, columns]
    packing = bags.packing(np.array([*needed.values(), *letters[columns]], np.int64))
    symbol = np.concatenate([(1 - RARITY) * lexicon.frequency[list(needed)], share[columns]])

    folded = [lexicon.folded[at] for at in ids]
    echo = np.pad(_unoriginal(folded[:n_free], steering.phrase.words), (0, len(ids) - n_free))
    words = [lexicon.words[at] for at in ids]
    risk = np.fromiter(map(steering.blocklist.risk, words), float)
    packed = PackedPuzzle(
        packing,
        counts @ packing.unit,
        counts,
        counts.sum(axis=1),
        np.zeros(len(ids), np.float32),
        ngrams.restricted(lexicon.ngrams, ids),
        student.absent(len(ids)),
        symbol.astype(np.float32),
        min(query.max_words or MAX_LETTERS, MAX_LETTERS) - len(opening),
        open_ended=False,
    )
    anywhere = range(n_free, n_free + len(needed))
    first = tuple(range(anywhere.stop, len(ids)))
    in_input = np.fromiter(map(steering.phrase.letters.__contains__, folded), bool)
    traits = lexicon.is_name[ids], lexicon.frequency[ids], echo, risk, in_input
    tag = np.fromiter(map(hash, folded), np.int64)  # EDGE's is 0
    return Puzzle(
        steering,
        screen,
        lexicon,
        ids,
        words,
        folded,
        *traits,
        tag,
        first,
        anywhere,
        packed,
        not language.is_built_in,
    )


def _with_whole_words(language: Language, letters: str) -> Lexicon:
    """With no judge to make much of a sentence, a one-word anagram is worth even a rare word."""
    word_list, group = language.word_list, language.word_list.of_length(len(letters))
    ranks = group.rank[(group.counts == word_list.counts(letters)).all(axis=1)]
    rare = [word_list.words[rank] for rank in ranks if rank >= word_list.everyday]
    return language.lexicon.plus(rare, UNKNOWN_FREQUENCY)


def _with_required(lexicon: Lexicon, typed: tuple[str, ...]) -> tuple[Lexicon, list[int]]:
    """Find each required word, adding those that the lexicon lacks."""
    found: dict[str, int] = {}
    for word in typed:
        folded = lexicon.alphabet.fold(word)
        same = [at for at in lexicon.fitting(folded) if lexicon.folded[at] == folded]
        same.sort(key=lambda at: lexicon.words[at].lower() != word.lower())  # "well", not "we'll"
        if not same or (not word.isalpha() and lexicon.words[same[0]].lower() != word.lower()):
            lexicon = lexicon.plus([word], UNKNOWN_FREQUENCY)
            same = [len(lexicon.words) - 1]
        found[word] = same[0]
    return lexicon, [found[word] for word in typed]


def _free_words(query: Query, steering: Steering, lexicon: Lexicon) -> Ints:
    def allowed(word: str, folded: str) -> bool:
        return (
            len(folded) >= query.min_length
            and folded not in steering.excluded
            and not (word.endswith("'s") and folded[:-1] in steering.excluded)
            and not steering.blocklist.blocks(word, folded)
            and steering.blocklist.risk(word) <= TOO_RISKY
        )

    ids = lexicon.fitting(steering.free)[1:]
    if not query.names:
        ids = ids[~lexicon.is_name[ids]]
    ids = ids[[allowed(lexicon.words[at], lexicon.folded[at]) for at in ids.tolist()]]
    if len(ids) > MAX_VOCABULARY:
        # A long input fits most of the lexicon. Keep common words, those that spend the letters
        # that it has a surplus of, and long ones in so far as max-words calls for them.
        counts, letters = lexicon.counts[ids], letter_counts([steering.free], lexicon.alphabet)[0]
        usual = (counts.sum(axis=0) + 1) / counts.sum()
        surplus = np.log(letters.clip(min=1) / len(steering.free) / usual)
        stretch = max(len(steering.free) / (query.max_words or MAX_LETTERS) - 4, 0) / 3
        use = lexicon.frequency[ids] + counts @ (surplus + stretch)
        ids = np.sort(ids[np.argsort(-use)[:MAX_VOCABULARY]])
    return ids


def _unoriginal(folded: list[str], source: tuple[str, ...]) -> list[float]:
    """The penalty for each word that is, or nearly is, one of the input's."""
    singular = {word.rstrip("s") for word in source if len(word) > 3}
    stems = {word[at : at + 5] for word in source for at in range(len(word) - 4)}

    def penalty(word: str) -> float:
        if len(word) <= 3:
            return KEPT_SHORT if word in source else 0
        if word.rstrip("s") in singular:
            return KEPT
        has_stem = word[:5] in stems or any(map(word.startswith, singular))
        return KEPT_STEM if has_stem else 0

    return [penalty(word) for word in folded]
