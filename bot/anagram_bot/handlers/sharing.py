"""Posting a favorite to the channel, plainly or as a riddle.

Each post answers a click, never the command that held the secret, whose arguments would show.
"""

from discord import ButtonStyle

from anagram_bot.handlers import riddles
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.screening import check_postable
from anagram_bot.views.pages import Page, button
from anagram_bot.views.wording import shared
from anagram_db.entries import Entry
from anagram_engine.errors import Refusal

feature = Feature()


async def _favorite(reply: Reply, id: str) -> Entry:
    await reply.begin_in_place()
    entry = await reply.entry(id)
    if entry.shelf != "favorites":
        raise Refusal("Save it as a favorite first, then post it from `/anagram favorites`.")
    return entry


@feature.control("post")
async def post(reply: Reply, id: str) -> None:
    entry = await _favorite(reply, id)
    source = "" if entry.private else entry.text
    answer = await check_postable(reply, entry, 0, source)
    await reply.post(Page(shared(reply.user, answer, source)))


@feature.control("riddle")
async def riddle(reply: Reply, id: str, confirmed: str = "") -> None:
    favorite = await _favorite(reply, id)
    clue = await check_postable(reply, favorite, 0, favorite.text)
    if favorite.private and not confirmed:
        warning = (
            "Solving this riddle, or giving up, **reveals your secret** to the channel. Post it?"
        )
        agree = button("Post the riddle", "riddle", id, "yes", style=ButtonStyle.danger)
        return await reply.show(Page(warning, [agree, button("Keep it secret", "open", id, 0)]))
    await riddles.post(reply, favorite, clue)
    if confirmed:
        await reply.show(Page(riddles.POSTED))
