"""`/anagram solve`. Solving is instant, so each page is solved afresh."""

from functools import partial
from typing import Any

from anagram_bot.handlers import results
from anagram_bot.runtime import markup
from anagram_bot.runtime.feature import Feature, Private, options_of
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.secrecy import secrets_behind
from anagram_bot.views import wording
from anagram_bot.views.pages import Page, button
from anagram_bot.views.wording import escaped
from anagram_db.entries import Entry
from anagram_engine import solver
from anagram_engine.errors import Refusal
from anagram_engine.options import chosen
from anagram_engine.query import Solutions, SolveQuery
from anagram_engine.solving import notation

MOST_SHOWN = 25  # of the longest answers, which still fit in a message

feature = Feature()


@feature.command(
    "solve",
    "List every answer to a crossword's or a tile game's letters",
    options_of(SolveQuery, count=MOST_SHOWN),
)
async def solve(reply: Reply, private: Private = None, **options: Any) -> None:
    options["language"] = reply.language(options["language"])
    query = SolveQuery(**await markup.readable_options(options, reply.interaction))
    notation.read(query, reply.services.engine.languages[query.language])  # to refuse it privately
    await reply.begin(reply.wants_private(private))
    await reply.prepared(query.language)
    if not (found := await _solutions(reply, query, 0)).total:
        raise Refusal(wording.UNSOLVABLE)
    entry = Entry(reply.user, "solves", "find", query.letters, [], chosen(query), reply.private)
    can_turn = found.total > query.count and not await results.record(reply, entry)
    page = _page(entry, found, 0)
    await reply.show(page if can_turn else Page(page.content))


@feature.control("solved")
async def turn(reply: Reply, id: str, start: str) -> None:
    """The owner turns the page itself. Another reader of a public one gets a private copy."""
    await reply.begin_in_place()
    entry = await reply.services.entries.get(id, reply.user, shared=True)
    if entry is None or entry.shelf != "solves":
        raise Refusal("That puzzle is no longer at hand. Run `/anagram solve` again.")
    found = await _solutions(reply, SolveQuery(entry.text, **entry.options), int(start))
    in_place = reply.private or entry.user == reply.user
    await (reply.show if in_place else reply.send)(_page(entry, found, int(start)))


async def _solutions(reply: Reply, query: SolveQuery, start: int) -> Solutions:
    language = reply.services.engine.languages[query.language]
    rack = notation.read(query, language)
    secrets = await secrets_behind(reply, rack.letters, query.language, rack.blanks)
    work = partial(solver.solve, query, language, start, reply.blocked, secrets)
    return await reply.services.in_lane("solving", work)


def _page(entry: Entry, found: Solutions, start: int) -> Page:
    count, end = entry.options["count"], start + len(found.answers)
    asked = " ".join([entry.text, entry.options["pattern"], entry.options["lengths"]])
    which = f", {start + 1}–{end}" if found.total > count else ""
    lines = [
        f"**{escaped(asked, 150)}**: {wording.counted(found.total)}{which}",
        " · ".join(map(wording.solution, found.answers)),
    ]
    if any(answer.blanks for answer in found.answers):
        lines.append("-# In brackets is what the blanks became.")
    controls = []
    if start:
        controls.append(button("Back", "solved", entry.id, max(start - count, 0)))
    if end < found.total:
        controls.append(button("More", "solved", entry.id, end))
    return Page("\n".join(lines), controls)
