"""Suggestions while a command is typed. They cannot be deferred, so a slow list comes empty."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import discord
from discord.app_commands import Choice

from anagram_bot import markup
from anagram_bot.reply import Reply
from anagram_bot.secrecy import secrets_behind
from anagram_bot.services import Services
from anagram_bot.shelves import caption
from anagram_bot.wording import plain
from anagram_db.entries import Shelf
from anagram_engine.errors import Refusal
from anagram_engine.query import Query

log = logging.getLogger(__name__)

CHOICES, PATIENCE = 25, 2.0  # Discord's limit; seconds
Suggester = Callable[[Reply, str], Awaitable[list[tuple[str, str]]]]  # labels and values
Callback = Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]


def callback(services: Services, suggest: Suggester) -> Callback:
    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        if not services.typing_throttle.allows(interaction.user.id):
            return []
        try:
            async with asyncio.timeout(PATIENCE):
                found = await suggest(Reply(services, interaction), typed)
        except (Refusal, TimeoutError):
            return []
        except Exception:
            log.exception("Autocomplete %d failed", interaction.id)
            return []
        usable = [(label, value) for label, value in found if len(value) <= 100]
        return [Choice(name=plain(label, 100), value=value) for label, value in usable[:CHOICES]]

    return complete


async def languages(reply: Reply, typed: str) -> list[tuple[str, str]]:
    codes = reply.services.engine.languages.codes()
    return [(code, code) for code in codes if code.startswith(typed.strip().lower())]


async def words(reply: Reply, typed: str) -> list[tuple[str, str]]:
    """Completes the last word of `include`, keeping those before it."""
    options = dict(iter(reply.interaction.namespace)) | {"include": typed}
    given = await markup.readable_options(options, reply.interaction)
    kept, _, prefix = given["include"].replace(",", " ").rpartition(" ")
    steering = {
        option.replace("-", "_"): given[option]
        for option in ("exclude", "starts-with", "max-words", "min-length", "names")
        if given.get(option) not in (None, "")
    }
    text, language = given.get("text") or "", reply.language(given.get("language"))
    query = Query(text, language=language, include=kept, **steering)
    secrets = await secrets_behind(reply, text, language)
    suggest = partial(reply.services.engine.suggest, query, prefix, CHOICES, reply.blocked, secrets)
    found = await reply.services.in_slow_lane(suggest)
    return [(text, text) for word in found if (text := plain(f"{kept} {word}", 200))]


def entries(*shelves: Shelf) -> Suggester:
    async def suggest(reply: Reply, typed: str) -> list[tuple[str, str]]:
        found = []
        for shelf in shelves:
            some, _ = await reply.services.entries.page(reply.user, shelf, typed, 0, CHOICES)
            found += some
        found.sort(key=lambda entry: -entry.created)
        return [
            (f"{entry.shelf}: " * (len(shelves) > 1) + caption(entry), f"entry:{entry.id}")
            for entry in found
        ]

    return suggest
