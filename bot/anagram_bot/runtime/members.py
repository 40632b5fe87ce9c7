"""A member's names, as things to make anagrams of."""

import discord
import regex

from anagram_engine.letters import Alphabet

_PRONOUN = "she|her|he|him|they|them|it|its|any|all|xe|xem"
_TAG = regex.compile(
    rf"[\[({{<【（「].*?[\])}}>】）」]|\b(?:{_PRONOUN})(?:\s*/\s*(?:{_PRONOUN}))+\b", regex.I
)


def undecorated(name: str, alphabet: Alphabet) -> str:
    """Without tags, pronouns and stray letters of other scripts, unless they are most of it."""
    bare = _TAG.sub(" ", name)
    own = "".join(c for c in bare if set(alphabet.read(c).letters) <= set(alphabet.letters))
    kept, before = alphabet.read(own).letters, alphabet.read(bare).letters
    if kept == alphabet.read(name).letters or 2 * len(kept) <= len(before):
        return name
    return " ".join(own.split()).strip("|·-–— ")


def other_names(member: discord.Member | discord.User, alphabet: Alphabet) -> list[str]:
    """Those whose letters differ from the display name's, and from each other's."""
    names = member.display_name, member.global_name, member.name
    by_letters: dict[str, str] = {}
    for name in (undecorated(name, alphabet) for name in names if name):
        by_letters.setdefault(alphabet.read(name).letters, name)
    return list(by_letters.values())[1:]
