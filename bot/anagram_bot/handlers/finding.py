"""`/anagram find` and `/anagram paper`: checked query → cache → executor → cache → reply."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import discord

from anagram_bot.handlers import results
from anagram_bot.runtime import markup
from anagram_bot.runtime.feature import CHOICES, Feature, Private, options_of
from anagram_bot.runtime.logs import describe
from anagram_bot.runtime.monitoring import CACHE, SEARCH, WAIT
from anagram_bot.runtime.reply import NETWORK_FAULTS, RESTARTING, STORAGE_FAULTS, Reply
from anagram_bot.runtime.secrecy import secrets_behind
from anagram_bot.views import wording
from anagram_bot.views.pages import Page, button, field, form
from anagram_bot.views.result import MOST_SHOWN, result_page
from anagram_bot.views.wording import escaped, plain
from anagram_db.entries import Entry
from anagram_engine.errors import Busy, Refusal
from anagram_engine.executor import Ticket
from anagram_engine.letters import MAX_LETTERS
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
    query = Query(text, language=language, include=kept, **steering)
    secrets = await secrets_behind(reply, text, language)
    suggest = partial(reply.services.engine.suggest, query, prefix, CHOICES, reply.blocked, secrets)
    found = await reply.services.in_slow_lane(suggest)
    return [(text, text) for word in found if (text := plain(f"{kept} {word}", 200))]


@feature.command(
    "paper", "Search by one of the published methods", ALL_OPTIONS, include=_next_words
)
@feature.command(
    "find", "Find anagrams that read like real sentences", EVERYDAY_OPTIONS, include=_next_words
)
async def find(reply: Reply, text: str, private: Private = None, **options: Any) -> None:
    services = reply.services
    options["language"] = reply.language(options.get("language"))
    query = Query(**await markup.readable_options({"text": text, **options}, reply.interaction))
    search = _prepare(reply, query)
    await _refuse_if_busy(reply, search)
    await reply.begin(reply.wants_private(private))
    if secrets := await secrets_behind(reply, query.text, query.language):
        search = _prepare(reply, query, secrets)

    chosen = {name: value for name, value in asdict(query).items() if name != "text"}
    digits = search.steering.phrase.digits
    remarks = [wording.left_out(digits)] if digits else []
    entry = Entry(reply.user, "history", "find", query.text, [], chosen, reply.private)
    entry = replace(entry, remarks=remarks, screened=True)
    answers = await _cached(reply, key := search.key)
    if answers is not None:
        entry = replace(entry, answers=answers)
        unsaved = await results.record(reply, entry, key)
    else:
        # The entry is stored first and filled in later, so forgetting it meanwhile holds.
        unsaved = await results.record(reply, entry)
        result = None
        try:
            result = await _search(reply, entry, search)
        finally:
            if result is None:
                with suppress(*STORAGE_FAULTS):
                    await services.entries.discard(entry)
        if result is None:
            return await reply.show(Page(RESTARTING if services.stopping else "Cancelled."))
        answers = [answer.text for answer in result.answers]
        entry = replace(entry, answers=answers, remarks=remarks + _caveats(result))
        unsaved = unsaved or await _store(reply, entry, search, result)
        if not answers and not result.complete:
            raise Refusal("Time ran out before any anagram was found. Try the default method.")
    if not answers:
        raise Refusal(search.no_answer)
    await reply.show(result_page(entry, unsaved=unsaved))


@feature.right_click("Anagram this name")
async def of_member(reply: Reply, member: discord.Member | discord.User) -> None:
    await find(reply, member.display_name)


@feature.right_click("Anagram this message")
async def of_message(reply: Reply, message: discord.Message) -> None:
    names = {str(user.id): user.display_name for user in message.mentions}
    # A private message of ours may hold a secret, so its anagrams stay private too.
    private = True if message.flags.ephemeral else None
    await find(reply, markup.with_names(message.content, names), private)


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
    """Wait for the executor, showing progress. None if the search is cancelled."""
    services = reply.services
    if services.stopping or reply.request.is_forgotten:
        return None
    ticket = services.tickets[entry.id] = services.executor.submit(reply.user, search)
    done, last = asyncio.wrap_future(ticket.future), ""
    try:
        await asyncio.wait([done], timeout=FIRST_NEWS)
        while not done.done():
            if (news := _progress(reply, entry, ticket)) != last:
                last = news
                try:
                    await reply.show(
                        Page(news, [button("Cancel", "cancel", entry.id)]), final=False
                    )
                except NETWORK_FAULTS:  # stop editing, and keep the result for the history
                    await asyncio.wait([done])
            await asyncio.wait([done], timeout=NEXT_NEWS)
    finally:
        ticket.future.cancel()
        del services.tickets[entry.id]
    if done.cancelled():
        return None
    WAIT.observe(ticket.waited)
    SEARCH.observe(time.monotonic() - ticket.submitted - ticket.waited)
    return done.result()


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


@feature.control("refine")
async def refine(reply: Reply, id: str) -> None:
    options = (await _refinable(reply, id)).options
    fields = [
        field("include", "Words that must appear", options["include"], 1000),
        field("exclude", "Words that must not", options["exclude"], 1000),
        field("starts_with", "Starts with", options["starts_with"], 1000),
        field("max_words", "Most words in an answer", str(options["max_words"] or ""), 2),
        field("min_length", "Fewest letters in a word", str(options["min_length"]), 2),
    ]
    await reply.interaction.response.send_modal(form("Refine", fields, "refined", id))


@feature.control("refined")
async def refined(reply: Reply, id: str, max_words: str, min_length: str, **words: str) -> None:
    entry = await _refinable(reply, id)
    if not all(number.isdecimal() for number in (max_words, min_length) if number):
        raise Refusal("The two limits must be whole numbers, or empty.")
    limits = {
        "max_words": int(max_words) if max_words else None,
        "min_length": int(min_length or 1),
    }
    await find(reply, entry.text, entry.private or None, **(entry.options | words | limits))


async def _refinable(reply: Reply, id: str) -> Entry:
    entry = await reply.entry(id, shared=True)
    if (entry.shelf, entry.kind) != ("history", "find"):
        raise Refusal("Only a search can be refined. Start one with `/anagram find`.")
    return entry
