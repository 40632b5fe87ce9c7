"""`/anagram settings` for a user's own default, and `/anagram server` for a server's."""

from typing import Annotated

from anagram_bot.runtime import markup
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.views.pages import Page
from anagram_bot.views.wording import escaped
from anagram_db.preferences import DAMAGED
from anagram_engine.errors import Refusal
from anagram_engine.language.wordlists import phrases
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.options import About

MAX_BLOCKED = 100  # words and phrases
LOST = "-# The settings stored before were damaged, and are lost."

feature = Feature()


@feature.command("settings", "See or set your default language")
async def for_user(
    reply: Reply,
    language: Annotated[str | None, About("Your default language.")] = None,
    reset: Annotated[bool, About("Follow the server's default again.")] = False,
) -> None:
    await reply.begin()
    preferences, scope = reply.services.preferences, f"user {reply.user}"
    was_damaged = DAMAGED in preferences.get(scope)
    if language or reset or was_damaged:
        await preferences.set(scope, {"language": reply.language(language)} if language else {})
    current = f"Your language here is **{reply.language(None)}**."
    await reply.show(Page(f"{current}\n{LOST}" if was_damaged else current))


@feature.command("server", "See or set this server's defaults (needs Manage Server)")
async def for_server(
    reply: Reply,
    language: Annotated[str | None, About("The server's default language.")] = None,
    private: Annotated[
        bool | None, About("Whether replies are private unless the user says otherwise.")
    ] = None,
    block: Annotated[
        str, About("Words or phrases that answers must never hold here, with commas between them.")
    ] = "",
    unblock: Annotated[str, About("Words or phrases to allow again.")] = "",
    reset: Annotated[bool, About("Erase all of this server's settings.")] = False,
) -> None:
    interaction = reply.interaction
    if not (interaction.guild_id and interaction.permissions.manage_guild):
        raise Refusal("That needs the Manage Server permission, in the server itself.")
    await reply.begin()
    values = {} if reset else reply.server_defaults
    was_damaged = values.pop(DAMAGED, False)
    if language:
        values["language"] = reply.language(language)
    if private is not None:
        values["private"] = private
    alphabet = reply.alphabet(values.get("language", reply.services.settings.language))
    typed = await markup.readable_options({"block": block, "unblock": unblock}, interaction)
    added, removed = (
        set(map(alphabet.lower, phrases(text, option))) for option, text in typed.items()
    )
    blocked = sorted((set(values.pop("blocked", [])) | added) - removed)
    if len(blocked) > MAX_BLOCKED or any(len(word) > MAX_LETTERS for word in blocked):
        raise Refusal(
            f"The limit is {MAX_BLOCKED} words or phrases, of {MAX_LETTERS} characters each."
        )
    if blocked:
        values["blocked"] = blocked
    await reply.services.preferences.set(f"server {interaction.guild_id}", values)
    lines = [
        "**This server's defaults**",
        f"Language: {values.get('language', reply.services.settings.language)}",
        f"Replies: {'private' if values.get('private') else 'public'}",
        f"Blocked: {escaped(', '.join(blocked), 1700) or 'none'}",
    ]
    if was_damaged:
        lines.append(LOST)
    await reply.show(Page("\n".join(lines)))
