"""Keeping the bot from giving away the secret behind one of its usernames, or a riddle's answer."""

from anagram_bot.runtime.reply import Reply
from anagram_db.database import now
from anagram_engine.errors import Refusal
from anagram_engine.letters import Alphabet, Phrase
from anagram_engine.names import hiding

DAY = 86_400 * 10**6  # microseconds


def today() -> int:
    """In UTC, so that it is the same for everyone."""
    return now() // DAY


def daily_id(day: int) -> str:
    return f"daily-{day}"


async def secrets_behind(
    reply: Reply, text: str, language: str, loosely: bool = False
) -> list[str]:
    """The phrases that this reply must not show among the anagrams of `text`.

    `loosely` is for a puzzle whose answers may have other letters, as with blanks. If the database
    cannot be read this fails, and with it the search.
    """
    alphabet = reply.alphabet(language)
    phrase = alphabet.read(text)
    of_riddles = await _of_riddles(reply, phrase, alphabet, loosely)
    return of_riddles + await _of_names(reply, phrase, alphabet)


async def _of_names(reply: Reply, phrase: Phrase, alphabet: Alphabet) -> list[str]:
    """Not for other orders of a name's letters, or anyone could censor an answer or probe."""
    alike = await reply.services.entries.names_like(phrase.letters)
    made = [entry for entry in alike if hiding.is_one_of(phrase, entry.answers, alphabet)]
    own = {alphabet.read(e.text).letters for e in made if reply.private and e.user == reply.user}
    return [entry.text for entry in made if alphabet.read(entry.text).letters not in own]


async def _of_riddles(reply: Reply, phrase: Phrase, alphabet: Alphabet, loosely: bool) -> list[str]:
    """A riddle that is left open stops mattering after a day."""

    def has_these_letters(text: str) -> bool:
        return sorted(alphabet.read(text).letters) == sorted(phrase.letters)

    entries = reply.services.entries
    posted = await entries.open_riddles(reply.place, since=now() - DAY)
    answers = [e.text for e in posted if not (reply.private and e.user == reply.user)]
    if any(map(has_these_letters, answers)):
        raise Refusal("Those are the letters of a riddle that is still open here. No peeking!")
    daily = await entries.get(daily_id(today()), reply.user, shared=True)
    todays = [daily.text] if daily and has_these_letters(daily.text) else []
    return todays + answers if loosely else todays
