"""The ready languages and pen names, as Discord's users meet them."""

import re

from anagram_engine.language.catalog import READY


async def test_a_locale_offers_a_language_that_is_prepared_at_the_click(alice, bob):
    alice.locale = "it"
    english = await alice.ask("paper", text="attore", method="ngram")
    call = await alice.press(english, "Try in Italiano")
    await call.until(lambda: call.original and "Preparing Italian" in call.original.text)
    assert (await bob.ask("solve", letters="stone?")).controls
    assert call.original.unfinished
    assert "Teatro" in (await call.reply()).answers
    assert "Try in Italiano" not in (await bob.ask("paper", text="attore", method="ngram")).controls
    assert "teatro" in (await bob.ask("solve", letters="attore", language="Italian")).text


async def test_letters_that_english_lacks_offer_their_language(alice):
    offer = await alice.ask("find", text="ток")
    assert offer.private
    found = await alice.click(offer, "Try in Русский")
    assert ("Кот" in found.answers, found.private) == (True, False)


async def test_languages_are_suggested_by_name(alice):
    for typed in "deu", "GER", "de":
        choices = await alice.complete("find", "language", language=typed)
        assert choices == [{"name": "German · Deutsch", "value": "de"}]
    assert len(await alice.complete("name", "language", language="")) == 11


def test_every_description_is_translated(discord):
    group = discord.commands[0]
    commands = group["options"]
    for node in group, *commands, *(option for c in commands for option in c.get("options", [])):
        languages = {locale.partition("-")[0] for locale in node["description_localizations"]}
        assert languages == set(READY), node["description"]


async def test_one_vowel_gets_near_names_that_keep_its_secret(alice, bob):
    reply = await alice.ask("name", secret="strength")
    assert reply.private
    assert "so few vowels" in reply.text
    assert "≈ + e: " in reply.text
    assert "strength" not in reply.text.lower()
    name = re.search(r"\+ a: (\w+)", reply.text)[1]
    assert (
        "strength"
        in (
            await alice.ask("paper", text=name, method="ngram", count=10, private=True)
        ).text.lower()
    )
    assert (
        "strength" not in (await bob.ask("paper", text=name, method="ngram", count=10)).text.lower()
    )
