"""One interaction, from its first response to its last."""

from typing import Any

import discord
from aiohttp import ClientError
from sqlalchemy.exc import SQLAlchemyError

from anagram_bot.runtime.services import Request, Services
from anagram_bot.views.pages import Page
from anagram_db.entries import Damaged, Entry
from anagram_db.errors import StorageError
from anagram_db.preferences import DAMAGED
from anagram_engine.errors import Refusal
from anagram_engine.language.catalog import KNOWN
from anagram_engine.language.languages import Language
from anagram_engine.letters import Alphabet

STORAGE_FAULTS = SQLAlchemyError, StorageError, OSError
NETWORK_FAULTS = discord.HTTPException, ClientError, OSError
RESTARTING = "I'm restarting. Try again in a minute."


class Reply:
    def __init__(self, services: Services, interaction: discord.Interaction) -> None:
        self.services, self.interaction = services, interaction
        self.user = interaction.user.id
        self.private = True
        self.request = Request(self.user)
        self._placeholder = False  # our own message stands unfinished

    @property
    def server_defaults(self) -> dict[str, Any]:
        server = self.interaction.guild_id
        return self.services.preferences.get(f"server {server}") if server else {}

    @property
    def place(self) -> int:
        """Where riddles are played and scored: the server, or the channel if there is none."""
        return self.interaction.guild_id or self.interaction.channel_id or self.user

    @property
    def blocked(self) -> list[str]:
        return list(self.server_defaults.get("blocked", []))

    def language(self, chosen: str | None) -> str:
        defaults = self.server_defaults | self.services.preferences.get(f"user {self.user}")
        code = chosen or defaults.get("language", self.services.settings.language)
        return self.services.engine.languages[code].code

    def alphabet(self, language: str | None) -> Alphabet:
        return self.services.engine.languages[self.language(language)].alphabet

    async def prepared(self, code: str) -> Language:
        """After `begin`. A ready language's first use takes some seconds, so it says so."""
        language = self.services.engine.languages[code]
        if not language.is_prepared:
            news = f"Preparing {KNOWN[language.code].name}. That takes a few seconds, once…"
            await self.show(Page(news), final=False)
            await self.services.in_lane("preparing", language.prepare)
        return language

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
