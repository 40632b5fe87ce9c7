"""One checked query, and the stages that each method takes it through."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict

import numpy as np

from anagram_engine import (
    beam,
    dfs,
    endings,
    guided,
    judge,
    meaning,
    neural,
    plans,
    puzzle,
    steering,
)
from anagram_engine.arrays import Floats
from anagram_engine.errors import Refusal
from anagram_engine.finalists import Finalists
from anagram_engine.hub import revision
from anagram_engine.languages import Language, is_english
from anagram_engine.models import JUDGE, Models
from anagram_engine.plans import Plan
from anagram_engine.puzzle import Puzzle
from anagram_engine.query import Answer, Method, Query, Result
from anagram_engine.ranking import TASTES, Ranking
from anagram_engine.rescoring import rescore
from anagram_engine.tokens import CausalModel, Steps, Tree

VERSION = 5  # raise it with any change that alters answers: it is part of the cache key

EXHAUSTIVE = 20_000  # a beam width that the unsmoothed models' threshold keeps from filling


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
        has_model = models.serve(language.code)
        self.method: Method = query.method or ("neural" if has_model else "ngram")
        if query.rank == "apt" and not has_model:
            raise Refusal(
                f"'{language.code}' has no neural model, which apt needs. Leave rank out."
            )
        if self.method != "ngram" and not has_model:
            raise Refusal(f"'{language.code}' has no neural model. Use method ngram.")
        if query.rank == "apt" and self.method != "neural":
            raise Refusal("rank apt works only with method neural. Leave one of them out.")
        self._finalists: Finalists | None = None

    @property
    def key(self) -> str:
        """Equal for searches that must give the same answers. It holds the input in the clear."""
        read = self.steering
        names = self._models.needed(self._language.code, self.method, self.query.rank)
        normalised = {
            "text": read.phrase.words,
            "method": self.method,
            "language": self._language.version,
            "starts_with": read.opening,
            "include": sorted(read.included),
            "exclude": sorted(read.excluded),
            "blocked": self._blocked,
            "secrets": sorted({secret.words for secret in read.secrets}),
        }
        models = [(name, revision(name), self._models.roomy) for name in names]
        return json.dumps([VERSION, models, asdict(self.query) | normalised])

    @property
    def no_answer(self) -> str:
        return steering.no_answer(self.query, self.steering)

    @property
    def can_stop(self) -> bool:
        """False for the first pass or two, after which `best` has something that may be shown."""
        return self._finalists is not None

    def best(self, count: int | None = None) -> tuple[Answer, ...]:
        """The best answers so far. Any thread may ask."""
        if self._finalists is None:
            return ()
        as_published = self.method == "dfs" or self.query.ngram_model != "smoothed"
        return self._finalists.answers(count or self.query.count, varied=not as_published)

    def steps(self, at_most: str = "deep") -> Steps[Result]:
        effort = min(self.query.effort, at_most, key=plans.EFFORTS.index)
        problem = puzzle.build(self.query, self.steering, self._language)
        if self.method == "dfs":
            yield from self._depth_first(problem)
            return Result(self.best())
        letters = len(self.steering.phrase.letters)
        if self.query.ngram_model != "smoothed":
            width = plans.for_ngrams("normal").endings
            lattice = beam.Lattice(problem, endings.find(problem.board, width))
            self._finalists = beam.by_ngrams(lattice, EXHAUSTIVE, math.log(self.query.threshold))
            return Result(self.best())
        if self.method == "ngram":
            _, self._finalists = self._by_trigrams(problem, plans.for_ngrams(effort))
        else:
            plan = plans.for_models(effort, self.query.rank, letters, self._models.roomy)
            stages = self._judged if is_english(self._language.code) else self._unjudged
            yield from stages(problem, plan)
        return Result(self.best(), hurried=effort != self.query.effort)

    def _depth_first(self, problem: Puzzle) -> Steps[None]:
        self._finalists, code = Finalists(problem), self._language.code
        model = self._models.causal(self._models.names(code)[0])
        judged = self._models.causal(JUDGE) if is_english(code) else None
        yield from dfs.search(self._finalists, model, self.query, judged)

    def _judged(self, problem: Puzzle, plan: Plan) -> Steps[None]:
        """Beams propose and the judge ranks. Nothing is shown that it has not read."""
        taste, association = TASTES[self.query.rank], (yield from self._association(problem))
        is_apt, guidance = self.query.rank == "apt", taste.guidance * association
        if is_apt:
            problem = problem.with_common_words()
        lattice, plain = self._by_trigrams(problem.with_bonus(guidance), plan)
        if not plain:
            return
        # The student knows nothing of the input, and so would lead away from apt answers.
        tutored, found = lattice, plain
        if not is_apt:
            tutored, found = self._by_trigrams(problem.with_student().with_bonus(guidance), plan)
        with Tree(self._models.causal(JUDGE), judge.prompt(self.steering.phrase)) as tree:
            ranking = Ranking(problem, tree, taste, association)
            yield from ranking.hear(found, plan.heard)
            self._finalists = ranking.finalists
            if plan.steered:
                steered = yield from guided.search(tutored.knowing(found), tree, plan.steered)
                yield from ranking.hear(steered, plan.steered)
            fluent = yield from self._by_model(lattice.knowing(plain), plan)
            yield from ranking.hear(fluent, plan.fluent)
            yield from ranking.fill(plain, self.query.count)
            yield from ranking.polish(found, plan.polished)
        with Tree(self._stronger, self._heading) as tree:
            finalists = ranking.finalists
            self._finalists = yield from rescore(finalists, tree, plan.rescored, taste.fluency)

    @property
    def _heading(self) -> str:
        """What a language model reads before an answer."""
        return f"{self.steering.phrase.title}\n" if self.query.rank == "apt" else ""

    @property
    def _stronger(self) -> CausalModel:
        return self._models.causal(self._models.names(self._language.code)[1])

    def _unjudged(self, problem: Puzzle, plan: Plan) -> Steps[None]:
        """In a language that the judge does not know, likelihood ranks."""
        if self.query.rank == "apt":
            association = yield from self._association(problem)
            problem = problem.with_common_words().with_bonus(TASTES["apt"].guidance * association)
        # The trigram's answers stand until better ones come, and fill up a short list of those.
        lattice, spare = self._by_trigrams(problem, plan)
        self._finalists = spare
        if spare:
            found = yield from self._by_model(lattice.knowing(spare), plan)
            self._finalists = found.above(spare)

    def _association(self, problem: Puzzle) -> Steps[Floats]:
        if self.query.rank == "natural":
            return np.zeros(len(problem.words))
        with Tree(self._stronger) as tree:
            return (yield from meaning.association(problem, tree))

    def _by_trigrams(self, problem: Puzzle, plan: Plan) -> tuple[beam.Lattice, Finalists]:
        for caution in 1, 2.5:  # awkward letters can lead a long input's estimates into dead ends
            lattice = beam.Lattice(problem, endings.find(problem.board, plan.endings, caution))
            found = beam.by_ngrams(lattice, max(plan.ngram, self.query.count))
            if len(lattice.endings.completions.best) or len(found.best()) >= Query.count:
                break
        return lattice, found

    def _by_model(self, lattice: beam.Lattice, plan: Plan) -> Steps[Finalists]:
        name, stronger = self._models.names(self._language.code)
        # The weaker model gains little from knowing the subject.
        with Tree(self._models.causal(stronger if self._heading else name), self._heading) as tree:
            return (yield from neural.search(lattice, tree, plan.rows))
