"""One checked query, and the stages that each method takes it through."""

import json
import math
from dataclasses import asdict
from typing import NamedTuple

from anagram_engine import beam, dfs, endings, meaning, neural, puzzle, rescoring, steering
from anagram_engine.errors import Refusal
from anagram_engine.hub import revision
from anagram_engine.languages import Language
from anagram_engine.models import Models
from anagram_engine.query import Answer, Method, Query, Result
from anagram_engine.sentences import Finalists
from anagram_engine.tokens import Steps, Tree

VERSION = 3  # raise it with any change that alters answers: it is part of the cache key


class Plan(NamedTuple):
    endings: int  # kept for each number of letters
    ngram: int  # the trigram beam's width
    rows: int  # tokens in each pass of the neural beam
    rescored: int  # tokens for the second model

    def scaled(self, **by: float) -> "Plan":
        return self._replace(**{name: int(getattr(self, name) * by[name]) for name in by})


# In rising order. Nobody can ask for the first; a long queue falls back on it.
PLANS = {
    "rushed": Plan(400, 100, 16, 0),
    "quick": Plan(600, 200, 29, 55),
    "normal": Plan(1200, 600, 88, 190),
    "deep": Plan(4000, 2500, 350, 800),
}
# The stronger model runs the beam itself, since the weaker gains little from knowing the subject.
APT_PLANS = {
    "rushed": Plan(400, 200, 16, 0),
    "quick": Plan(1000, 800, 60, 0),
    "normal": Plan(3000, 3000, 180, 0),
    "deep": Plan(5000, 5000, 500, 0),
}
EXHAUSTIVE = 20_000  # a beam width that the unsmoothed models' threshold keeps from filling
LONG, APT_LONG = 36, 20  # letters; longer inputs take more passes, so they get narrower ones
# Beyond about this many letters there is no table of completions, so a sentence can end only as
# one of the endings does. More of those then gain more than wider passes.
UNTABLED = 25
UNTABLED_SHIFT = {"endings": 2.5, "rows": 0.42, "rescored": 0.64}
GPU_WIDENING = 3.0  # of the neural stages; not for apt, whose large model fills the memory


class Search:
    """Making one is quick and raises `Refusal` for a bad query; `steps` does the work."""

    def __init__(self, query: Query, language: Language, models: Models) -> None:
        self.query, self._language, self._models = query, language, models
        self.steering = steering.read(query, language)
        has_model = models.serve(language.code)
        self.method: Method = query.method or ("neural" if has_model else "ngram")
        if self.method != "ngram" and not has_model:
            raise Refusal(f"'{language.code}' has no neural model. Use method ngram.")
        if query.rank == "apt" and self.method != "neural":
            raise Refusal("rank apt works only with method neural.")
        self._finalists: Finalists | None = None

    @property
    def key(self) -> str:
        """Equal for searches that must give the same answers. It holds the input in the clear."""
        read, names = self.steering, self._model_names()
        normalised = {
            "text": read.phrase.words,
            "method": self.method,
            "language": self._language.version,
            "starts_with": read.opening,
            "include": sorted(read.included),
            "exclude": sorted(read.excluded),
        }
        models = [(name, revision(name), self._models.roomy) for name in names]
        return json.dumps([VERSION, models, asdict(self.query) | normalised])

    def _model_names(self) -> list[str]:
        return self._models.needed(self._language.code, self.method, self.query.rank)

    @property
    def no_answer(self) -> str:
        return steering.no_answer(self.query, self.steering)

    def best(self, count: int | None = None) -> tuple[Answer, ...]:
        """The best answers so far. Any thread may ask."""
        if self._finalists is None:
            return ()
        as_published = self.method == "dfs" or self.query.ngram_model != "smoothed"
        return self._finalists.answers(count or self.query.count, varied=not as_published)

    def steps(self, at_most: str = "deep") -> Steps[Result]:
        effort = min(self.query.effort, at_most, key=list(PLANS).index)
        problem = puzzle.build(self.query, self.steering, self._language)
        if self.method == "dfs":
            self._finalists = Finalists(problem)
            (model,) = map(self._models.causal, self._model_names())
            yield from dfs.search(self._finalists, model, self.query)
            return Result(self.best())
        if self.query.ngram_model != "smoothed":
            lattice = beam.Lattice(problem, endings.find(problem.board, PLANS["normal"].endings))
            self._finalists = beam.by_ngrams(lattice, EXHAUSTIVE, math.log(self.query.threshold))
            return Result(self.best())
        yield from self._by_beam(problem, self._plan(effort))
        return Result(self.best(), hurried=effort != self.query.effort)

    def _plan(self, effort: str) -> Plan:
        plan, letters = PLANS[effort], len(self.steering.phrase.letters)
        if self.method == "ngram":  # asking about the device would import torch
            return plan
        if letters > UNTABLED:
            plan = plan.scaled(**UNTABLED_SHIFT)
        if self.query.rank == "apt":
            scale = min(APT_LONG / letters, 1) ** 1.5
            apt = APT_PLANS[effort].scaled(endings=scale, ngram=scale, rows=scale)
            return Plan(max(apt.endings, plan.endings), max(apt.ngram, plan.ngram), apt.rows, 0)
        scale = min(LONG / letters, 1) * (GPU_WIDENING if self._models.roomy else 1)
        return plan.scaled(rows=scale, rescored=scale)

    def _by_beam(self, problem: puzzle.Puzzle, plan: Plan) -> Steps[None]:
        subject = " ".join(self.steering.phrase.words).title() if self.query.rank == "apt" else ""
        if subject:
            (model,) = map(self._models.causal, self._model_names())
            with Tree(model) as tree:
                problem = yield from meaning.guide(problem, tree, subject)
        for caution in 1, 2.5:  # awkward letters can lead a long input's estimates into dead ends
            lattice = beam.Lattice(problem, endings.find(problem.board, plan.endings, caution))
            spare = beam.by_ngrams(lattice, max(plan.ngram, self.query.count))
            if len(lattice.endings.completions.best) or len(spare.best()) >= Query.count:
                break
        # The trigram's answers stand until better ones come, and fill up a short list of those.
        self._finalists = spare
        if self.method == "ngram" or not spare:
            return
        first, *second = map(self._models.causal, self._model_names())
        with Tree(first, heading=subject) as tree:
            found = yield from neural.search(lattice.knowing(spare), tree, plan.rows)
        self._finalists = found.above(spare)
        for model in second:
            with Tree(model) as tree:
                found = yield from rescoring.rescore(found, tree, plan.rescored)
            self._finalists = found.above(spare)
