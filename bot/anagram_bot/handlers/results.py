"""Keeping a result in the history, and saving or animating one of its answers."""

import logging
from dataclasses import replace

from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.logs import describe
from anagram_bot.runtime.reply import STORAGE_FAULTS, Reply
from anagram_bot.runtime.screening import LEFT_OUT, screened
from anagram_bot.views.animation import animate
from anagram_bot.views.pages import Attachment, Page, button, menu
from anagram_bot.views.result import shown, visible
from anagram_bot.views.wording import escaped, plain
from anagram_db.entries import Entry
from anagram_db.errors import Full
from anagram_engine.errors import Refusal

log = logging.getLogger(__name__)

feature = Feature()


async def record(reply: Reply, entry: Entry, cache_key: str | None = None) -> str:
    """Add to the user's history. If that fails they still get an answer: return what to add."""
    if reply.request.is_forgotten:
        raise Refusal("That request was forgotten, as you asked.")
    try:
        await reply.services.entries.add(entry, cache_key)
    except Full as full:
        return f"Not saved: your history is at its limit of {full.limit:,}. See `/anagram forget`."
    except STORAGE_FAULTS as error:
        return not_saved(error)
    return ""


def not_saved(error: Exception) -> str:
    log.error("Could not save a result: %s", describe(error))
    return "Not saved to your history: my storage is full or out of reach."


def answer_at(entry: Entry, index: str) -> str:
    if not (index.isdecimal() and int(index) < len(entry.answers)):
        raise Refusal("That answer is no longer there. Run the command again.")
    return entry.answers[int(index)]


@feature.control("save")
async def save(reply: Reply, id: str, index: str) -> None:
    await reply.begin()
    source, entries = await reply.entry(id, shared=True), reply.services.entries
    if source.shelf not in ("history", "drafts") or reply.request.is_forgotten:
        raise Refusal("That cannot be saved. Run the command again.")
    answer = answer_at(source, index)
    favorite = Entry(reply.user, "favorites", source.kind, source.text, [answer], source.options)
    favorite_id = entries.id_for("favorite", reply.user, id, answer)
    favorite = replace(favorite, id=favorite_id, private=source.private, screened=source.screened)
    is_new = await entries.add(favorite)
    news = "is saved in" if is_new else "was already in"
    controls = [button("Open", "open", favorite_id, 0)]
    await reply.show(Page(f"**{escaped(answer)}** {news} your favorites.", controls))


@feature.control("animate")
async def animation(reply: Reply, id: str, index: str) -> None:
    """As public as the message that was clicked, which for a secret is never public."""
    message = reply.interaction.message
    await reply.begin(private=not message or message.flags.ephemeral)
    entry = await reply.entry(id, shared=True)
    if entry.shelf in ("riddles", "games") or (entry.private and not reply.private):
        raise Refusal("That would give its secret away. Open it from `/anagram favorites`.")
    entry = await screened(reply, entry)
    if not (answer := answer_at(entry, index)):
        raise Refusal(LEFT_OUT)
    alphabet = reply.alphabet(entry.options["language"])
    gif = await reply.services.in_lane("drawing", lambda: animate(entry.text, answer, alphabet))
    alt = f"The letters of “{plain(entry.text, 300)}” glide into place to spell “{answer}”."
    place = visible(entry).index((int(index), answer))
    others = shown(entry, place - place % entry.options["count"])
    controls = [menu("Animate another", others, "animate", id)] if len(others) > 1 else []
    await reply.show(Page(f"**{escaped(answer)}**", controls, Attachment("anagram.gif", gif, alt)))
