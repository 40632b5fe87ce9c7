"""Browsing history and favorites. Every page here is private."""

import re
from dataclasses import replace
from typing import Annotated

from discord import ButtonStyle

from anagram_bot.handlers import naming
from anagram_bot.runtime.feature import CHOICES, Feature, Suggester
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.screening import screened
from anagram_bot.views.pages import Control, Page, button, field, form, menu
from anagram_bot.views.result import listing, result_page, visible
from anagram_bot.views.wording import escaped, plain
from anagram_db.entries import Damaged, Entry, Shelf
from anagram_engine.errors import Refusal
from anagram_engine.options import About

PER_PAGE = 5
COVERED = "🔒 secret"
DAMAGED = "⚠️ A damaged entry, which cannot be read"
EVERYTHING = "all"  # in place of a stored search's id
CHOSEN = re.compile("entry:([0-9a-f]{24})")  # the value of an autocomplete choice
EMPTY = {
    "history": "Your history is empty. Try `/anagram find` or `/anagram name`.",
    "favorites": "You have no favorites yet. Pick one from the menu under any result.",
}
Search = Annotated[str, About("Text to look for, or an entry to open.")]

feature = Feature()


def caption(entry: Entry) -> str:
    """A line for menus and autocomplete, which never show a secret."""
    if isinstance(entry, Damaged):
        return DAMAGED
    first = entry.answers[0] if entry.answers else "no result"
    return plain(f"{first} ({COVERED if entry.kind == 'name' else entry.text})", 100)


def _heading(entry: Entry, reveal: bool, limit: int) -> str:
    covered = entry.kind == "name" and not reveal
    source = COVERED if covered else f"**{escaped(entry.text, limit)}**"
    if isinstance(entry, Damaged):
        source = DAMAGED
    return f"{source} · <t:{entry.created // 10**6}:R>"


def _note(entry: Entry, reveal: bool, limit: int) -> list[str]:
    """A note on a name may well spell out its secret, so it is covered with it."""
    if not entry.note:
        return []
    return [f"-# {escaped(entry.note, limit) if reveal or entry.kind == 'find' else '🔒 note'}"]


def entry_suggester(*shelves: Shelf) -> Suggester:
    async def suggest(reply: Reply, typed: str) -> list[tuple[str, str]]:
        found = []
        for shelf in shelves:
            some, _ = await reply.services.entries.page(reply.user, shelf, typed, 0, CHOICES)
            found += some
        found.sort(key=lambda entry: -entry.created)
        return [(label(entry), f"entry:{entry.id}") for entry in found]

    def label(entry: Entry) -> str:
        return f"{entry.shelf}: {caption(entry)}" if len(shelves) > 1 else caption(entry)

    return suggest


@feature.command("history", "Browse what you have asked for", search=entry_suggester("history"))
async def history(reply: Reply, search: Search = "") -> None:
    await _browse(reply, "history", search)


@feature.command("favorites", "Browse what you have saved", search=entry_suggester("favorites"))
async def favorites(reply: Reply, search: Search = "") -> None:
    await _browse(reply, "favorites", search)


async def _browse(reply: Reply, shelf: Shelf, search: str) -> None:
    await reply.begin()
    if chosen := CHOSEN.fullmatch(search.strip()):
        return await reply.show(_detail(await _own(reply, chosen[1]), reveal=False))
    await reply.show(await _list(reply, shelf, search, None, 0, reveal=False))


@feature.control("turn")
async def turn(reply: Reply, shelf: Shelf, anchor: str, start: str, reveal: str, *_: str) -> None:
    """`anchor` is a stored search: its text may be secret, so buttons carry only its id."""
    await _begin(reply)
    search = "" if anchor == EVERYTHING else (await reply.entry(anchor)).text
    await reply.show(await _list(reply, shelf, search, anchor, int(start), reveal == "1"))


async def _begin(reply: Reply) -> None:
    """Rewrite the clicked message only if it is private and this user's own."""
    message = reply.interaction.message
    asker = message and message.interaction_metadata and message.interaction_metadata.user
    if asker and asker.id != reply.user:
        raise Refusal("That is someone else's. See your own with `/anagram history`.")
    await (reply.begin_in_place() if message and message.flags.ephemeral else reply.begin())


