"""`/anagram settings` for a user's own default, and `/anagram server` for a server's."""

from anagram_bot.pages import Page
from anagram_bot.reply import Reply
from anagram_bot.wording import escaped
from anagram_engine.errors import Refusal
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.wordlists import phrases

MAX_BLOCKED = 100  # words and phrases


async def for_user(reply: Reply, language: str | None, reset: bool) -> None:
    await reply.begin()
    if language or reset:
        values = {"language": reply.language(language)} if language else {}
        await reply.services.preferences.set(f"user {reply.user}", values)
    await reply.show(Page(f"Your language here is **{reply.language(None)}**."))


async def for_server(
    reply: Reply, language: str | None, private: bool | None, block: str, unblock: str, reset: bool
) -> None:
    interaction = reply.interaction
    if not (interaction.guild_id and interaction.permissions.manage_guild):
        raise Refusal("That needs the Manage Server permission, in the server itself.")
    await reply.begin()
    values = {} if reset else reply.server_defaults
    if language:
        values["language"] = reply.language(language)
    if private is not None:
        values["private"] = private
    added, removed = set(phrases(block, "block")), set(phrases(unblock, "unblock"))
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
    await reply.show(Page("\n".join(lines)))
