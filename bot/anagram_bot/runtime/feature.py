"""How a handler declares its commands and controls. `app/registration.py` tells Discord of them."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from anagram_bot.runtime.reply import Reply
from anagram_engine.language import catalog
from anagram_engine.options import About, Option, declared

Handler = Callable[..., Awaitable[None]]  # it takes a `Reply` first
Suggester = Callable[[Reply, str], Awaitable[list[tuple[str, str]]]]  # labels and values

CHOICES = 25  # the most suggestions that Discord shows
Private = Annotated[bool | None, About("Show the reply only to you.")]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    options: list[Option]
    suggesters: dict[str, Suggester]  # by option
    handler: Handler


class Feature:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.right_clicks: dict[str, Handler] = {}
        self.controls: dict[str, Handler] = {}

    def command[H: Handler](
        self, name: str, description: str, more: Iterable[Option] = (), **suggesters: Suggester
    ) -> Callable[[H], H]:
        """`/anagram NAME`. Its options are the handler's annotated parameters, and these `more`."""

        def declare(handler: H) -> H:
            options = sorted([*declared(handler), *more], key=lambda option: not option.is_required)
            if any(option.name == "language" for option in options):
                suggesters["language"] = _languages
            self.commands.append(Command(name, description, options, suggesters, handler))
            return handler

        return declare

    def right_click[H: Handler](self, name: str) -> Callable[[H], H]:
        """The type of the handler's second parameter says what can be clicked."""
        return _entering(self.right_clicks, name)

    def control[H: Handler](self, action: str) -> Callable[[H], H]:
        """A button, menu or form, as `views/pages.py` describes.

        Messages outlive releases, so an action keeps its name and the order of its arguments.
        """
        return _entering(self.controls, action)


def _entering[H: Handler](table: dict[str, Handler], name: str) -> Callable[[H], H]:
    def declare(handler: H) -> H:
        table[name] = handler
        return handler

    return declare


def options_of(query: type, **most: int) -> list[Option]:
    """A query's options, some with tighter limits. The user's defaults give the language."""
    options = []
    for option in declared(query):
        if option.name in most:
            option = replace(option, about=replace(option.about, most=most[option.name]))
        options.append(replace(option, default=None) if option.name == "language" else option)
    return options


async def _languages(reply: Reply, typed: str) -> list[tuple[str, str]]:
    start, codes = catalog.plain(typed), reply.services.engine.languages.codes()
    matching = (c for c in codes if any(name.startswith(start) for name in catalog.spellings(c)))
    return [(_language_label(code), code) for code in matching]


def _language_label(code: str) -> str:
    return " · ".join(dict.fromkeys(catalog.KNOWN[code][:2])) if code in catalog.KNOWN else code
