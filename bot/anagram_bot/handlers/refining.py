"""The form that steers a search again."""

from anagram_bot.handlers.finding import find
from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.views.pages import field, form
from anagram_db.entries import Entry
from anagram_engine.errors import Refusal

feature = Feature()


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
