"""One checked query, ready to be run by its method."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from anagram_engine.language.languages import Language
from anagram_engine.lm.hub import revision
from anagram_engine.lm.tokens import Steps
from anagram_engine.models import Models
from anagram_engine.query import Answer, Query, Result
from anagram_engine.search import puzzle, steering
from anagram_engine.search.methods import method
from anagram_engine.search.stages.plans import EFFORTS

VERSION = 7  # raise it with any change that alters answers: it is part of the cache key


class Search:
    """Making one is quick and raises `Refusal` for a bad query; `steps` does the work."""

    def __init__(
        self,
        query: Query,
        language: Language,
        models: Models,
        blocked: Iterable[str] = (),
        secrets: Iterable[str] = (),
    ) -> None:
        self.query, self._language, self._models = query, language, models
        self._blocked = sorted(blocked)
        self.steering = steering.read(query, language, self._blocked, secrets)
        self.method = method.choose(query, language, models)

    @property
    def key(self) -> str:
        """Equal for searches that must give the same answers. It holds the input in the clear."""
        read = self.steering
        normalised = {
            "text": read.phrase.words,
            "method": method.name_for(self.query, self._language, self._models),
            "language": self._language.version,
            "starts_with": read.opening,
            "include": sorted(read.included),
            "exclude": sorted(read.excluded),
            "blocked": self._blocked,
            "secrets": sorted({secret.words for secret in read.secrets}),
        }
        names = self.method.model_names
        models = [(name, revision(name), self._models.arithmetic) for name in names]
        return json.dumps([VERSION, models, asdict(self.query) | normalised])

    @property
    def no_answer(self) -> str:
        """What to tell someone whose search found nothing."""
        return steering.no_answer(self.query, self.steering) or self.method.no_answer

    @property
    def is_loaded(self) -> bool:
        has_models = all(map(self._models.is_loaded, self.method.model_names))
        return has_models and self._language.is_prepared

    def load(self) -> None:
        """The language and the models, which `steps` would otherwise wait for as it goes."""
        self._language.prepare()
        for name in self.method.model_names:
            self._models.causal(name)

    @property
    def can_stop(self) -> bool:
        """False for the first pass or two, after which `best` has something that may be shown."""
        return self.method.finalists is not None

    def best(self, count: int | None = None) -> tuple[Answer, ...]:
        """The best answers so far. Any thread may ask."""
        if (finalists := self.method.finalists) is None:
            return ()
        return finalists.answers(count or self.query.count, varied=not self.method.is_as_published)

    def steps(self, at_most: str = "deep") -> Steps[Result]:
        effort = min(self.query.effort, at_most, key=EFFORTS.index)
        yield from self.method.steps(
            puzzle.build(self.query, self.steering, self._language), effort
        )
        hurried = effort != self.query.effort and not self.method.is_as_published
        return Result(self.best(), hurried=hurried)
