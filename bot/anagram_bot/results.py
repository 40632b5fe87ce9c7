"""A result's message, for `find` and `name` alike, and what can be done with its answers."""

import logging
from dataclasses import replace

from anagram_bot.animation import animate
from anagram_bot.logs import describe
from anagram_bot.pages import Attachment, Page, button, menu
from anagram_bot.reply import STORAGE_FAULTS, Reply
from anagram_bot.screening import LEFT_OUT, screened
from anagram_bot.wording import NOT_A_SAFE, escaped, plain
from anagram_db.entries import Entry
from anagram_db.errors import Full
from anagram_engine.errors import Refusal

log = logging.getLogger(__name__)

MAX_NAMES = 100  # from one request, More included
PER_PAGE = 10  # at most


def visible(entry: Entry) -> list[tuple[int, str]]:
    """The answers that screening has not emptied, each with its index in the stored entry."""
    return [(index, answer) for index, answer in enumerate(entry.answers) if answer]


def shown(entry: Entry, start: int) -> list[tuple[int, str]]:
    return visible(entry)[start : start + entry.options["count"]]


def listing(entry: Entry, start: int) -> list[str]:
    """Numbered without gaps, which would show that something was left out."""
    numbered = enumerate(shown(entry, start), start + 1)
    return [f"{number}. {escaped(answer, 125)}" for number, (_, answer) in numbered]


def page(entry: Entry, start: int = 0, unsaved: str = "") -> Page:
    """`unsaved` says why the entry is not stored, which leaves controls nothing to refer to."""
    is_find = entry.kind == "find"
    title = f"Anagrams of **{escaped(entry.text)}**" if is_find else "Names that hide your secret"
    remarks = [*entry.remarks, "" if is_find else NOT_A_SAFE, unsaved]
    content = "\n".join([title, *listing(entry, start), *(f"-# {r}" for r in remarks if r)])
    if unsaved:
        return Page(content)
    count, total, controls = entry.options["count"], len(visible(entry)), []
    if start:
        controls.append(button("Back", "more", entry.id, max(start - count, 0)))
    if start + count < (total if is_find else MAX_NAMES):
        controls.append(button("More", "more", entry.id, min(start + count, total)))
    if is_find:
        controls.append(button("Refine", "refine", entry.id))
    if answers := shown(entry, start):
        controls.append(button("Animate", "animate", entry.id, answers[0][0]))
        controls.append(menu("Save a favorite", answers, "save", entry.id))
    return Page(content, controls)


async def record(reply: Reply, entry: Entry, cache_key: str | None = None) -> str:
    """Add to the user's history. If that fails they still get an answer: return what to add."""
    if reply.forgotten:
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


async def save(reply: Reply, id: str, index: str) -> None:
    await reply.begin()
    source, entries = await reply.entry(id, shared=True), reply.services.entries
    if source.shelf != "history" or reply.forgotten:
        raise Refusal("That cannot be saved. Run the command again.")
    answer = answer_at(source, index)
    favorite = Entry(reply.user, "favorites", source.kind, source.text, [answer], source.options)
    favorite_id = entries.favorite_id(reply.user, id, answer)
    favorite = replace(favorite, id=favorite_id, private=source.private, screened=source.screened)
    is_new = await entries.add(favorite)
    news = "is saved in" if is_new else "was already in"
    controls = [button("Open", "open", favorite_id, 0)]
    await reply.show(Page(f"**{escaped(answer)}** {news} your favorites.", controls))


async def animation(reply: Reply, id: str, index: str) -> None:
    """As public as the message that was clicked, which for a secret is never public."""
    message = reply.interaction.message
    await reply.begin(private=not message or message.flags.ephemeral)
    entry = await reply.entry(id, shared=True)
    if entry.shelf == "riddles" or (entry.private and not reply.private):
        raise Refusal("That would give its secret away. Open it from `/anagram favorites`.")
    entry = await screened(reply, entry)
    if not (answer := answer_at(entry, index)):
        raise Refusal(LEFT_OUT)
    alphabet = reply.alphabet(entry.options["language"])
    gif = await reply.services.in_slow_lane(lambda: animate(entry.text, answer, alphabet))
    alt = f"The letters of “{plain(entry.text, 300)}” glide into place to spell “{answer}”."
    place = visible(entry).index((int(index), answer))
    others = shown(entry, place - place % entry.options["count"])
    controls = [menu("Animate another", others, "animate", id)] * (len(others) > 1)
    await reply.show(Page(f"**{escaped(answer)}**", controls, Attachment("anagram.gif", gif, alt)))
