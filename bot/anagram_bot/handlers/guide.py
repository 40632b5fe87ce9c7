"""`/anagram help`."""

from anagram_bot.runtime.feature import Feature
from anagram_bot.runtime.reply import Reply
from anagram_bot.views.pages import Page

HELP = """\
**Anagrams**
`/anagram find text: Treaty of Versailles` rearranges up to 60 letters into sentences.
`/anagram find text: dormitory rank: apt` prefers answers that bear on the subject.
`/anagram find text: Samantha Whitfield include: film max-words: 6` steers the search.
Add `private: True` to keep it to yourself. Right-click a member or a message, then Apps, to \
anagram that.
`/anagram check first: listen second: silent` says whether two phrases match, and can rate \
your own anagram.
`/anagram paper text: dormitory method: dfs` searches by a published method, for comparison.

**Secret usernames**
`/anagram name secret: i love my cat style: handle` makes names that hide a phrase from \
readers. A solver can still find it, so keep passwords and anything dangerous out.

**Your things**
`/anagram history search: cat` and `/anagram favorites` show what you made. Save a favorite from \
the menu under a result, then post it or set it as a riddle.
`/anagram settings language: en` sets your language; `/anagram server` is for managers.

**Privacy**
I keep your requests, results and favorites, encrypted, with your user id. `/anagram export` sends \
you all of it and `/anagram forget` erases it."""

feature = Feature()


@feature.command("help", "How to use this bot, by example")
async def show(reply: Reply) -> None:
    policy = reply.services.settings.privacy_url
    await reply.send(Page(HELP + (f" [Privacy policy](<{policy}>)" if policy else "")))
