"""The slash commands and right-click commands, as Discord is told of them."""

from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.app_commands import Range, describe, rename

from anagram_bot import (
    autocomplete,
    defaults,
    finding,
    guide,
    markup,
    naming,
    privacy,
    rating,
    shelves,
)
from anagram_bot.options import FIND, NAME, PRIVATE
from anagram_bot.reply import Reply, serve
from anagram_bot.results import PER_PAGE
from anagram_bot.services import Services
from anagram_engine.letters import MAX_CHARACTERS, MAX_LETTERS
from anagram_engine.query import Effort, Method, NGramModel, Query, Rank, Style

Text = Range[str, 1, MAX_CHARACTERS]
Count = Range[int, 1, PER_PAGE]
Letters = Range[int, 1, MAX_LETTERS]
SEARCH = "Text to look for, or an entry to open."


def register(tree: app_commands.CommandTree, services: Services) -> None:
    group = app_commands.Group(name="anagram", description="Anagrams and secret usernames")
    tree.add_command(group)

    async def run(
        interaction: Interaction, handler: Callable[..., Awaitable[None]], *given: Any, **named: Any
    ) -> None:
        await serve(services, interaction, lambda reply: handler(reply, *given, **named))

    def suggesting(**options: autocomplete.Suggester) -> Callable[[Any], Any]:
        callbacks = {name: autocomplete.callback(services, f) for name, f in options.items()}
        return app_commands.autocomplete(**callbacks)

    @group.command(description="Find anagrams that read like real sentences")
    @describe(**FIND, private=PRIVATE)
    @rename(**{name: name.replace("_", "-") for name in FIND if "_" in name})
    @suggesting(include=autocomplete.words, language=autocomplete.languages)
    async def find(
        interaction: Interaction,
        text: Text,
        private: bool | None = None,
        count: Count = Query.count,
        effort: Effort = Query.effort,
        rank: Rank = Query.rank,
        include: Text = "",
        exclude: Text = "",
        starts_with: Text = "",
        max_words: Letters | None = None,
        min_length: Letters = Query.min_length,
        names: bool = Query.names,
        language: str | None = None,
        method: Method | None = None,
        eta: Range[float, 0.0, 1.0] = Query.eta,
        steps: Range[int, 1] = Query.steps,
        bound: bool = Query.bound,
        ngram_model: NGramModel = Query.ngram_model,
        threshold: Range[float, 0.0, 1.0] = Query.threshold,
    ) -> None:
        options = {name: value for name, value in locals().items() if name in FIND}
        await run(interaction, finding.find, private=private, **options)

    @group.command(description="Make usernames that hide a secret phrase")
    @describe(**NAME)
    @suggesting(language=autocomplete.languages)
    async def name(
        interaction: Interaction,
        secret: Text,
        style: Style = "auto",
        prefix: Text = "",
        count: Count = Query.count,
        seed: int | None = None,
        language: str | None = None,
    ) -> None:
        options = {name: value for name, value in locals().items() if name in NAME}
        await run(interaction, naming.name, **options)

    @group.command(description="Check whether two phrases are anagrams")
    @describe(first="One phrase.", second="The other.", language="Its alphabet.", private=PRIVATE)
    @suggesting(language=autocomplete.languages)
    async def check(
        interaction: Interaction,
        first: Text,
        second: Text,
        language: str | None = None,
        private: bool | None = None,
    ) -> None:
        await run(interaction, rating.check, first, second, language, private)

    @group.command(description="Browse what you have asked for")
    @describe(search=SEARCH)
    @suggesting(search=autocomplete.entries("history"))
    async def history(interaction: Interaction, search: Text = "") -> None:
        await run(interaction, shelves.browse, "history", search)

    @group.command(description="Browse what you have saved")
    @describe(search=SEARCH)
    @suggesting(search=autocomplete.entries("favorites"))
    async def favorites(interaction: Interaction, search: Text = "") -> None:
        await run(interaction, shelves.browse, "favorites", search)

    @group.command(description="Get everything held about you, as a file")
    async def export(interaction: Interaction) -> None:
        await run(interaction, privacy.export)

    @group.command(description="Erase one entry, or everything held about you")
    @describe(entry="The entry to erase. Leave it out to erase everything.")
    @suggesting(entry=autocomplete.entries("history", "favorites", "riddles"))
    async def forget(interaction: Interaction, entry: Text | None = None) -> None:
        await run(interaction, privacy.forget_command, entry)

    @group.command(description="See or set your default language")
    @describe(language="Your default language.", reset="Follow the server's default again.")
    @suggesting(language=autocomplete.languages)
    async def settings(
        interaction: Interaction, language: str | None = None, reset: bool = False
    ) -> None:
        await run(interaction, defaults.for_user, language, reset)

    @group.command(description="See or set this server's defaults (needs Manage Server)")
    @describe(
        language="The server's default language.",
        private="Whether replies are private unless the user says otherwise.",
        block="Words or phrases that answers must never hold here, with commas between them.",
        unblock="Words or phrases to allow again.",
        reset="Erase all of this server's settings.",
    )
    @suggesting(language=autocomplete.languages)
    async def server(
        interaction: Interaction,
        language: str | None = None,
        private: bool | None = None,
        block: Text = "",
        unblock: Text = "",
        reset: bool = False,
    ) -> None:
        await run(interaction, defaults.for_server, language, private, block, unblock, reset)

    @group.command(description="How to use this bot, by example")
    async def help(interaction: Interaction) -> None:
        await run(interaction, guide.show)

    @tree.context_menu(name="Anagram this name")
    async def of_member(interaction: Interaction, member: discord.Member | discord.User) -> None:
        await run(interaction, finding.find, member.display_name)

    @tree.context_menu(name="Anagram this message")
    async def of_message(interaction: Interaction, message: discord.Message) -> None:
        names = {str(user.id): user.display_name for user in message.mentions}
        # A private message of ours may hold a secret, so its anagrams stay private too.
        private = message.flags.ephemeral or None
        await run(interaction, finding.find, markup.with_names(message.content, names), private)

    @tree.error
    async def failed(interaction: Interaction, error: app_commands.AppCommandError) -> None:
        async def again(_: Reply) -> None:
            raise error

        await run(interaction, again)
