"""`/anagram name`. Every reply here is private, and nothing touches the queue or the cache."""

import asyncio
import secrets
from dataclasses import replace
from typing import Any

from anagram_bot.handlers import results
from anagram_bot.runtime import markup
from anagram_bot.runtime.feature import Feature, options_of
from anagram_bot.runtime.reply import Reply
from anagram_bot.views import wording
from anagram_bot.views.result import MOST_SHOWN, result_page
from anagram_db.entries import Entry
from anagram_engine import usernames
from anagram_engine.options import chosen
from anagram_engine.query import NameQuery

UNCHECKED = "I can't tell whether a username is free."

feature = Feature()


@feature.command(
    "name", "Make usernames that hide a secret phrase", options_of(NameQuery, count=MOST_SHOWN)
)
async def name(reply: Reply, secret: str, seed: int | None, **options: Any) -> None:
    await reply.begin()
    options["language"] = reply.language(options["language"])
    # With a seed kept, two clicks on one More make the same names, whichever is stored.
    seed = secrets.randbits(48) if seed is None else seed
    typed = await markup.readable_options({"secret": secret, **options}, reply.interaction)
    query = NameQuery(seed=seed, **typed)
    remarks = [UNCHECKED] if query.style == "handle" or query.separator else []
    entry = Entry(
        reply.user, "history", "name", query.secret, options=chosen(query), remarks=remarks
    )
    language = await reply.prepared(query.language)
    names, near = await asyncio.to_thread(
        usernames.generate_with_near, query, language, reply.blocked
    )
    entry = replace(
        entry, answers=[made.text for made in names], near=list(map(wording.near, near))
    )
    if not names:
        entry = replace(entry, letters=language.alphabet.read(query.secret).letters)
    await reply.show(result_page(entry, unsaved=await results.record(reply, entry)))


async def extended(reply: Reply, entry: Entry) -> Entry:
    """The entry with another page of names."""
    query = NameQuery(entry.text, **entry.options)
    language = reply.services.engine.languages[query.language]
    names = await asyncio.to_thread(
        usernames.generate, query, language, entry.answers, reply.blocked
    )
    return replace(entry, answers=entry.answers + [made.text for made in names])
