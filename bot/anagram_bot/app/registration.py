"""From the handlers' declarations to discord.py's commands, and from a click to its handler."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, cast

from discord import Interaction, app_commands

from anagram_bot.app import serving
from anagram_bot.handlers import (
    browsing,
    building,
    checking,
    defaults,
    finding,
    guide,
    naming,
    playing,
    privacy,
    refining,
    results,
    riddles,
    right_clicks,
    sharing,
    solving,
)
from anagram_bot.runtime.feature import Command, Handler
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.services import Services
from anagram_engine.errors import Refusal
from anagram_engine.letters import MAX_CHARACTERS
from anagram_engine.options import Option

FEATURES = [
    finding.feature,
    right_clicks.feature,
    refining.feature,
    building.feature,
    solving.feature,
    riddles.feature,
    playing.feature,
    naming.feature,
    checking.feature,
    results.feature,
    browsing.feature,
    sharing.feature,
    privacy.feature,
    defaults.feature,
    guide.feature,
]
CONTROLS = {action: handler for each in FEATURES for action, handler in each.controls.items()}


def register(tree: app_commands.CommandTree, services: Services) -> None:
    group = app_commands.Group(name="anagram", description="Anagrams and secret usernames")
    tree.add_command(group)
    for feature in FEATURES:
        for command in feature.commands:
            group.command(name=command.name, description=command.description)(
                _slash_callback(command, services)
            )
        for name, handler in feature.right_clicks.items():
            _, target = inspect.signature(handler).parameters.values()
            tree.context_menu(name=name)(_callback(handler, [target], services))

    @tree.error
    async def failed(interaction: Interaction, error: app_commands.AppCommandError) -> None:
        async def again(_: Reply) -> None:
            raise error

        await serving.serve(services, interaction, again)


def _callback(handler: Handler, parameters: list[inspect.Parameter], services: Services) -> Any:
    """discord.py learns a command's options from its callback's signature."""

    async def callback(interaction: Interaction, *target: Any, **options: Any) -> None:
        await serving.serve(services, interaction, lambda reply: handler(reply, *target, **options))

    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)
    cast(Any, callback).__signature__ = inspect.Signature([first, *parameters])
    return callback


def _slash_callback(command: Command, services: Services) -> Any:
    options = command.options
    callback = _callback(command.handler, list(map(_parameter, options)), services)
    suggesters = command.suggesters.items()
    decorators: list[Callable[[Any], Any]] = [
        app_commands.describe(**{option.name: option.about.description for option in options}),
        app_commands.rename(**{o.name: o.label for o in options if o.label != o.name}),
        app_commands.autocomplete(
            **{name: serving.completer(services, f) for name, f in suggesters}
        ),
    ]
    for decorate in decorators:
        callback = decorate(callback)
    return callback


def _parameter(option: Option) -> inspect.Parameter:
    one_of, within, about = cast(Any, Literal), cast(Any, app_commands.Range), option.about
    if option.choices:
        kind = one_of[option.choices]
    elif option.kind is str:
        kind = within[str, 1, MAX_CHARACTERS]
    elif about.least is not None:
        kind = within[option.kind, about.least, about.most]
    else:
        kind = option.kind
    by_name = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(option.name, by_name, default=option.default, annotation=kind)


async def dispatch(reply: Reply) -> None:
    """Handle a button, a menu or a form."""
    data = cast(dict[str, Any], reply.interaction.data)
    action, *arguments = data["custom_id"].split(":")
    if action not in CONTROLS:
        raise Refusal("That button no longer works. Run the command again.")
    boxes = [label["component"] for label in data.get("components", [])]
    fields = {box["custom_id"]: (box.get("value") or "").strip() for box in boxes}
    await CONTROLS[action](reply, *arguments, *data.get("values", []), **fields)
