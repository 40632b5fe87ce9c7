"""`/anagram find` and `/anagram paper`: checked query → cache → executor → cache → reply."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from anagram_bot.handlers import offers, results
from anagram_bot.runtime import markup, members, searching
from anagram_bot.runtime.feature import CHOICES, Feature, Private, options_of
from anagram_bot.runtime.logs import describe
from anagram_bot.runtime.monitoring import CACHE
from anagram_bot.runtime.reply import NETWORK_FAULTS, RESTARTING, STORAGE_FAULTS, Reply
from anagram_bot.runtime.secrecy import secrets_behind
from anagram_bot.views import wording
from anagram_bot.views.pages import Page, button
from anagram_bot.views.result import MOST_SHOWN, result_page
from anagram_bot.views.wording import escaped, plain
from anagram_db.entries import Entry
from anagram_engine.engine import FEW
from anagram_engine.errors import Busy, Refusal
from anagram_engine.executor import Ticket
from anagram_engine.letters import MAX_LETTERS
from anagram_engine.options import chosen
from anagram_engine.query import Query, Result
from anagram_engine.search.search import Search

log = logging.getLogger(__name__)

KEPT = 30  # answers, for More to page through
FIRST_NEWS, NEXT_NEWS = 1.0, 3.0  # seconds between progress edits

ALL_OPTIONS = options_of(Query, count=MOST_SHOWN, max_words=MAX_LETTERS, min_length=MAX_LETTERS)
EVERYDAY_OPTIONS = [option for option in ALL_OPTIONS if not option.about.is_research]

feature = Feature()


async def _next_words(reply: Reply, typed: str) -> list[tuple[str, str]]:
    """Completes the last word of `include`, keeping those before it."""
    options = dict(iter(reply.interaction.namespace)) | {"include": typed}
    given = await markup.readable_options(options, reply.interaction)
    kept, _, prefix = given["include"].replace(",", " ").rpartition(" ")
    steering = {
        option.replace("-", "_"): given[option]
        for option in ("exclude", "starts-with", "max-words", "min-length", "names")
        if given.get(option) not in (None, "")
    }
    text, language = given.get("text") or "", reply.language(given.get("language"))
    if not reply.services.engine.languages[language].is_prepared:
        return []
    query = Query(text, language=language, include=kept, **steering)
    secrets = await secrets_behind(reply, text, language)
    suggest = partial(reply.services.engine.suggest, query, prefix, CHOICES, reply.blocked, secrets)
    found = await reply.services.in_lane("suggesting", suggest)
    return [(text, text) for word in found if (text := plain(f"{kept} {word}", 200))]


@feature.command(
    "paper", "Search by one of the published methods", ALL_OPTIONS, include=_next_words
)
@feature.command(
    "find", "Find anagrams that read like real sentences", EVERYDAY_OPTIONS, include=_next_words
)
async def find(reply: Reply, text: str, private: Private = None, **options: Any) -> None:
    options["language"] = reply.language(options.get("language"))
    typed = await markup.readable_options({"text": text, **options}, reply.interaction)
    if markup.is_one_member(text):
        return await of_name(reply, Query(**typed), private, [])
    await answer(reply, Query(**typed), private, [], [])


async def of_name(reply: Reply, query: Query, private: bool | None, others: list[str]) -> None:
    name = members.undecorated(query.text, reply.alphabet(query.language))
    remarks = [f"I left out the decoration of {escaped(query.text)}."] if name != query.text else []
    usable = [n for n in (name, *others) if offers.is_in_alphabet(reply, replace(query, text=n))]
    usable = [n for n in usable if reply.alphabet(query.language).read(n).letters]
    if usable and usable[0] != name and not offers.other_language(reply, replace(query, text=name)):
        name, *others = usable
        remarks = [
            f"I can make nothing of {escaped(query.text)}, so I took another of their names."
        ]
    await answer(reply, replace(query, text=name), private, remarks, others)


async def answer(
    reply: Reply, query: Query, private: bool | None, remarks: list[str], other_names: list[str]
) -> None:
    other_language = offers.other_language(reply, query)
    if other_language and not offers.is_in_alphabet(reply, query):
        return await offers.only_offer(reply, query, private, other_language)
    search = _prepare(reply, query)
    await _refuse_if_busy(reply, search)
    await reply.begin(reply.wants_private(private))
    await reply.prepared(query.language)
    if secrets := await secrets_behind(reply, query.text, query.language):
        search = _prepare(reply, query, secrets)
    if digits := search.steering.phrase.digits:
        remarks = [*remarks, wording.left_out(digits)]
    entry = Entry(reply.user, "history", "find", query.text, [], chosen(query), reply.private)
    entry = replace(
        entry,
        remarks=remarks,
        other_names=other_names,
        other_language=other_language,
        screened=True,
    )

    async def with_answers(answers: list[str]) -> Entry:
        near = partial(reply.services.engine.near, query, len(answers), reply.blocked, secrets)
        found = await reply.services.in_lane("judging", near) if len(answers) < FEW else []
        return replace(entry, answers=answers, near=[wording.near(n, query.text) for n in found])

    if (answers := await _cached(reply, search.key)) is not None:
        entry = await with_answers(answers)
        unsaved = await results.record(reply, entry, search.key)
    else:
        # The entry is stored first and filled in later, so forgetting it meanwhile holds.
        unsaved = await results.record(reply, entry)
        if (result := await _search(reply, entry, search)) is None:
            return await reply.show(Page(RESTARTING if reply.services.stopping else "Cancelled."))
        entry = await with_answers([answer.text for answer in result.answers])
        entry = replace(entry, remarks=remarks + _caveats(result))
        unsaved = unsaved or await _store(reply, entry, search, result)
        if not result.answers and not result.complete:
            raise Refusal("Time ran out before any anagram was found. Try `/anagram find`.")
    if not (entry.answers or entry.near or entry.other_names or entry.other_language):
        raise Refusal(search.no_answer)
    if not entry.answers and not entry.near:
        entry = replace(entry, remarks=[*entry.remarks, search.no_answer])
    await reply.show(result_page(entry, unsaved=unsaved))


@feature.control("language")
async def in_other_language(reply: Reply, id: str) -> None:
    entry = await reply.entry(id, shared=True)
    options = {name: entry.options[name] for name in ("count", "effort")}
    query = Query(entry.text, language=entry.other_language, **options)
    await answer(reply, query, entry.private or None, [], [])


def _prepare(reply: Reply, query: Query, secrets: Sequence[str] = ()) -> Search:
    """With the server's blocklist, and enough answers for More."""
    engine = reply.services.engine
    count = query.count if engine.method(query).prunes_by_count else KEPT
    return engine.prepare(replace(query, count=count), reply.blocked, secrets)


