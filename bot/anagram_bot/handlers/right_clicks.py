"""Anagrams of a member's name or of a message, from the Apps menu."""

import discord

from anagram_bot.handlers.finding import answer, find, of_name
from anagram_bot.runtime import markup, members
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_engine.query import Query

feature = Feature()


@feature.right_click("Anagram this name")
async def of_member(reply: Reply, member: discord.Member | discord.User) -> None:
    query = Query(member.display_name, language=reply.language(None))
    await of_name(reply, query, None, members.other_names(member, reply.alphabet(None)))


@feature.control("rename")
async def of_other_name(reply: Reply, id: str, index: str) -> None:
    entry = await reply.entry(id, shared=True)
    others = list(entry.other_names)
    query = Query(others.pop(int(index)), **entry.options)
    await answer(reply, query, entry.private or None, [], others)


@feature.right_click("Anagram this message")
async def of_message(reply: Reply, message: discord.Message) -> None:
    names = {str(user.id): user.display_name for user in message.mentions}
    # A private message of ours may hold a secret, so its anagrams stay private too.
    private = True if message.flags.ephemeral else None
    await find(reply, markup.with_names(message.content, names), private)
