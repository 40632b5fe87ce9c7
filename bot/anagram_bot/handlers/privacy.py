"""`/anagram export` and `/anagram forget`."""

import asyncio
import io
import json
import logging
import zipfile
from datetime import UTC, datetime
from typing import Annotated, Any

from discord import ButtonStyle

from anagram_bot.handlers.browsing import CHOSEN, EVERYTHING, caption, entry_suggester
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.logs import describe
from anagram_bot.runtime.reply import STORAGE_FAULTS, Reply
from anagram_bot.views.pages import Attachment, Page, button
from anagram_bot.views.wording import DAMAGED_SCORE, escaped
from anagram_db.entries import Damaged, Entry
from anagram_engine.errors import Refusal
from anagram_engine.options import About

log = logging.getLogger(__name__)

feature = Feature()


@feature.command("export", "Get everything held about you, as a file")
async def export(reply: Reply) -> None:
    await reply.begin()
    stored = await reply.services.entries.everything(reply.user)
    entries = [entry for entry in stored if not isinstance(entry, Damaged)]
    about = {
        "user": str(reply.user),
        "settings": reply.services.preferences.get(f"user {reply.user}"),
        "solved_riddles": sorted(await reply.services.entries.solved(reply.user)),
        "scores": [
            vars(score) | {"user": str(score.user), "place": str(score.place)}
            for score in await reply.services.scores.of(reply.user)
        ],
    }
    first, *rest = await asyncio.to_thread(_files, about, entries, reply.interaction.filesize_limit)
    news = "Everything that I hold about you, secrets included."
    if damaged := len(stored) - len(entries):
        news += f" Left out, as they are damaged and cannot be read: {damaged} of your entries."
    if await reply.services.scores.has_damaged(reply.user):
        news += f" {DAMAGED_SCORE}"
    await reply.show(Page(news, attachment=first))
    for file in rest:
        await reply.send(Page("Continued.", attachment=file))


def _files(about: dict[str, Any], entries: list[Entry], limit: int) -> list[Attachment]:
    """JSON; zipped if that is too large for Discord; in several parts if it still is."""

    def row(entry: Entry) -> str:
        created = datetime.fromtimestamp(entry.created / 10**6, UTC).isoformat()
        fields = {name: value for name, value in vars(entry).items() if name != "user"}
        return json.dumps(fields | {"created": created}, ensure_ascii=False)

    # A row at a time, one to a line: a single call would hold the event loop's lock throughout.
    text = f'{json.dumps(about)[:-1]}, "entries": [\n' + ",\n".join(map(row, entries)) + "\n]}\n"
    data = text.encode(errors="backslashreplace")
    if len(data) <= limit:
        return [Attachment("anagram-export.json", data)]
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("anagram-export.json", data)
    if packed.tell() <= limit or len(entries) < 2:
        return [Attachment("anagram-export.zip", packed.getvalue())]
    half = len(entries) // 2
    return _files(about, entries[:half], limit) + _files(about, entries[half:], limit)


@feature.command(
    "forget",
    "Erase one entry, or everything held about you",
    entry=entry_suggester("history", "favorites", "riddles"),
)
async def forget_command(
    reply: Reply,
    entry: Annotated[
        str | None, About("The entry to erase. Leave it out to erase everything.")
    ] = None,
) -> None:
    if entry is None:
        return await forget(reply, EVERYTHING)
    if not (chosen := CHOSEN.fullmatch(entry.strip())):
        raise Refusal("Pick an entry from the suggestions, or leave it out to forget everything.")
    await forget(reply, chosen[1])


@feature.control("forget")
async def forget(reply: Reply, id: str) -> None:
    await reply.begin()
    if id == EVERYTHING:
        question = "Erase your **whole** history, favorites, riddles, scores and settings?"
    else:
        entry = await reply.entry(id, even_damaged=True)
        question = f"Erase **{escaped(caption(entry))}** from your {entry.shelf}?"
        if entry.shelf != "riddles":
            question += " Its copies in your other lists stay until you forget them too."
    erase = button("Erase", "erase", id, reply.user, style=ButtonStyle.danger)
    await reply.show(Page(f"{question} This cannot be undone.", [erase, button("Keep", "keep")]))


@feature.control("erase")
async def erase(reply: Reply, id: str, owner: str) -> None:
    if owner != str(reply.user):
        raise Refusal("That is someone else's. Use `/anagram forget` for your own.")
    await reply.begin_in_place()
    services, everything = reply.services, id == EVERYTHING
    if everything:
        for request in services.requests:
            if request.user == reply.user:
                request.is_forgotten = True
    else:
        await reply.entry(id, even_damaged=True)
    for entry_id, ticket in list(services.tickets.items()):
        if ticket.user == reply.user and (everything or entry_id == id):
            ticket.future.cancel()
    try:
        if everything:
            await services.preferences.set(f"user {reply.user}", {})
        is_traceless = await services.entries.forget(reply.user, None if everything else [id])
    except STORAGE_FAULTS as error:
        log.error("Could not erase: %s", describe(error))
        raise Refusal("My storage failed before all of that was erased. Try again later.") from None
    if not is_traceless:
        news = "Erased. My storage is busy, so the last traces leave its disk when that ends."
    else:
        news = "Erased. I hold nothing about you now." if everything else "Erased."
    await reply.show(Page(news))


@feature.control("keep")
async def keep(reply: Reply) -> None:
    await reply.begin_in_place()
    await reply.show(Page("Nothing was erased."))
