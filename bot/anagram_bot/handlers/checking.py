"""`/anagram check`, and the judge's opinion of an anagram that passed it."""

import asyncio
import re
from typing import Annotated

from anagram_bot.runtime import markup
from anagram_bot.runtime.feature import Feature, Private
from anagram_bot.runtime.reply import Reply
from anagram_bot.views import wording
from anagram_bot.views.pages import Page, button
from anagram_bot.views.wording import escaped, unescaped
from anagram_engine.errors import Refusal
from anagram_engine.language.languages import is_english
from anagram_engine.letters import MAX_LETTERS, compare
from anagram_engine.options import About

SHOWN = 900  # characters of each phrase: both must fit in one message
# `check` stores nothing, so its button reads the phrases back from the message.
_PHRASES = re.compile(r"\*\*((?:\\.|[^\\*])+)\*\* and \*\*((?:\\.|[^\\*])+)\*\*\n")

feature = Feature()


@feature.command("check", "Check whether two phrases are anagrams")
async def check(
    reply: Reply,
    first: Annotated[str, About("One phrase.")],
    second: Annotated[str, About("The other.")],
    language: Annotated[str | None, About("Its alphabet.")] = None,
    private: Private = None,
) -> None:
    alphabet = reply.alphabet(language)
    first, second = await asyncio.gather(
        *(markup.readable(t, reply.interaction) for t in (first, second))
    )
    result = compare(first, second, alphabet)
    heading = f"**{escaped(first, SHOWN)}** and **{escaped(second, SHOWN)}**"
    controls = []
    fits = 0 < len(alphabet.read(first).letters) <= MAX_LETTERS
    if result.are_anagrams and fits and is_english(reply.language(language)):
        controls.append(button("Rate it", "rate"))
    page = Page(f"{heading}\n{wording.verdict(result)}", controls)
    await reply.send(page, reply.wants_private(private))


@feature.control("rate")
async def rate(reply: Reply) -> None:
    """As public as the message that was clicked."""
    message = reply.interaction.message
    if not (message and (phrases := _PHRASES.match(message.content))):
        raise Refusal("That button no longer works. Run the command again.")
    await reply.begin(private=message.flags.ephemeral)
    text, answer = map(unescaped, phrases.groups())
    (rating,) = await reply.services.rate(text, [answer], reply.blocked)
    if rating.harmful:
        raise Refusal("That is one that I would leave out, so I won't give it a score here.")
    title = f"**{escaped(answer, SHOWN)}**, as an anagram of {escaped(text, SHOWN)}"
    await reply.show(Page(f"{title}\n{wording.marks(rating)}"))
