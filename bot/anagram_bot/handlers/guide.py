"""`/anagram help`."""

from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.views.pages import Page, menu

PAGES = {
    "Overview": """\
**Anagrams that read like real sentences**
`/anagram find text: Treaty of Versailles` finds them, and `/anagram build` makes one by hand.
`/anagram solve` does crosswords and tile games.
`/anagram riddle` starts a game, and `/anagram scores` shows who leads.
`/anagram name` hides a phrase in a username.
`/anagram check` tests your own anagram, and `/anagram paper` runs the published methods.
`/anagram history`, `/anagram favorites`, `/anagram settings` and `/anagram server` are your things.

I keep your requests, results, favorites and scores, encrypted, with your user id. \
`/anagram export` sends you all of it and `/anagram forget` erases it.""",
    "Find anagrams": """\
**Find anagrams**
`/anagram find text: Treaty of Versailles` rearranges up to 60 letters into sentences.
`/anagram find text: dormitory rank: apt` prefers answers that bear on the subject.
`/anagram find text: Samantha Whitfield include: film max-words: 6` steers the search.
`/anagram find text: Angela Merkel language: German` answers in another language.
Add `private: True` to keep it to yourself. Right-click a member or a message, then Apps, to \
anagram that. A short name gets near anagrams, such as Sam + e: Same.
`/anagram check first: listen second: silent` says whether two phrases match, and can rate them.
`/anagram paper text: dormitory method: dfs` searches by a published method, for comparison.""",
    "Build one by hand": """\
**Build one by hand**
`/anagram build text: William Shakespeare`, or **Build** under a result, opens a private message.
Pick a word from the menu or type one, such as *speller*. I show the letters left and the best \
ways to finish. **Undo** takes a word back. Save or post the one that you like.""",
    "Solve a puzzle": """\
**Solve a puzzle**
`/anagram solve letters: triangle` lists every word with those letters.
`/anagram solve letters: retain?` has a blank, which can be any letter. Use up to three.
`/anagram solve letters: triangle pattern: r???????` fits the letters that you know.
`/anagram solve letters: dormitory (5,4)` makes words of those lengths.
`/anagram solve letters: qzjeatr partial: True` uses only some of them, longest first.""",
    "Play riddles": """\
**Play riddles**
`/anagram riddle category: animals difficulty: easy` has me set one for the channel.
`/anagram riddle text: Polar bear` sets your own. Nobody sees the answer until it ends.
`/anagram riddle daily: True` is today's riddle, the same for everyone, which you solve alone.
The first right **Guess** wins 10 points. Each **Hint** uncovers letters and lowers that. The \
setter can **Reveal** the answer, and anyone can after two minutes. **Next** keeps it going.
`/anagram scores` shows the table and your streak.""",
    "Secret usernames": """\
**Secret usernames**
`/anagram name secret: i love my cat style: handle` makes names that hide a phrase from readers.
`/anagram name secret: the last dragon style: person` makes pen names from real names.
A solver can still find the phrase, so keep passwords and anything dangerous out.""",
    "Your things": """\
**Your things**
`/anagram history search: cat` and `/anagram favorites` show what you made. Save a favorite from \
the menu under a result, then post it or set it as a riddle.
`/anagram settings language: en` sets your language; `/anagram server` is for managers.
`/anagram export` sends you everything that I hold about you, and `/anagram forget` erases it.""",
}

feature = Feature()


def _page(reply: Reply, number: int) -> Page:
    policy = reply.services.settings.privacy_url
    link = f"\n-# [Privacy policy](<{policy}>)" if policy else ""
    return Page(list(PAGES.values())[number] + link, [menu("Read about", enumerate(PAGES), "help")])


@feature.command("help", "How to use this bot, by example")
async def show(reply: Reply) -> None:
    await reply.send(_page(reply, 0))


@feature.control("help")
async def turn(reply: Reply, number: str) -> None:
    await reply.begin_in_place()
    await reply.show(_page(reply, int(number)))
