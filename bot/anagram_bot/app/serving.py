"""Running a handler: the limits before it, and the one place where errors become replies."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord
from aiohttp import ClientError
from discord.app_commands import Choice

from anagram_bot.runtime.feature import CHOICES, Suggester
from anagram_bot.runtime.logs import describe
from anagram_bot.runtime.monitoring import INTERACTIONS
from anagram_bot.runtime.reply import NETWORK_FAULTS, RESTARTING, STORAGE_FAULTS, Reply
from anagram_bot.runtime.services import Services
from anagram_bot.views.wording import plain
from anagram_db.errors import Full, StaleKey
from anagram_engine.errors import Busy, DamagedLanguage, Refusal, Unavailable

log = logging.getLogger(__name__)

PATIENCE = 2.0  # seconds, for suggestions

# Discord's error codes.
GONE = {10008, 10015, 10062, 40060, 50027}  # nothing more can be sent
FILTERED = {200000, 200001, 240000}
FORBIDDEN = {50001, 50013}
NO_UPLOADS = 400001


async def serve(
    services: Services,
    interaction: discord.Interaction,
    handler: Callable[[Reply], Awaitable[None]],
) -> None:
    """Run a command's or a control's handler, and turn whatever it raises into a private reply."""
    reply = Reply(services, interaction)
    services.requests.add(reply.request)
    try:
        if services.stopping:
            raise Busy(RESTARTING)
        if not services.throttle.allows(reply.user):
            limit = services.throttle.per_minute
            raise Busy(f"You're keeping me busy: the limit is {limit} a minute. Wait a moment.")
        await handler(reply)
        INTERACTIONS.labels("answered").inc()
    except Exception as error:
        INTERACTIONS.labels(_outcome(error)).inc()
        if text := _explain(error, interaction.id):
            with suppress(*NETWORK_FAULTS):
                await reply.complain(text)
    finally:
        services.requests.remove(reply.request)


def completer(
    services: Services, suggest: Suggester
) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    """Suggestions cannot be deferred or refused, so a list that is slow or fails comes empty."""

    async def complete(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
        if not services.typing_throttle.allows(interaction.user.id):
            return []
        try:
            async with asyncio.timeout(PATIENCE):
                found = await suggest(Reply(services, interaction), typed)
        except Refusal, TimeoutError:
            return []
        except Exception:
            log.exception("Autocomplete %d failed", interaction.id)
            return []
        usable = [(label, value) for label, value in found if len(value) <= 100]
        return [Choice(name=plain(label, 100), value=value) for label, value in usable[:CHOICES]]

    return complete


def _outcome(error: Exception) -> str:
    if isinstance(error, Busy):
        return "busy"
    return "refused" if isinstance(error, Refusal | Full) else "failed"


def _explain(error: Exception, reference: int) -> str | None:
    if isinstance(error, Refusal):
        return str(error)  # it quotes nothing of the user's but letters, so needs no escaping
    if isinstance(error, Full):
        return f"That list is full: the limit is {error.limit:,}. Make room with `/anagram forget`."
    if not isinstance(error, (Unavailable, *NETWORK_FAULTS, *STORAGE_FAULTS)):
        log.error("Interaction %d failed", reference, exc_info=error)
        return f"Something went wrong on my side. Try again; if it recurs, report {reference}."
    log.warning("Interaction %d: %s", reference, describe(error))
    if isinstance(error, DamagedLanguage):
        return "My file for that language is damaged. Tell whoever runs me, or try another one."
    if isinstance(error, Unavailable):
        return (
            "I can't load my language model. Try again in a few minutes. Until then, "
            "`/anagram paper method: ngram` works."
        )
    if isinstance(error, StaleKey):
        return "My encryption key was changed, so whoever runs me must restart me. Nothing is lost."
    if not isinstance(error, discord.HTTPException | ClientError):
        return "I can't use my storage just now, so that did not go through. Try again later."
    code = error.code if isinstance(error, discord.HTTPException) else 0
    if code in FILTERED:
        return "This server's filter blocked my message. Try `private: True` or `/anagram history`."
    if code == NO_UPLOADS:
        return "Discord has limited file uploads in this server. Try it in a direct message."
    if code in FORBIDDEN:
        return "I'm not allowed to post that here. Try another channel or a direct message."
    return None if code in GONE else "Discord did not take my reply. See `/anagram history`."