async def _list(
    reply: Reply, shelf: Shelf, search: str, anchor: str | None, start: int, reveal: bool
) -> Page:
    entries = reply.services.entries
    found, total = await entries.page(reply.user, shelf, search, start, PER_PAGE)
    if not total:
        return Page(f"Nothing in your {shelf} matches that." if search.strip() else EMPTY[shelf])
    if not found:  # entries were forgotten since the last page was drawn
        return await _list(reply, shelf, search, anchor, (total - 1) // PER_PAGE * PER_PAGE, reveal)
    if anchor is None and search.strip() and not reply.request.is_forgotten:
        await entries.add(stored := Entry(reply.user, "searches", "name", search))
        anchor = stored.id

    matching = " that match" if search.strip() else ""
    lines = [f"**Your {shelf}** · {start + 1}–{start + len(found)} of {total:,}{matching}"]
    for number, entry in enumerate(found, start + 1):
        answers = escaped(" · ".join(entry.answers[:3]), 130) or "no result"
        lines += [f"{number}. {_heading(entry, reveal, 100)}", answers, *_note(entry, reveal, 80)]

    def go(label: str, to: int, uncovered: bool) -> Control:
        return button(label, "turn", shelf, anchor or EVERYTHING, to, int(uncovered), label[0])

    controls = []
    if start > 0:
        controls.append(go("Newer", max(start - PER_PAGE, 0), False))
    if start + PER_PAGE < total:
        controls.append(go("Older", start + PER_PAGE, False))
    if any(entry.kind == "name" for entry in found):
        controls.append(go("Cover secrets" if reveal else "Reveal secrets", start, not reveal))
    choices = [(entry.id, caption(entry)) for entry in found]
    return Page("\n".join(lines), [*controls, menu("Open one", choices, "open")])


@feature.control("open")
async def open_entry(reply: Reply, id: str, reveal: str = "0") -> None:
    await _begin(reply)
    await reply.show(_detail(await _own(reply, id), reveal == "1"))


async def _own(reply: Reply, id: str) -> Entry:
    entry = await reply.entry(id)
    if entry.shelf not in EMPTY:
        raise Refusal("That is not in your history or favorites.")
    return entry


def _detail(entry: Entry, reveal: bool) -> Page:
    lines = [_heading(entry, reveal, 300), *listing(entry, 0), *_note(entry, reveal, 400)]
    controls = [button("Back", "turn", entry.shelf, EVERYTHING, 0, 0)]
    if entry.kind == "name":
        label = "Cover secret" if reveal else "Reveal secret"
        controls.append(button(label, "open", entry.id, int(not reveal)))
    if entry.shelf == "history" and entry.answers:
        controls.append(button("All answers", "more", entry.id, 0))
    if entry.shelf == "favorites":
        controls += [
            button("Note", "note", entry.id),
            button("Animate", "animate", entry.id, 0),
            button("Post", "post", entry.id),
            button("Post as a riddle", "riddle", entry.id),
        ]
    erase = "Forget" if entry.shelf == "history" else "Remove"
    controls.append(button(erase, "forget", entry.id, style=ButtonStyle.danger))
    return Page("\n".join(lines), controls)


@feature.control("more")
async def more(reply: Reply, id: str, start: str) -> None:
    """The owner turns the result's own page. Another reader of a public one gets a private copy."""
    await reply.begin_in_place()
    entry = await reply.entry(id, shared=True)
    if entry.shelf != "history" or not entry.answers:
        raise Refusal("There are no more answers. Run the command again.")
    shown = await screened(reply, entry)
    if entry.kind == "name" and int(start) >= len(visible(shown)):
        entry = await naming.extended(reply, entry)
        await reply.services.entries.update(entry)
        shown = await screened(reply, entry)
    at = max(min(int(start), len(visible(shown)) - 1), 0)
    in_place = reply.private or (entry.user == reply.user and not entry.private)
    await (reply.show if in_place else reply.send)(result_page(shown, at))


@feature.control("note")
async def note(reply: Reply, id: str) -> None:
    fields = [field("text", "Only you see this", (await _own(reply, id)).note)]
    await reply.interaction.response.send_modal(form("Note", fields, "noted", id))


@feature.control("noted")
async def noted(reply: Reply, id: str, text: str) -> None:
    await _begin(reply)
    entry = replace(await _own(reply, id), note=text)
    await reply.services.entries.update(entry)
    await reply.show(_detail(entry, reveal=False))
