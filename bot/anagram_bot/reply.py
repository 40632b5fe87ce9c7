"""One interaction, from its first response to its last, errors included."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from aiohttp import ClientError
from sqlalchemy.exc import SQLAlchemyError

from anagram_bot.logs import describe
from anagram_bot.monitoring import INTERACTIONS
from anagram_bot.pages import Page
from anagram_bot.services import Services
from anagram_db.entries import Damaged, Entry
from anagram_db.errors import Full, StaleKey, StorageError
from anagram_db.preferences import DAMAGED
from anagram_engine.errors import Busy, DamagedLanguage, Refusal, Unavailable
from anagram_engine.letters import Alphabet

log = logging.getLogger(__name__)

# Discord's error codes.
GONE = {10008, 10015, 10062, 40060, 50027}  # nothing more can be sent
FILTERED = {200000, 200001, 240000}
FORBIDDEN = {50001, 50013}
NO_UPLOADS = 400001

STORAGE_FAULTS = SQLAlchemyError, StorageError, OSError
NETWORK_FAULTS = discord.HTTPException, ClientError, OSError
RESTARTING = "I'm restarting. Try again in a minute."


class Reply:
    def __init__(self, services: Services, interaction: discord.Interaction) -> None:
        self.services, self.interaction = services, interaction
        self.user = interaction.user.id
        self.private = True
        self.forgotten = False  # the user has since asked to have everything erased
        self._placeholder = False  # our own message stands unfinished

    @property
    def server_defaults(self) -> dict[str, Any]:
        server = self.interaction.guild_id
        return self.services.preferences.get(f"server {server}") if server else {}

    @property
    def blocked(self) -> list[str]:
        return list(self.server_defaults.get("blocked", []))

    def language(self, chosen: str | None) -> str:
        defaults = self.server_defaults | self.services.preferences.get(f"user {self.user}")
        code = chosen or defaults.get("language", self.services.settings.language)
        return self.services.engine.languages[code].code

    def alphabet(self, language: str | None) -> Alphabet:
        return self.services.engine.languages[self.language(language)].alphabet

    def wants_private(self, chosen: bool | None) -> bool:
        if chosen is not None:
            return chosen
        return bool(self.server_defaults.get("private")) or DAMAGED in self.server_defaults

    async def entry(self, id: str, shared: bool = False, even_damaged: bool = False) -> Entry:
        """The entry whose id came back from Discord, if this user may read it."""
        entry = await self.services.entries.get(id, self.user, shared)
        if entry is None:
            raise Refusal("That is someone else's, or was forgotten. See `/anagram history`.")
        if isinstance(entry, Damaged) and not even_damaged:
            raise Refusal("That entry is damaged and cannot be read. `/anagram forget` erases it.")
        return entry

    async def begin(self, private: bool = True) -> None:
        """Acknowledge with a new message that says "thinking"."""
        response = await self.interaction.response.defer(ephemeral=private, thinking=True)
        # Where a member may not use outside apps in public, Discord overrules us.
        self.private = private or bool(response and response.is_ephemeral())
        self._placeholder = True

    async def begin_in_place(self) -> None:
        """Acknowledge a click silently. `show` then rewrites the message that was clicked."""
        message = self.interaction.message
        self.private = bool(message and message.flags.ephemeral)
        await self.interaction.response.defer()

    async def show(self, page: Page, final: bool = True) -> None:
        await self.interaction.edit_original_response(
            content=page.content, view=page.view(), attachments=page.files()
        )
        self._placeholder &= not final

    async def send(self, page: Page, private: bool = True) -> None:
        """A message of its own."""
        response = self.interaction.response
        send = self.interaction.followup.send if response.is_done() else response.send_message
        extras: dict[str, Any] = {"files": page.files()} if page.attachment else {}
        await send(page.content, view=page.view(), ephemeral=private, **extras)

    async def post(self, page: Page) -> None:
        """A public message after the first response, or a refusal if Discord makes it private."""
        message = await self.interaction.followup.send(page.content, view=page.view(), wait=True)
        if message.flags.ephemeral:
            raise Refusal(
                "Only you can see that: this server does not let you use outside apps in public. "
                "Its managers can add me to the server."
            )

    async def complain(self, text: str) -> None:
        """Tell only the user, leaving no placeholder behind."""
        if self._placeholder and self.private:
            return await self.show(Page(text))
        if not self._placeholder:
            return await self.send(Page(text))
        # A follow-up straight after a public defer would fill it, publicly.
        await self.show(Page("No result this time."))
        await self.send(Page(text))
        await self.interaction.delete_original_response()


async def serve(
    services: Services,
    interaction: discord.Interaction,
    handler: Callable[[Reply], Awaitable[None]],
) -> None:
    """Run a command's or a control's handler, and turn whatever it raises into a private reply."""
    reply = Reply(services, interaction)
    services.replies.add(reply)
    try:
        if services.stopping:
            raise Busy(RESTARTING)
        if not services.throttle.allows(reply.user):
            limit = services.throttle.per_minute
            raise Busy(f"You're keeping me busy: the limit is {limit} a minute. Wait a moment.")
        await handler(reply)
        INTERACTIONS.labels("answered").inc()
    except Exception as error:
        outcome = "busy" if isinstance(error, Busy) else "refused"
        INTERACTIONS.labels(outcome if isinstance(error, Refusal | Full) else "failed").inc()
        if text := _explain(error, interaction.id):
            with suppress(*NETWORK_FAULTS):
                await reply.complain(text)
    finally:
        services.replies.remove(reply)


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
            "I can't load my language model. Try again in a few minutes. Until then, a search "
            "with `method: ngram` and no `rank` works."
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
