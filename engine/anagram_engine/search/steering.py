"""A query's text and options, read and checked before any search is queued."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from anagram_engine.errors import Refusal
from anagram_engine.language.blocklist import Blocklist
from anagram_engine.language.languages import Language
from anagram_engine.language.rules import runs
from anagram_engine.letters import MAX_CHARACTERS, MAX_LETTERS, Phrase, listed_words, without
from anagram_engine.names import hiding
from anagram_engine.query import Query
from anagram_engine.solving import notation

MAX_EXCLUDE_CHARACTERS = 10_000


@dataclass(frozen=True)
class Steering:
    phrase: Phrase
    opening: tuple[str, ...]  # the answer's first words, as typed
    included: tuple[str, ...]  # its other required words, as typed
    excluded: frozenset[str]  # folded
    blocklist: Blocklist  # the language's and the server's
    free: str  # the letters that the required words leave
    secrets: tuple[Phrase, ...]  # what the input hides, if it is a username

    def gives_away(self, words: Iterable[str]) -> bool:
        if not self.secrets:
            return False
        fold = self.blocklist.alphabet.fold
        said, typed = Counter(map(fold, words)), Counter(map(fold, self.opening + self.included))
        return any(hiding.gives_away(secret, said, typed) for secret in self.secrets)


def read(
    query: Query, language: Language, blocked: Iterable[str] = (), secrets: Iterable[str] = ()
) -> Steering:
    phrase, fold = language.read(query.text), language.alphabet.fold
    notation.refuse_in_find(query, len(phrase.letters))
    if len(query.include + query.starts_with) > MAX_CHARACTERS:
        raise Refusal(f"include and starts-with take at most {MAX_CHARACTERS} characters.")
    if len(query.exclude) > MAX_EXCLUDE_CHARACTERS:
        raise Refusal(f"exclude takes at most {MAX_EXCLUDE_CHARACTERS:,} characters.")
    typed = {"starts-with": query.starts_with, "include": query.include, "exclude": query.exclude}
    opening, included, banned = (
        [word for word in listed_words(text, option) if fold(word)]
        for option, text in typed.items()
    )
    for word in opening:  # a word that opens the answer is included already
        if same := [other for other in included if fold(other) == fold(word)]:
            included.remove(same[0])
    excluded = frozenset(fold(part) for word in banned for part in [word, *word.split("-")])

    blocklist, required = language.blocklist.plus(blocked), opening + included
    folded = list(map(fold, required))
    spelled_out = runs(folded[:MAX_LETTERS], MAX_LETTERS)  # as in "s l u r"
    if any(map(blocklist.blocks, required, folded, strict=True)) or spelled_out & blocklist.words:
        raise Refusal("One of the required words is on the blocked list. Choose another.")

    free = phrase.letters
    for word in required:
        if fold(word) in excluded:
            raise Refusal(f"'{word}' is both required and excluded.")
        if missing := without(fold(word), free):
            raise Refusal(_lacking(word, missing, phrase.letters))
        free = without(free, fold(word))
    needed = len(required) + (1 if free else 0)
    if query.max_words is not None and needed > query.max_words:
        raise Refusal(f"That takes at least {needed} words, and max-words is {query.max_words}.")
    if 0 < len(free) < query.min_length:
        raise Refusal(f"min-length is {query.min_length}, but only {len(free)} letters are free.")
    hidden = tuple(map(language.alphabet.read, secrets))
    return Steering(phrase, tuple(opening), tuple(included), excluded, blocklist, free, hidden)


def _lacking(word: str, missing: str, letters: str) -> str:
    def some(letter: str) -> str:
        if (count := missing.count(letter)) > 1:
            return f"{count} more {letter}'s" if letter in letters else f"{count} {letter}'s"
        if letter in letters:
            return f"another {letter}"
        return f"{'an' if letter in 'aefhilmnorsx' else 'a'} {letter}"

    *most, last = map(some, dict.fromkeys(missing))
    needs = f"{', '.join(most)} and {last}" if most else last
    return f"'{word[:80]}' needs {needs} that you don't have."


def no_answer(query: Query, steering: Steering) -> str | None:
    """What to tell someone whose search found nothing, if their steering may be why."""
    if steering.opening or steering.included:
        if not steering.free:
            return (
                "Those words only rearrange your own text, or say something that I leave out. "
                "Require fewer of them."
            )
        return (
            f"No anagram found: the required words leave {' '.join(steering.free)}, "
            "which make no allowed answer. Require other words or loosen the options."
        )
    if query.max_words == 1:
        return "There is no one-word anagram among my everyday words. `solve` knows rarer ones."
    if query.max_words or query.min_length > 1 or query.exclude or not query.names:
        return "No anagram found with those options. Try loosening them."
    return None
