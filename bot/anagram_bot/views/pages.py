"""A message and its controls.

A control's `custom_id` is "action:argument:…", where an argument is an entry's id, a number or a
fixed word. A click is turned back into a call, so no control depends on this process's memory.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ButtonStyle, ui

from anagram_bot.views.wording import plain

Control = ui.Button[Any] | ui.Select[Any]


def custom_id(*parts: object) -> str:
    return ":".join(map(str, parts))


def button(label: str, *action: object, style: ButtonStyle = ButtonStyle.secondary) -> Control:
    return ui.Button(label=label, custom_id=custom_id(*action), style=style)


def menu(prompt: str, choices: Iterable[tuple[object, str]], *action: object) -> Control:
    """The chosen value becomes the action's last argument."""
    options = [discord.SelectOption(label=plain(text, 100), value=str(at)) for at, text in choices]
    return ui.Select(placeholder=prompt, options=options, custom_id=custom_id(*action))


def field(name: str, label: str, value: str = "", limit: int = 200) -> ui.Label[Any]:
    box: ui.TextInput[Any] = ui.TextInput(
        custom_id=name, default=value or None, max_length=limit, required=False
    )
    return ui.Label(text=label, component=box)


def form(title: str, fields: Sequence[ui.Label[Any]], *action: object) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=custom_id(*action))
    for item in fields:
        modal.add_item(item)
    modal.stop()  # so that discord.py does not keep it
    return modal


@dataclass(frozen=True, repr=False)
class Attachment:
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True, repr=False)
class Page:
    content: str
    controls: Sequence[Control] = ()
    attachment: Attachment | None = None

    def view(self) -> ui.View:
        view = ui.View(timeout=None)
        for control in self.controls:
            view.add_item(control)
        view.stop()  # so that discord.py does not keep it
        return view

    def files(self) -> list[discord.File]:
        if not (file := self.attachment):
            return []
        return [discord.File(io.BytesIO(file.data), file.name, description=file.alt)]
