"""`/anagram riddle`: setting one. `playing` has what happens to it then."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import discord
from discord import ButtonStyle

from anagram_bot.handlers import results
from anagram_bot.runtime import markup, searching
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import RESTARTING, Reply
from anagram_bot.runtime.screening import check_postable
from anagram_bot.runtime.secrecy import daily_id, secrets_behind, today
from anagram_bot.views.pages import Page, button, menu
from anagram_bot.views.riddle import open_riddle
from anagram_bot.views.wording import escaped
from anagram_db.entries import Entry
from anagram_engine import riddles
from anagram_engine.errors import Refusal
from anagram_engine.language.catalog import ENGLISH
from anagram_engine.options import About
from anagram_engine.query import USUAL_COUNT, Query
from anagram_engine.riddles import Category, Difficulty, Subject

POSTED = "Your riddle is posted. `/anagram forget` takes it back."
IS_UP = "The next riddle has been set already. `/anagram riddle` sets another."
TRIES = 12  # subjects for a day, some of which have no good anagram
REMEMBERED = 100  # of a place's last riddles, whose subjects do not come again
EVERYONE = 0  # the daily riddles' owner

feature = Feature()


@feature.command("riddle", "Set an anagram riddle for the channel, or have me set one")
async def riddle(
    reply: Reply,
    text: Annotated[str, About("Your riddle's answer. Only you see it.")] = "",
    category: Annotated[Category | None, About("What kind of thing the answer is.")] = None,
    difficulty: Annotated[Difficulty | None, About("For a riddle that I set.")] = None,
    daily: Annotated[bool, About("Play today's riddle, the same for everyone, alone.")] = False,
    language: Annotated[str | None, About("The language of your text.")] = None,
) -> None:
    if daily and (text or category or difficulty):
        raise Refusal("The daily riddle is the same for everyone. Leave the other options out.")
    if daily:
        await _daily(reply)
    elif text:
        await _draft(reply, text, category or "", reply.language(language))
    else:
        await _set_one(reply, category or "", difficulty or "")


async def _draft(reply: Reply, text: str, category: str, language: str) -> None:
    """A public reply would show the command's text, so a click on a private one posts it."""
    await reply.begin()
    text = await markup.readable(text, reply.interaction)
    await reply.prepared(language)
    options = {"language": language, "count": USUAL_COUNT}
    draft = Entry(reply.user, "drafts", "find", text, [], options, category=category, screened=True)
    secrets = await secrets_behind(reply, text, language)
    good, others = await _clues(reply, text, language, reply.blocked, secrets)
    if not (clues := (good + others)[:USUAL_COUNT]):
        raise Refusal("Those letters make no anagram to use as a clue. Try a longer answer.")
    if unsaved := await results.record(reply, replace(draft, answers=clues)):
        raise Refusal(unsaved)
    controls = [button("Post the riddle", "set", draft.id, 0, style=ButtonStyle.primary)]
    if len(clues) > 1:
        controls.append(menu("Post it with another clue", enumerate(clues), "set", draft.id))
    preview = f"The clue is **{escaped(clues[0])}**. The answer stays hidden until the riddle ends."
    await reply.show(Page(preview, controls))


@feature.control("set")
async def post_draft(reply: Reply, id: str, index: str) -> None:
    await reply.begin_in_place()
    if (draft := await reply.entry(id)).shelf != "drafts":
        raise Refusal("Start with `/anagram riddle`.")
    await post(reply, draft, await check_postable(reply, draft, int(index), draft.text))
    await reply.services.entries.discard(draft)
    await reply.show(Page(POSTED))


async def post(reply: Reply, source: Entry, clue: str) -> None:
    if reply.request.is_forgotten:
        raise Refusal("That was forgotten, as you asked.")
    entry = Entry(reply.user, "riddles", source.kind, source.text, [clue], source.options)
    entry = replace(entry, place=reply.place, category=source.category)
    await reply.services.entries.add(entry)
    try:
        await reply.post(open_riddle(entry, reply.alphabet(entry.options["language"])))
    except Refusal, discord.HTTPException:
        await reply.services.entries.discard(entry)
        raise


@feature.control("next")
async def next_riddle(reply: Reply, after: str, category: str = "", difficulty: str = "") -> None:
    """However many players click, a riddle has one next."""
    id = reply.services.entries.id_for("next", after, reply.place)
    if await reply.services.entries.get(id, reply.user, shared=True):
        raise Refusal(IS_UP)
    await _set_one(reply, category, difficulty, id)


async def _set_one(reply: Reply, category: str, difficulty: str, id: str = "") -> None:
    """The place owns it, or whoever asked would find its answer in their export."""
    await reply.begin(private=False)
    entries, alphabet = reply.services.entries, reply.alphabet(ENGLISH)
    recent, _ = await entries.page(reply.place, "games", "", 0, REMEMBERED)
    used, blocked = {entry.text for entry in recent}, set(reply.blocked)
    fitting = [
        subject
        for subject in riddles.subjects()
        if category in ("", subject.category) and difficulty in ("", subject.difficulty)
    ]
    fresh_first = sorted(random.sample(fitting, len(fitting)), key=lambda s: s.text in used)
    allowed = [s for s in fresh_first if blocked.isdisjoint(alphabet.read(s.text).words)]
    entry = await _with_clue(reply, allowed, reply.blocked)
    options = entry.options | {"game": [category, difficulty]}
    entry = replace(entry, id=id or entry.id, user=reply.place, place=reply.place, options=options)
    if not await entries.add(entry):
        raise Refusal(IS_UP)
    await reply.show(open_riddle(entry, alphabet))


async def _daily(reply: Reply) -> None:
    await reply.begin()
    entries, day = reply.services.entries, today()
    record = await reply.services.scores.overall(reply.user)
    if record.daily_solved == day:
        raise Refusal(f"You have solved today's riddle. The next comes <t:{(day + 1) * 86400}:R>.")
    if not await entries.get(daily_id(day), reply.user, shared=True):
        made = await _with_clue(reply, riddles.daily_subjects(day, TRIES), blocked=[])
        await entries.add(replace(made, id=daily_id(day)))  # unless someone was quicker
    entry = replace(await reply.entry(daily_id(day), shared=True), hints=record.hints_on(day))
    await reply.show(open_riddle(entry, reply.alphabet(ENGLISH)))


async def _with_clue(reply: Reply, subjects: Sequence[Subject], blocked: Sequence[str]) -> Entry:
    for text, category, difficulty in subjects:
        if text in reply.services.clueless:
            continue
        good, _ = await _clues(reply, text, ENGLISH, blocked)
        if good:
            entry = Entry(EVERYONE, "games", "find", text, good[:1], {"language": ENGLISH})
            return replace(entry, category=category, difficulty=difficulty)
        if not blocked:
            reply.services.clueless.add(text)
    raise Refusal("I found no good clue this time. Try again, or with another category.")


async def _clues(
    reply: Reply, text: str, language: str, blocked: Sequence[str], secrets: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """The anagrams that make good clues, and the others."""
    search = reply.services.engine.prepare(Query(text, 10, language=language), blocked, secrets)
    if (result := await searching.run(reply, str(reply.interaction.id), search)) is None:
        raise Refusal(RESTARTING if reply.services.stopping else "Cancelled.")
    read, clues = reply.alphabet(language).read, [answer.text for answer in result.answers]
    good = [clue for clue in clues if riddles.is_good_clue(read(clue), read(text))]
    return good, [clue for clue in clues if clue not in good]
