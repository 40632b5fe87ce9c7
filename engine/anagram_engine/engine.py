"""The library's front door."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from anagram_engine import puzzle, steering, suggestions
from anagram_engine.languages import Languages
from anagram_engine.models import ModelChoice, Models
from anagram_engine.query import Query, Result
from anagram_engine.search import Search
from anagram_engine.tokens import run


class Engine:
    """Finds anagrams. Lexicons and models load on first use, and stay loaded."""

    def __init__(self, languages: Path | None = None, models: ModelChoice | None = None) -> None:
        self.languages = Languages(languages)
        self.models = Models(models or ModelChoice())
        self._searching = threading.Lock()

    def prepare(self, query: Query) -> Search:
        """Check a query, raising `Refusal` if it cannot be met. An `Executor` runs the result."""
        return Search(query, self.languages[query.language], self.models)

    def find(self, query: Query) -> Result:
        """Search in this thread. Not for an engine that an `Executor` is using."""
        with self._searching:
            return run(self.prepare(query).steps())

    def warm_up(self, like: Query) -> None:
        """Load and compile what such a query needs, so that the first one is as quick as any."""
        language = self.languages[like.language]

        def load_words() -> None:
            word = max(language.lexicon.folded[:50], key=len)[:6]
            self.find(Query(word, method="ngram", language=like.language))

        # Naming the models imports torch, which holds the GIL. Reading their weights does not.
        names = self.models.needed(language.code, like.method, like.rank)
        thread = ThreadPoolExecutor()
        words = thread.submit(load_words)
        thread.shutdown(wait=False)  # so that an interrupt does not wait for it
        for name in names:
            self.models.causal(name)
        words.result()

    def suggest(self, query: Query, prefix: str = "", count: int = 25) -> list[str]:
        """Words that could be added to the query's `include`. Needs no neural model."""
        language = self.languages[query.language]
        problem = puzzle.build(query, steering.read(query, language), language)
        return suggestions.suggest(problem, language.alphabet.read(prefix).letters, count)
