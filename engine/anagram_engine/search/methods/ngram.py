"""Robertz's method (2002): sentence probabilities from n-grams, with no neural model."""

import math
from dataclasses import replace

from anagram_engine.kernels import endings, ngrams
from anagram_engine.language.languages import Language
from anagram_engine.lm.tokens import Steps
from anagram_engine.models import Models
from anagram_engine.query import Query
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.methods.method import Method
from anagram_engine.search.puzzle import Puzzle
from anagram_engine.search.stages import phrasing, plans, trigram_beam
from anagram_engine.search.stages.lattice import Lattice

ORDERS = {"bigram": 2, "trigram": 3}  # of the unsmoothed models
EXHAUSTIVE = 20_000  # a beam width that their threshold keeps from filling


class Smoothed(Method):
    needs_model = False

    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        puzzle, plan = puzzle.with_usual_bonuses(), plans.for_ngrams(effort)
        _, found = yield from trigram_beam.explore(puzzle, plan, self.query.count)
        patterns = self.language.patterns
        self.finalists = phrasing.rank(found, patterns) if patterns else found


class Unsmoothed(Method):
    needs_model = False
    is_as_published = True
    no_answer = "No anagram found in the n-grams seen. Try a lower threshold or the smoothed model."

    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        pairs, triples = puzzle.lexicon.observed
        seen = ngrams.restricted(
            puzzle.lexicon.ngrams._replace(pair=pairs, triple=triples), puzzle.ids
        )
        model = ngrams.unsmoothed(seen, ORDERS[self.query.ngram_model])
        puzzle = replace(puzzle, packed=puzzle.packed._replace(ngrams=model, open_ended=True))
        self.finalists, floor = Finalists(puzzle), math.log(self.query.threshold)
        known = yield from endings.find(puzzle.packed, plans.for_ngrams("normal").endings)
        yield from trigram_beam.search(Lattice(puzzle, known), EXHAUSTIVE, self.finalists, floor)


def build(query: Query, language: Language, models: Models) -> Method:
    kind = Unsmoothed if query.ngram_model in ORDERS else Smoothed
    return kind(query, language, models)
