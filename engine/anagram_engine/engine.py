"""The library's front door."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

from anagram_engine import near, solver
from anagram_engine.language.catalog import ENGLISH
from anagram_engine.language.languages import Languages
from anagram_engine.letters import split_words
from anagram_engine.lm.tokens import run
from anagram_engine.models import JUDGE, ModelChoice, Models
from anagram_engine.query import USUAL_COUNT, Near, Query, Rating, Result, Solutions, SolveQuery
from anagram_engine.search import judge, puzzle, steering, suggestions
from anagram_engine.search.methods.method import Method, choose
from anagram_engine.search.search import Search

FEW = 3  # exact anagrams, under which near ones are offered


class Engine:
    """Finds anagrams. Lexicons and models load on first use, and stay loaded."""

    def __init__(self, languages: Path | None = None, models: ModelChoice | None = None) -> None:
        self.languages = Languages(languages)
        self.models = Models(models or ModelChoice())
        self._searching = threading.Lock()

    def prepare(
        self, query: Query, blocked: Iterable[str] = (), secrets: Iterable[str] = ()
    ) -> Search:
        """Check a query, raising `Refusal` if it cannot be met. An `Executor` runs the result.

        `blocked` adds words and phrases to the language's blocklist. No answer gives away one of
        the `secrets`.
        """
        return Search(query, self.languages[query.language], self.models, blocked, secrets)

    def method(self, query: Query) -> Method:
        """How such a query is searched, whatever its text."""
        return choose(query, self.languages[query.language], self.models)

    def find(self, query: Query) -> Result:
        """Search in this thread. Not for an engine that an `Executor` is using."""
        with self._searching:
            return run(self.prepare(query).steps())

    def warm_up(self, like: Query) -> None:
        """Load and compile what such a query needs, so that the first one is as quick as any.

        With no text, it stands for queries of any length.
        """
        language = self.languages[like.language]

        def load_words() -> None:
            word = max(language.lexicon.folded[:50], key=len)[:6]
            self.find(Query(word, method="ngram", language=like.language))

        # Naming the models imports torch, which holds the GIL. Reading their weights does not.
        method = self.method(like)
        names = set(method.model_names) - method.idle_models
        threads = ThreadPoolExecutor()
        loads: list[Future[Any]] = [
            threads.submit(load_words),
            *(threads.submit(self.models.causal, n) for n in names),
        ]
        threads.shutdown(wait=False)  # so that an interrupt does not wait for them
        for load in loads:
            load.result()

    def suggest(
        self,
        query: Query,
        prefix: str = "",
        count: int = 25,
        blocked: Iterable[str] = (),
        secrets: Iterable[str] = (),
    ) -> list[str]:
        """Words that could be added to the query's `include`. Needs no neural model."""
        language = self.languages[query.language]
        problem = puzzle.build(query, steering.read(query, language, blocked, secrets), language)
        start = language.alphabet.read(prefix).letters
        return suggestions.suggest(problem.with_usual_bonuses(), start, count)

    def solve(self, query: SolveQuery) -> Solutions:
        """Every answer to a puzzle. Any thread may ask, at any time."""
        return solver.solve(query, self.languages[query.language])

    def near(
        self, query: Query, exact: int = 0, blocked: Sequence[str] = (), secrets: Sequence[str] = ()
    ) -> list[Near]:
        """Near anagrams, for a query with no steering that had few `exact` ones. For any thread."""
        plain = Query(
            query.text, query.count, query.effort, query.rank, query.method, query.language
        )
        if exact >= min(query.count, FEW) or query != plain or self.method(query).is_as_published:
            return []
        language = self.languages[query.language]
        phrase = language.read(query.text)

        def find(text: str) -> list[str]:
            quick = Query(text, 1, "quick", method="ngram", language=query.language)
            return [a.text for a in run(self.prepare(quick, blocked, secrets).steps()).answers]

        screen = language.screen(phrase, language.blocklist.plus(blocked))
        candidates = near.candidates(phrase, language, find, blocked, secrets)
        allowed = (each for each in candidates if not screen.stops(split_words(each.text)))
        found = list(dict.fromkeys(islice(allowed, USUAL_COUNT)))
        if found and JUDGE in self.method(query).model_names:
            ratings = self.rate_all(query.text, [each.text for each in found])
            found = [
                each for each, rating in zip(found, ratings, strict=True) if not rating.harmful
            ]
        return found

    def rate(self, text: str, answer: str) -> Rating:
        """The judge's opinion of an English answer. Any thread may ask, at any time."""
        return self.rate_all(text, [answer])[0]

    def rate_all(
        self, text: str, answers: Sequence[str], blocked: Iterable[str] = ()
    ) -> list[Rating]:
        """`rate` for many answers to one input, in one pass."""
        english = self.languages[ENGLISH]
        phrase, *_ = map(english.read, [text, *answers])
        screen = english.screen(phrase, english.blocklist.plus(blocked))
        return run(judge.rate(self.models.causal(JUDGE), phrase, answers, screen, english.lexicon))
