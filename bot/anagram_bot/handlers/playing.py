"""Playing a riddle: guesses, hints, giving up, and `/anagram scores`."""

import asyncio
from dataclasses import replace

from anagram_bot.runtime.feature import Feature, Private
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.secrecy import daily_id, today
from anagram_bot.views.pages import Page, field, form
from anagram_bot.views.riddle import ended_riddle, next_button, open_riddle
from anagram_bot.views.wording import DAMAGED_SCORE, escaped
from anagram_db.database import now
from anagram_db.entries import Damaged, Entry
from anagram_engine import riddles
from anagram_engine.errors import Refusal
from anagram_engine.riddles import MAX_HINTS, POINTS, Verdict

PATIENCE = 120  # seconds after which anyone may reveal an answer
TABLE = 10  # players shown
ENDED = "That riddle has ended."
MISSES = {
    Verdict.ALSO_FITS: "Well found, that fits too! But it isn't what the setter had in mind.",
    Verdict.SAME_LETTERS: "Close: those are the right letters, but that isn't it. Try again.",
    Verdict.CLOSE: "That's close! Try again.",
    Verdict.WRONG: "That isn't it. Try again.",
}

feature = Feature()


def _is_daily(riddle: Entry) -> bool:
    return riddle.shelf == "games" and not riddle.place


async def _posted(reply: Reply, id: str) -> Entry:
    riddle = await reply.services.entries.get(id, reply.user, shared=True)
    if riddle is None or isinstance(riddle, Damaged) or riddle.shelf not in ("riddles", "games"):
        raise Refusal("That riddle has been taken back.")
    if _is_daily(riddle) and id != daily_id(today()):
        raise Refusal("That day is over. `/anagram riddle daily: True` has today's.")
    return riddle


@feature.control("guess")
async def guess(reply: Reply, id: str) -> None:
    await _posted(reply, id)
    fields = [field("text", "Only you see your guess", limit=1000)]
    await reply.interaction.response.send_modal(form("Guess the original", fields, "guessed", id))


@feature.control("guessed")
async def guessed(reply: Reply, id: str, text: str) -> None:
    await reply.begin_in_place()
    riddle, scores, day = await _posted(reply, id), reply.services.scores, today()
    if riddle.user == reply.user:
        raise Refusal("That's your own riddle. Let the others try.")
    hints = (await scores.overall(reply.user)).hints_on(day) if _is_daily(riddle) else riddle.hints
    language = reply.services.engine.languages[riddle.options["language"]]
    attempt, subject, clue = map(language.alphabet.read, [text, riddle.text, riddle.answers[0]])
    verdict = await asyncio.to_thread(riddles.verdict, attempt, subject, clue, hints, language)
    if verdict != Verdict.RIGHT and (verdict, riddle.shelf) != (Verdict.ALSO_FITS, "games"):
        raise Refusal(MISSES[verdict])
    if reply.request.is_forgotten:
        raise Refusal("That guess was forgotten, as you asked.")

    points = POINTS[hints]
    if not await scores.award(
        reply.user, reply.place, points, day, None if _is_daily(riddle) else id
    ):
        raise Refusal(
            "Right again!" if _is_daily(riddle) else "Right, but someone got there first."
        )
    how = "solved it" if verdict == Verdict.RIGHT else "solved it with another anagram that fits"
    if _is_daily(riddle):
        streak = (await scores.overall(reply.user)).streak
        news = f"You {how}, for {points} points. Your streak: {_days(streak)}."
        return await reply.show(ended_riddle(riddle, news))
    solution = f"**{escaped(riddle.answers[0])}** is **{escaped(riddle.text)}**"
    news = f"🎉 <@{reply.user}> {how}, for {points} points: {solution}"
    await reply.send(Page(news, [next_button(riddle)]), private=False)
    await reply.show(ended_riddle(riddle, f"Solved by <@{reply.user}>."))


@feature.control("hint")
async def hint(reply: Reply, id: str, taken: str) -> None:
    """The button knows how many were taken, so two people's clicks at once make one hint."""
    await reply.begin_in_place()
    riddle, entries = await _posted(reply, id), reply.services.entries
    if _is_daily(riddle):
        hints = await reply.services.scores.take_daily_hint(reply.user, today(), MAX_HINTS)
        riddle = replace(riddle, hints=hints)
    elif await entries.is_open(id):
        riddle = replace(riddle, hints=min(max(riddle.hints, int(taken) + 1), MAX_HINTS))
        await entries.update(riddle)
    else:
        raise Refusal(ENDED)
    await reply.show(open_riddle(riddle, reply.alphabet(riddle.options["language"])))
    if not await entries.is_open(id):  # it ended meanwhile, and that edit may have come first
        await reply.show(ended_riddle(riddle, ENDED))


@feature.control("reveal")
async def reveal(reply: Reply, id: str) -> None:
    await reply.begin_in_place()
    riddle = await _posted(reply, id)
    from_then = riddle.created // 10**6 + PATIENCE
    if _is_daily(riddle):
        raise Refusal("The daily riddle cannot be revealed.")
    if riddle.user != reply.user and now() // 10**6 < from_then:
        raise Refusal(f"Give the others a chance: anyone can reveal it <t:{from_then}:R>.")
    if not await reply.services.entries.close(id):
        raise Refusal(ENDED)
    await reply.show(ended_riddle(riddle, f"Revealed by <@{reply.user}>."))


@feature.command("scores", "See who has solved the most riddles here, and your streak")
async def show_scores(reply: Reply, private: Private = None) -> None:
    await reply.begin(reply.wants_private(private))
    table = await reply.services.scores.table(reply.place)
    streak = (await reply.services.scores.overall(reply.user)).streak_on(today())
    rows = [
        f"`#{rank}` <@{score.user}> · {score.points:,} points · {score.solved:,} solved"
        for rank, score in enumerate(table, 1)
        if rank <= TABLE or score.user == reply.user
    ]
    rows = rows or ["Nobody has scored here yet. Try `/anagram riddle`."]
    own = f"<@{reply.user}>'s streak: {_days(streak)} in a row with a riddle solved."
    if await reply.services.scores.has_damaged(reply.user):
        own += f"\n-# {DAMAGED_SCORE}"
    await reply.show(Page("\n".join(["**Riddle scores**", *rows, own])))


def _days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"
