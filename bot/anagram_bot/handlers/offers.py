"""Offering another language to someone who is getting English."""

from dataclasses import replace

from anagram_bot.handlers import results
from anagram_bot.runtime.reply import Reply
from anagram_bot.views.pages import Page
from anagram_bot.views.result import language_button
from anagram_db.entries import Entry
from anagram_engine.language import catalog
from anagram_engine.options import chosen
from anagram_engine.query import Query


def other_language(reply: Reply, query: Query) -> str:
    """Empty if nothing points to one."""
    code = catalog.suggested(query.text, reply.interaction.locale.value)
    if not code or query.language != catalog.ENGLISH:
        return ""
    return code if is_in_alphabet(reply, replace(query, language=code)) else ""


def is_in_alphabet(reply: Reply, query: Query) -> bool:
    alphabet = reply.alphabet(query.language)
    return set(alphabet.read(query.text).letters) <= set(alphabet.letters)


async def only_offer(reply: Reply, query: Query, private: bool | None, code: str) -> None:
    """For letters that English does not have."""
    await reply.begin()
    draft = Entry(
        reply.user, "drafts", "find", query.text, [], chosen(query), reply.wants_private(private)
    )
    draft = replace(draft, other_language=code)
    controls = [] if await results.record(reply, draft) else [language_button(draft)]
    name = catalog.KNOWN[code].name
    news = f"Those letters are outside the alphabet of English, and look like {name}."
    await reply.show(Page(news, controls))
