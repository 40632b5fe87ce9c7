"""Keeping the bot from giving away the secret behind a username that it made."""

from anagram_bot.runtime.reply import Reply
from anagram_engine.names import hiding


async def secrets_behind(reply: Reply, text: str, language: str) -> list[str]:
    """The secrets that this reply must not show among the anagrams of `text`.

    Other inputs with the same letters have none, or anyone could censor an answer or probe for a
    secret. If the database cannot be read this fails, and with it the search.
    """
    alphabet = reply.alphabet(language)
    phrase = alphabet.read(text)
    alike = await reply.services.entries.names_like(phrase.letters)
    made = [entry for entry in alike if hiding.is_one_of(phrase, entry.answers, alphabet)]
    own = {alphabet.read(e.text).letters for e in made if reply.private and e.user == reply.user}
    return [entry.text for entry in made if alphabet.read(entry.text).letters not in own]
