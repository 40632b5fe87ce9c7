"""The default method: beams propose sentences, and the judge ranks them."""

import numpy as np

from anagram_engine.arrays import Floats
from anagram_engine.language.languages import Language, is_english
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.lm.tokens import CausalModel, Steps, Tree
from anagram_engine.models import JUDGE, Models
from anagram_engine.pauses import side_by_side
from anagram_engine.query import Query
from anagram_engine.search import judge
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.methods.method import Method
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages import association, guided_beam, neural_beam, plans, trigram_beam
from anagram_engine.search.stages.lattice import Lattice
from anagram_engine.search.stages.plans import Plan
from anagram_engine.search.stages.ranking import WEIGHTS, Ranking
from anagram_engine.search.stages.rescoring import rescore


class Neural(Method):
    """The stages that need no judge."""

    can_be_apt = True

    @property
    def is_apt(self) -> bool:
        return self.query.rank == "apt"

    @property
    def model_names(self) -> list[str]:
        model, rescorer = self.models.names(self.language.code)
        return [rescorer] if self.is_apt else [model, rescorer]

    @property
    def _rescorer(self) -> CausalModel:
        return self.models.causal(self.models.names(self.language.code)[1])

    def _plan(self, effort: str) -> Plan:
        letters = len(self.language.alphabet.read(self.query.text).letters) or MAX_LETTERS
        return plans.for_models(effort, self.query.rank, letters, self.models.has_large_gpu)

    def _heading(self, puzzle: Puzzle) -> str:
        """What a language model reads before an answer."""
        return f"{puzzle.steering.phrase.title}\n" if self.is_apt else ""

    def _association(self, puzzle: Puzzle, plan: Plan) -> Steps[Floats]:
        if self.query.rank == "natural" or not plan.associates:
            return np.zeros(len(puzzle.words))
        with Tree(self._rescorer) as tree:
            return (yield from association.of_words(puzzle, tree))

    def _fluent_sentences(self, lattice: Lattice, plan: Plan) -> Steps[Finalists]:
        # For apt answers that is the rescorer: the weaker model gains little from the subject.
        model = self.models.causal(self.model_names[0])
        with Tree(model, self._heading(lattice.puzzle)) as tree:
            return (yield from neural_beam.search(lattice, tree, plan.rows))


class Judged(Neural):
    """Nothing is shown that the judge has not read."""

    @property
    def model_names(self) -> list[str]:
        return [*super().model_names, JUDGE]

    @property
    def idle_models(self) -> set[str]:
        plan, (model, rescorer) = (
            self._plan(self.query.effort),
            self.models.names(self.language.code),
        )
        used = {model} if plan.judged_neural else set()
        if plan.associates or plan.rescored:
            used.add(rescorer)
        return {model, rescorer} - used

    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        puzzle, plan = puzzle.with_usual_bonuses(), self._plan(effort)
        weights, count = WEIGHTS[self.query.rank], self.query.count
        associated = yield from self._association(puzzle, plan)
        guidance = weights.guidance * associated
        if self.is_apt:
            puzzle = puzzle.with_common_words()
        # The student knows nothing of the input, and so would lead away from apt answers.
        ways = [puzzle] if self.is_apt else [puzzle.with_student()]
        if plan.judged_neural and not self.is_apt:  # the neural beam does without it
            ways.append(puzzle)
        explored = yield from side_by_side(
            *(trigram_beam.explore(way.with_bonus(guidance), plan, count) for way in ways)
        )
        (tutored, found), (lattice, plain) = explored[0], explored[-1]
        if not plain:
            return

        with Tree(self.models.causal(JUDGE), judge.prompt(puzzle.steering.phrase)) as tree:
            ranking = Ranking(puzzle, tree, weights, associated)
            yield from ranking.admit(found, plan.judged)
            self.finalists = ranking.finalists
            if plan.guided:
                guided = yield from guided_beam.search(tutored.knowing(found), tree, plan.guided)
                yield from ranking.admit(guided, plan.guided)
            if plan.judged_neural:
                fluent = yield from self._fluent_sentences(lattice.knowing(plain), plan)
                yield from ranking.admit(fluent, plan.judged_neural)
            yield from ranking.fill(plain, count)
            yield from ranking.polish(found, plan.polished)
        if plan.rescored:
            with Tree(self._rescorer, self._heading(puzzle)) as tree:
                leaders = ranking.finalists
                self.finalists = yield from rescore(leaders, tree, plan.rescored, weights.fluency)


class Unjudged(Neural):
    """In a language that the judge does not know, likelihood ranks."""

    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        puzzle, plan = puzzle.with_usual_bonuses(), self._plan(effort)
        if self.is_apt:
            associated = yield from self._association(puzzle, plan)
            puzzle = puzzle.with_common_words().with_bonus(WEIGHTS["apt"].guidance * associated)
        # The trigram's answers stand until better ones come, and fill up a short list of those.
        lattice, spare = yield from trigram_beam.explore(puzzle, plan, self.query.count)
        self.finalists = spare
        if spare:
            found = yield from self._fluent_sentences(lattice.knowing(spare), plan)
            self.finalists = found.above(spare)


def build(query: Query, language: Language, models: Models) -> Method:
    kind = Judged if is_english(language.code) else Unjudged
    return kind(query, language, models)
