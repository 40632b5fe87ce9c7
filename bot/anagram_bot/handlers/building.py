"""`/anagram build`: an anagram made by hand, a word at a time, in one private message.

A draft is an entry whose `include` holds the words chosen, and whose answers are their completions.
"""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from anagram_bot.handlers import results
from anagram_bot.runtime import markup, searching
from anagram_bot.runtime.feature import CHOICES, Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.runtime.screening import check_postable
from anagram_bot.runtime.secrecy import secrets_behind
from anagram_bot.views.pages import Page, button, field, form, menu
from anagram_bot.views.result import listing, visible
from anagram_bot.views.wording import escaped, shared
from anagram_db.entries import Entry
from anagram_engine.errors import Busy, Refusal
from anagram_engine.options import About
from anagram_engine.query import USUAL_COUNT, Query

MENUS = 4  # of next words, which Other words goes round

feature = Feature()


@feature.command("build", "Build an anagram by hand, a word at a time")
async def build(
    reply: Reply,
    text: Annotated[str, About("The name or phrase to rearrange, up to 60 letters.")],
    language: Annotated[str | None, About("The language of its words.")] = None,
) -> None:
    await reply.begin()
    await _start(
        reply, await markup.readable(text, reply.interaction), reply.language(language), ""
    )


@feature.control("build")
async def from_result(reply: Reply, id: str) -> None:
    await reply.begin()
    source = await reply.entry(id, shared=True)
    if (source.shelf, source.kind) != ("history", "find"):
        raise Refusal("Start with `/anagram build`.")
    query = Query(source.text, **source.options)
    await _start(reply, query.text, query.language, f"{query.starts_with} {query.include}")


@feature.control("pick")
async def pick(reply: Reply, id: str, word: str) -> None:
    draft = await _draft(reply, id)
    await _change(reply, draft, f"{draft.options['include']} {word}")


@feature.control("type")
async def type_word(reply: Reply, id: str) -> None:
    fields = [field("word", "One word or several")]
    await reply.interaction.response.send_modal(form("Type a word", fields, "pick", id))


@feature.control("undo")
async def undo(reply: Reply, id: str) -> None:
    draft = await _draft(reply, id)
    await _change(reply, draft, draft.options["include"].rpartition(" ")[0])


@feature.control("words")
async def other_words(reply: Reply, id: str, which: str) -> None:
    draft = await _draft(reply, id)
    await reply.show(await _page(reply, draft, int(which)))


@feature.control("show")
async def post(reply: Reply, id: str, index: str) -> None:
    draft = await _draft(reply, id)
    answer = await check_postable(reply, draft, int(index), draft.text)
    await reply.post(Page(shared(reply.user, answer, draft.text)))


async def _draft(reply: Reply, id: str) -> Entry:
    await reply.begin_in_place()
    draft = await reply.services.entries.get(id, reply.user)
    if draft is None or draft.shelf != "drafts" or "include" not in draft.options:
        raise Refusal("That is someone else's, or is gone. Start again with `/anagram build`.")
    return draft


async def _start(reply: Reply, text: str, language: str, words: str) -> None:
    options: dict[str, Any] = {"language": language, "count": USUAL_COUNT, "include": ""}
    draft = Entry(reply.user, "drafts", "find", text, [], options, screened=True)
    reply.services.engine.prepare(Query(text, **options))  # for its refusal
    await reply.prepared(language)
    if unsaved := await results.record(reply, draft):
        raise Refusal(unsaved)
    await _change(reply, draft, words)


async def _change(reply: Reply, draft: Entry, words: str) -> None:
    """Show the words at once, and their completions when those come."""
    engine, entries = reply.services.engine, reply.services.entries
    query = replace(Query(draft.text, **draft.options), include=words)
    secrets = await secrets_behind(reply, query.text, query.language)
    steering = (search := engine.prepare(query, reply.blocked, secrets)).steering
    options = draft.options | {"include": " ".join(steering.included)}
    draft = replace(draft, options=options, answers=[], remarks=["Looking for completions…"])
    page = await _page(reply, draft)
    await entries.update(draft)
    await reply.show(page)

    async def is_current() -> bool:
        """No later click has changed the draft."""
        return await entries.get(draft.id, reply.user) == draft

    searches = [search]
    if not steering.free:  # the builder's own order comes first
        as_built = replace(query, include="", starts_with=words, effort="quick")
        searches.insert(0, engine.prepare(as_built, reply.blocked, secrets))
    found, remark = [], "I see no way to finish that. Undo a word."
    try:
        for search in searches:
            if not await is_current():
                return
            if (result := await searching.run(reply, draft.id, search)) is None:
                return
            found += [answer.text for answer in result.answers]
    except Busy as busy:
        remark = str(busy)
    done = replace(draft, answers=list(dict.fromkeys(found)), remarks=[] if found else [remark])
    page = await _page(reply, done)
    if await is_current():
        await entries.update(done)
        await reply.show(page)


async def _page(reply: Reply, draft: Entry, which_menu: int = 0) -> Page:
    engine, query = reply.services.engine, Query(draft.text, **draft.options)
    left = engine.prepare(query).steering.free
    secrets = await secrets_behind(reply, query.text, query.language)
    most = CHOICES * (which_menu + 1) + 1
    suggest = partial(engine.suggest, query, "", most, reply.blocked, secrets)
    words = (await reply.services.in_lane("suggesting", suggest))[CHOICES * which_menu :]

    lines = [
        f"Building on **{escaped(draft.text)}**",
        f"Your words: {f'**{escaped(query.include)}**' if query.include else 'none yet'}",
        f"Letters left: {f'`{" ".join(sorted(left))}`' if left else 'none'}",
        *listing(draft, 0),
        *(f"-# {remark}" for remark in draft.remarks),
    ]
    controls = []
    if words:
        controls.append(menu("Add a word", ((w, w) for w in words[:CHOICES]), "pick", draft.id))
    if left:
        controls.append(button("Type a word", "type", draft.id))
    has_more = len(words) > CHOICES and which_menu + 1 < MENUS
    if has_more or which_menu:
        controls.append(button("Other words", "words", draft.id, which_menu + 1 if has_more else 0))
    if query.include:
        controls.append(button("Undo", "undo", draft.id))
    if answers := visible(draft):
        controls.append(menu("Save a favorite", answers, "save", draft.id))
        controls.append(menu("Post one, with your text", answers, "show", draft.id))
    return Page("\n".join(lines), controls)
