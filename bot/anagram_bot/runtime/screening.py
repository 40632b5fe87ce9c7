"""A second look at stored answers, which may be older than the judge, a block or a username."""

import asyncio
from dataclasses import replace

from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.secrecy import secrets_behind
from anagram_db.entries import Entry
from anagram_engine.errors import Refusal
from anagram_engine.language.catalog import ENGLISH
from anagram_engine.language.rules import runs
from anagram_engine.language.wordlists import MAX_PHRASE
from anagram_engine.letters import split_words, tidy
from anagram_engine.models import JUDGE
from anagram_engine.query import Query
from anagram_engine.search import steering

LEFT_OUT = "That holds something that I leave out or this server has blocked, so I can't show it."


async def screened(reply: Reply, entry: Entry) -> Entry:
    """The entry for showing, not for storing: an answer that must be left out is now empty."""
    if entry.kind == "name":
        barred = await asyncio.to_thread(_barred_names, reply, entry)
    else:
        secrets = await secrets_behind(reply, entry.text, entry.options["language"])
        barred = await asyncio.to_thread(_barred_anagrams, reply, entry, secrets)
    if _has_escaped_the_judge(reply, entry):
        ratings = await reply.services.rate(entry.text, entry.answers)
        barred = [known or rating.harmful for known, rating in zip(barred, ratings, strict=True)]
    answers = ["" if out else text for text, out in zip(entry.answers, barred, strict=True)]
    return replace(entry, answers=answers)


async def check_postable(reply: Reply, entry: Entry, index: int, source: str) -> str:
    """One of the entry's answers, or a refusal. `source` is its input, if that is posted too."""
    alphabet = reply.alphabet(entry.options["language"])
    said = runs(alphabet.read(source).words, MAX_PHRASE, " ")
    blocked = {" ".join(alphabet.read(phrase).words) for phrase in reply.blocked}
    answers = (await screened(reply, entry)).answers[index : index + 1]
    if said & blocked or not any(answers):
        raise Refusal(LEFT_OUT)
    return answers[0]


def _barred_names(reply: Reply, entry: Entry) -> list[bool]:
    language = reply.services.engine.languages[entry.options["language"]]
    blocklist = language.blocklist.plus(reply.blocked)
    return [blocklist.forbids_name(language.alphabet.read(name).words) for name in entry.answers]


def _barred_anagrams(reply: Reply, entry: Entry, secrets: list[str]) -> list[bool]:
    language = reply.services.engine.languages[entry.options["language"]]
    rules = steering.read(Query(entry.text), language, reply.blocked, secrets)
    screen = language.screen(rules.phrase, rules.blocklist)
    answers = (split_words(tidy(answer)) for answer in entry.answers)
    return [screen.stops(words) or rules.gives_away(words) for words in answers]


def _has_escaped_the_judge(reply: Reply, entry: Entry) -> bool:
    """Would the judge read such a search's answers today, though it did not then?"""
    if entry.kind != "find" or entry.screened or entry.options["language"] != ENGLISH:
        return False
    return JUDGE in reply.services.engine.method(Query(entry.text, **entry.options)).model_names
