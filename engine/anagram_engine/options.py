"""An option is declared once, as an annotated field or parameter:

    count: Annotated[int, About("How many to show.", least=1, most=100)] = 5

The library checks values against that, and Discord and the terminal build their options from it.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from anagram_engine.errors import Refusal


@dataclass(frozen=True)
class About:
    description: str  # at most 100 characters, which is Discord's limit
    least: float | None = None
    most: float | None = None
    is_words: bool = False  # a list of words, which the terminal may give in several parts
    is_research: bool = False  # it chooses or tunes a published method


@dataclass(frozen=True)
class Option:
    name: str
    kind: type  # str, int, float or bool
    choices: tuple[str, ...]
    default: Any
    about: About

    @property
    def label(self) -> str:
        """The name as users type it."""
        return self.name.replace("_", "-")

    @property
    def is_required(self) -> bool:
        return self.default is inspect.Parameter.empty

    def check(self, value: Any) -> None:
        least, most = self.about.least, self.about.most
        if value is None and self.default is None:
            return
        if self.choices and value not in self.choices:
            raise Refusal(f"{self.label} must be one of: {', '.join(self.choices)}.")
        if least is not None and most is not None and not least <= value <= most:
            raise Refusal(f"{self.label} must be from {least} to {most}.")
        if least is not None and value < least:
            raise Refusal(f"{self.label} must be at least {least}.")


@cache
def declared(owner: Callable[..., Any]) -> tuple[Option, ...]:
    """The options among a dataclass's fields or a function's parameters."""
    parameters = inspect.signature(owner).parameters.values()
    return tuple(_option(p) for p in parameters if get_origin(p.annotation) is Annotated)


def _option(parameter: inspect.Parameter) -> Option:
    kind, about = get_args(parameter.annotation)
    if get_origin(kind) in (Union, UnionType):
        (kind,) = set(get_args(kind)) - {NoneType}
    if get_origin(kind) is Literal:
        return Option(parameter.name, str, get_args(kind), parameter.default, about)
    return Option(parameter.name, kind, (), parameter.default, about)


def check(query: object) -> None:
    """Raise `Refusal` for a field whose value its declaration does not allow."""
    owner: Any = type(query)
    for option in declared(owner):
        option.check(getattr(query, option.name))


def chosen(query: object) -> dict[str, Any]:
    """A query's options by name, without the text that it is about."""
    owner: Any = type(query)
    return {o.name: getattr(query, o.name) for o in declared(owner) if not o.is_required}
