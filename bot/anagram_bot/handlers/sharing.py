"""Posting a favorite to the channel, plainly or as a riddle.

Each post answers a click, never the command that held the secret, whose arguments would show.
"""

import discord
from discord import ButtonStyle

from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.screening import LEFT_OUT, screened
from anagram_bot.views.pages import Page, button, field, form
from anagram_bot.views.wording import escaped
from anagram_db.entries import Entry
from anagram_engine.errors import Refusal
from anagram_engine.language.rules import runs
from anagram_engine.language.wordlists import MAX_PHRASE

feature = Feature()


async def _favorite(reply: Reply, id: str) -> Entry:
    await reply.begin_in_place()
    entry = await reply.entry(id)
    if entry.shelf != "favorites":
        raise Refusal("Save it as a favorite first, then post it from `/anagram favorites`.")
    return entry


async def _check_allowed(reply: Reply, entry: Entry, source: str) -> None:
    """`source` is the input, if that will be posted too."""
    alphabet = reply.alphabet(entry.options["language"])
    said = runs(alphabet.read(source).words, MAX_PHRASE, " ")
    blocked = {" ".join(alphabet.read(phrase).words) for phrase in reply.blocked}
    if said & blocked or not (await screened(reply, entry)).answers[0]:
        raise Refusal(LEFT_OUT)


@feature.control("post")
async def post(reply: Reply, id: str) -> None:
    entry = await _favorite(reply, id)
    await _check_allowed(reply, entry, "" if entry.private else entry.text)
    source = "" if entry.private else f", an anagram of {escaped(entry.text)}"
    content = f"<@{reply.user}> shares **{escaped(entry.answers[0])}**{source}"
    await reply.post(Page(content))


@feature.control("riddle")
async def riddle(reply: Reply, id: str, confirmed: str = "") -> None:
    favorite = await _favorite(reply, id)
    await _check_allowed(reply, favorite, favorite.text)
    if favorite.private and not confirmed:
        warning = "Whoever solves this riddle **reveals your secret** to the channel. Post it?"
        agree = button("Post the riddle", "riddle", id, "yes", style=ButtonStyle.danger)
        return await reply.show(Page(warning, [agree, button("Keep it secret", "open", id, 0)]))
    if reply.request.is_forgotten:
        raise Refusal("That favorite was forgotten, as you asked.")
    entry = Entry(
        reply.user, "riddles", favorite.kind, favorite.text, favorite.answers, favorite.options
    )
    await reply.services.entries.add(entry)
    guess = button("Guess", "guess", entry.id, style=ButtonStyle.primary)
    try:
        await reply.post(Page(_question(entry), [guess]))
    except Refusal, discord.HTTPException:
        await reply.services.entries.discard(entry)
        raise
    if confirmed:
        await reply.show(Page("Your riddle is posted. `/anagram forget` takes it back."))


def _question(entry: Entry) -> str:
    return f"🧩 <@{entry.user}> asks: what is **{escaped(entry.answers[0])}** an anagram of?"


async def _posted(reply: Reply, id: str) -> Entry:
    entry = await reply.services.entries.get(id, reply.user, shared=True)
    if entry is None or entry.shelf != "riddles":
        raise Refusal("That riddle has been taken back.")
    return entry


@feature.control("guess")
async def guess(reply: Reply, id: str) -> None:
    await _posted(reply, id)
    fields = [field("text", "Only you see your guess", limit=1000)]
    await reply.interaction.response.send_modal(form("Guess the original", fields, "guessed", id))


@feature.control("guessed")
async def guessed(reply: Reply, id: str, text: str) -> None:
    await reply.begin_in_place()
    entries, entry = reply.services.entries, await _posted(reply, id)
    if entry.user == reply.user:
        raise Refusal("That's your own riddle. Let the others try.")
    alphabet = reply.alphabet(entry.options["language"])
    attempt, original = alphabet.read(text).letters, alphabet.read(entry.text).letters
    if attempt != original:
        close = (
            "Those are the right letters, but that"
            if sorted(attempt) == sorted(original)
            else "That"
        )
        raise Refusal(f"{close} isn't it. Try again.")
    if not await entries.solve(id):
        raise Refusal("Right, but someone got there first.")
    answer, source = escaped(entry.answers[0]), escaped(entry.text)
    await reply.send(
        Page(f"🎉 <@{reply.user}> solved it: **{answer}** is **{source}**"), private=False
    )
    await reply.show(Page(f"{_question(entry)}\nSolved by <@{reply.user}>."))
