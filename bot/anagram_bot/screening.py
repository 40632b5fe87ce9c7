"""A second look at stored answers: they may be older than the judge, or than a server's blocks."""

import asyncio
from dataclasses import replace

from anagram_bot.reply import Reply
from anagram_db.entries import Entry
from anagram_engine.languages import ENGLISH
from anagram_engine.letters import split_words, tidy

LEFT_OUT = "That holds something that I leave out or this server has blocked, so I can't show it."


async def screened(reply: Reply, entry: Entry) -> Entry:
    """The entry for showing, not for storing: an answer that must be left out is now empty."""
    harmful = await asyncio.to_thread(_against_the_rules, reply, entry)
    if _has_escaped_the_judge(entry):
        ratings = await reply.services.rate(entry.text, entry.answers)
        harmful = [known or rating.harmful for known, rating in zip(harmful, ratings, strict=True)]
    answers = ["" if out else text for text, out in zip(entry.answers, harmful, strict=True)]
    return replace(entry, answers=answers)


def _against_the_rules(reply: Reply, entry: Entry) -> list[bool]:
    language = reply.services.engine.languages[entry.options["language"]]
    blocklist = language.blocklist.plus(reply.blocked)
    if entry.kind == "name":
        return [blocklist.forbids_name(language.alphabet.read(n).words) for n in entry.answers]
    screen = language.screen(language.alphabet.read(entry.text), blocklist)
    return [screen.stops(split_words(tidy(answer))) for answer in entry.answers]


def _has_escaped_the_judge(entry: Entry) -> bool:
    by_model = entry.kind == "find" and entry.options.get("method") != "ngram"
    return by_model and not entry.screened and entry.options["language"] == ENGLISH
