"""Discord's tags in a user's text, replaced by what the user saw."""

import asyncio
import re
from typing import Any, cast

import discord

from anagram_engine.errors import Refusal

_MENTION = re.compile(r"<@!?(\d{1,20})>")
_NAMED = re.compile(r"<(@&|#)(\d{1,20})>")
_PICTURE = re.compile(r"<a?:\w+:\d+>|<t:-?\d+(:\w)?>|</[\w -]+:\d+>")  # emoji, times, commands
MAX_LOOKUPS = 5


async def readable(text: str, interaction: discord.Interaction) -> str:
    """A mention stands for a display name; custom emoji and the like are dropped."""
    resolved = cast(dict[str, Any], interaction.data or {}).get("resolved", {})
    names = {str(interaction.user.id): interaction.user.display_name}
    for id, user in resolved.get("users", {}).items():
        nick = resolved.get("members", {}).get(id, {}).get("nick")
        names[id] = nick or user.get("global_name") or user["username"]
    if unknown := list(set(_MENTION.findall(text)) - names.keys()):
        lookups = (_look_up(int(id), interaction) for id in unknown[:MAX_LOOKUPS])
        try:
            async with asyncio.timeout(1.5):  # the first response is still due
                names |= zip(unknown, await asyncio.gather(*lookups), strict=True)
        except TimeoutError, ValueError, discord.HTTPException:
            raise Refusal("I can't see that member's name. Type it out instead.") from None

    def named(tag: re.Match[str]) -> str:
        kind = "channel" if tag[1] == "#" else "role"
        if not (name := resolved.get(f"{kind}s", {}).get(tag[2], {}).get("name")):
            raise Refusal(f"I can't see that {kind}'s name. Type it out instead.")
        return str(name)

    return with_names(_NAMED.sub(named, _PICTURE.sub(" ", text)), names)


async def readable_options(
    options: dict[str, Any], interaction: discord.Interaction
) -> dict[str, Any]:
    """`readable` for each option that is text."""
    texts = {name: value for name, value in options.items() if isinstance(value, str)}
    read = await asyncio.gather(*(readable(text, interaction) for text in texts.values()))
    return options | dict(zip(texts, read, strict=True))


def is_one_member(text: str) -> bool:
    return bool(_MENTION.fullmatch(text.strip()))


def with_names(text: str, names: dict[str, str]) -> str:
    return _MENTION.sub(lambda tag: names.get(tag[1], tag[0]), text)


async def _look_up(id: int, interaction: discord.Interaction) -> str:
    if interaction.guild and interaction.is_guild_integration():
        return (await interaction.guild.fetch_member(id)).display_name
    return (await interaction.client.fetch_user(id)).display_name