async def _refuse_if_busy(reply: Reply, search: Search) -> None:
    """Before the first response, so the channel sees nothing. A cached answer needs no room."""
    try:
        reply.services.executor.check_room(reply.user)
    except Busy:
        if await reply.services.cache.get(search.key) is None:
            raise


async def _cached(reply: Reply, key: str) -> list[str] | None:
    try:
        answers: list[str] | None = await reply.services.cache.get(key)
    except STORAGE_FAULTS as error:
        log.error("Could not read the cache: %s", describe(error))
        answers = None
    CACHE.labels("miss" if answers is None else "hit").inc()
    return answers


async def _store(reply: Reply, entry: Entry, search: Search, result: Result) -> str:
    try:
        if not await reply.services.entries.update(entry):
            return "Not saved: you asked me to forget it."
        if result.complete and not result.hurried:
            await reply.services.cache.put(search.key, entry.answers, entry.id)
    except STORAGE_FAULTS as error:
        return results.not_saved(error)
    return ""


def _caveats(result: Result) -> list[str]:
    if not result.complete:
        return ["Time ran out, so these are the best so far."]
    return ["The queue was long, so I searched less hard than usual."] if result.hurried else []


async def _search(reply: Reply, entry: Entry, search: Search) -> Result | None:
    """Show progress meanwhile. A search that comes to nothing leaves no entry."""

    async def show_progress(ticket: Ticket, done: asyncio.Future[Result]) -> None:
        await asyncio.wait([done], timeout=FIRST_NEWS)
        last, cancel = "", button("Cancel", "cancel", entry.id)
        with suppress(*NETWORK_FAULTS):  # stop editing, and keep the result for the history
            while not done.done():
                if (news := _progress(reply, entry, ticket)) != last:
                    await reply.show(Page(last := news, [cancel]), final=False)
                await asyncio.wait([done], timeout=NEXT_NEWS)

    result = None
    try:
        result = await searching.run(reply, entry.id, search, show_progress)
    finally:
        if result is None:
            with suppress(*STORAGE_FAULTS):
                await reply.services.entries.discard(entry)
    return result


def _progress(reply: Reply, entry: Entry, ticket: Ticket) -> str:
    if place := reply.services.executor.place(ticket):
        state = f"You are number {place} in the queue."
    elif best := ticket.best():
        state = f"Best so far: {escaped(best.text)}"
    else:
        state = "Searching…" if reply.services.warm else "Loading my language model…"
    return f"Anagrams of **{escaped(entry.text)}**\n{state}"


@feature.control("cancel")
async def cancel(reply: Reply, id: str) -> None:
    ticket = reply.services.tickets.get(id)
    if ticket is None or ticket.user != reply.user:
        raise Refusal("That search has ended, or is someone else's.")
    ticket.future.cancel()
    await reply.begin_in_place()
