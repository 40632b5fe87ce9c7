"""Keeping the bot from giving away the secret behind one of its usernames, or a riddle's answer."""

from anagram_bot.runtime.reply import Reply
from anagram_bot.views.wording import near_text
from anagram_db.database import now
from anagram_engine.errors import Refusal
from anagram_engine.language.letter_model import vowels
from anagram_engine.letters import Alphabet, Phrase, without
from anagram_engine.names import hiding

DAY = 86_400 * 10**6  # microseconds


def today() -> int:
    """In UTC, so that it is the same for everyone."""
    return now() // DAY


def daily_id(day: int) -> str:
    return f"daily-{day}"


async def secrets_behind(
    reply: Reply, text: str, language: str, blanks: int | None = None
) -> list[str]:
    """The phrases that this reply must not show among the anagrams of `text`.

    Only `solve` has `blanks`. If the database cannot be read this fails, and with it the search.
    """
    alphabet = reply.alphabet(language)
    phrase = alphabet.read(text)
    of_riddles = await _of_riddles(reply, phrase, alphabet, blanks)
    return of_riddles + await _of_names(reply, phrase, alphabet)


async def _of_names(reply: Reply, phrase: Phrase, alphabet: Alphabet) -> list[str]:
    """Not for other orders of a name's letters, or anyone could censor an answer or probe."""
    letters = phrase.letters
    voiced = [vowel for vowel in vowels(alphabet) for _ in range(letters.count(vowel))]
    # A near name has one vowel more than its secret, which has one at most.
    shorter = {letters.replace(vowel, "", 1) for vowel in voiced} if len(voiced) <= 2 else set()
    made = [
        entry
        for alike in (letters, *shorter)
        for entry in await reply.services.entries.names_like(alike)
        if hiding.is_one_of(phrase, [*entry.answers, *map(near_text, entry.near)], alphabet)
    ]
    own = {alphabet.read(e.text).letters for e in made if reply.private and e.user == reply.user}
    return [entry.text for entry in made if alphabet.read(entry.text).letters not in own]


async def _of_riddles(
    reply: Reply, phrase: Phrase, alphabet: Alphabet, blanks: int | None
) -> list[str]:
    """A riddle's own letters are refused, and from others that could spell its answer it is kept.

    One that is left open stops mattering after a day.
    """

    def lacks(answer: str) -> int:
        return len(without(alphabet.read(answer).letters, phrase.letters))

    def is_its_puzzle(answer: str) -> bool:
        size = len(phrase.letters) + (blanks or 0)
        return lacks(answer) <= (blanks or 0) and len(alphabet.read(answer).letters) == size

    entries = reply.services.entries
    posted = await entries.open_riddles(reply.place, since=now() - DAY)
    answers = [e.text for e in posted if not (reply.private and e.user == reply.user)]
    daily = await entries.get(daily_id(today()), reply.user, shared=True)
    todays = [daily.text] if daily else []
    # The daily riddle is open everywhere, so a refusal for it must seldom meet an honest request.
    if any(map(is_its_puzzle, answers + todays if blanks in (0, 1) else answers)):
        raise Refusal("Those are the letters of a riddle that is still open here. No peeking!")
    return [answer for answer in answers + todays if lacks(answer) <= max(blanks or 0, 1)]
