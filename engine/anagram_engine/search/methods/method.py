"""What every method of searching has, and which one a query gets."""

from abc import ABC, abstractmethod
from importlib import import_module

from anagram_engine.errors import Refusal
from anagram_engine.language.languages import Language
from anagram_engine.lm.tokens import Steps
from anagram_engine.models import Models
from anagram_engine.query import MethodName, Query
from anagram_engine.search.finalists import Finalists
from anagram_engine.search.puzzle import Puzzle


class Method(ABC):
    """One query's search. A method's file offers it as `build(query, language, models)`."""

    needs_model = True
    can_be_apt = False
    # A published method runs as its paper has it: effort makes no difference, and answers keep
    # the order of their scores, however alike they are.
    is_as_published = False
    prunes_by_count = False  # so that asking for more answers changes the first ones
    no_answer = "No anagram found for those letters. Try adding a word, ideally one with vowels."

    def __init__(self, query: Query, language: Language, models: Models) -> None:
        self.query, self.language, self.models = query, language, models
        self.finalists: Finalists | None = None  # what may be shown so far

    @property
    def model_names(self) -> list[str]:
        """The neural models that `steps` may use."""
        return []

    @property
    def idle_models(self) -> set[str]:
        """Those of them that this query's text and effort have no use for."""
        return set()

    @abstractmethod
    def steps(self, puzzle: Puzzle, effort: str) -> Steps[None]:
        """Search, keeping `finalists` up to date."""


def name_for(query: Query, language: Language, models: Models) -> MethodName:
    return query.method or ("neural" if models.serve(language.code) else "ngram")


def choose(query: Query, language: Language, models: Models) -> Method:
    """The query's method, or a `Refusal` if that cannot serve it."""
    file = import_module(f"{__package__}.{name_for(query, language, models)}")
    method: Method = file.build(query, language, models)
    if not models.serve(language.code):
        lack = f"'{language.code}' has no neural model"
        if query.rank == "apt":
            raise Refusal(f"{lack}, which apt needs. Leave rank out.")
        if method.needs_model:
            raise Refusal(f"{lack}. Use method ngram.")
    if query.rank == "apt" and not method.can_be_apt:
        raise Refusal("rank apt works only with method neural. Leave one of them out.")
    return method
