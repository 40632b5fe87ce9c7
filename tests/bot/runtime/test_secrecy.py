import json
import re

from tests.helpers import words
from tests.standin import rules

SECRET, MARKS = "vexilora quindam", ("vexilora", "quindam")


async def test_a_marked_secret_never_shows(bot, discord, alice, bob):
    result = await alice.ask("name", secret=SECRET)
    names = result.answers + (await alice.click(result, "More")).answers
    favorite = await alice.favorite(result)
    posted_name = result.answers[0]
    await alice.click(result, "Animate")
    await alice.fill(favorite, "Note", text=f"it is {SECRET}")
    for label in "Reveal secret", "Animate", "Post", "Remove":
        await alice.click(favorite, label)
    await bob.click(favorite, "Post")
    riddle = await alice.click(await alice.click(favorite, "Post as a riddle"), "Post the riddle")
    await bob.fill(riddle, "Guess", text=MARKS[0])
    page = await alice.ask("history", search=SECRET)
    await alice.click(page, "Reveal secrets")
    await alice.complete("history", "search", search=SECRET)
    await alice.ask("export")
    await alice.ask("forget", entry=SECRET)
    await alice.ask("paper", text=SECRET, method="ngram", private=True)

    for options in [
        {"secret": f"{SECRET} привет"},
        {"secret": SECRET * 5},
        {"secret": SECRET, "prefix": "zz"},
        {"secret": SECRET, "prefix": "vexi"},
        {"secret": SECRET, "language": SECRET},
        {"secret": f"{SECRET} <@404>"},
        {"secret": SECRET, "style": SECRET},  # discord.py's error for this quotes the value
        {"secret": f"{SECRET} kaboom"},  # an exception that quotes the secret
        {"secret": SECRET, "faults": [(400, 200000)]},
        {"secret": SECRET, "faults": [(400, 50035)]},
    ]:
        assert not (await alice.ask("name", **options)).answers, options
    flood = [(await alice.ask("name", secret=SECRET)).text for _ in range(45)]
    assert any("limit is 60 a minute" in text for text in flood)
    assert "RuntimeError" in bot.log

    public = json.dumps([body for _, _, body, _, is_public in discord.traffic if is_public])
    assert posted_name in public
    assert not any(files for *_, files, is_public in discord.traffic if is_public)
    bodies = [
        body.get("data") or body for _, _, body, _, _ in discord.traffic if isinstance(body, dict)
    ]
    ids = [c["custom_id"] for b in bodies if "title" not in b for c in rules.controls(b)]
    stored = b"".join(file.read_bytes() for file in bot.data.iterdir() if file.is_file())
    hidden = " ".join([bot.log, *ids, (await bot.get("/metrics"))[1], stored.decode("latin-1")])
    for mark in MARKS:
        assert mark not in public.lower()
    for text in *MARKS, *names:
        assert text.lower() not in hidden.lower()
    assert str(alice.id).encode() not in stored


async def every_page(person, result):
    answers, numbers = [], []
    for _ in range(4):
        answers += result.answers
        numbers += map(int, re.findall(r"^(\d+)\. ", result.text, re.M))
        if "More" not in result.controls:
            break
        result = await person.click(result, "More")
    assert numbers == list(range(1, len(answers) + 1))
    return [set(words(answer)) for answer in answers]


async def test_a_name_shows_its_secret_to_nobody_but_its_owner(alice, bob):
    secret = {"i", "love", "my", "dog"}

    async def shows(person, text, **options):
        options = {"method": "ngram", "count": 10} | options
        found = await every_page(person, await person.ask("paper", text=text, **options))
        assert len(found) == 30
        return secret in found

    async def suggested(text):
        choices = await bob.complete("find", "include", text=text, include="love d")
        return [choice["value"] for choice in choices]

    made = await alice.ask("name", secret="I love my dog", parts=2)
    first, last = (name := made.answers[0]).split()
    assert "no place for a password" in made.text
    for typed in name, f"{last}_{first}99".upper(), f"{first}.{last}".lower(), last + first:
        assert not await shows(bob, typed, private=True)
    assert not await shows(bob, name, method="neural", effort="quick")
    assert "love dog" not in await suggested(name)
    assert await shows(alice, name, private=True)
    assert not await shows(bob, name, private=True)  # though the owner's answers are cached
    assert not await shows(alice, name)
    assert await shows(bob, "moody evil g")
    assert (await bob.ask("find", text=name, starts_with="I love my dog")).answers

    await alice.click(await alice.ask("forget"), "Erase")
    assert await shows(bob, name)
    assert "love dog" in await suggested(name)


async def test_a_result_from_before_a_name_was_made_no_longer_pages_to_its_secret(alice, bob):
    options = {"secret": "she is a nurse", "seed": 1}
    name = (await alice.ask("name", **options)).answers[0]
    await alice.click(await alice.ask("forget"), "Erase")
    result = await bob.ask("paper", text=name, method="ngram", count=10)
    secret = set(words(options["secret"]))
    assert secret in [set(words(answer)) for answer in result.answers]
    await alice.ask("name", **options)
    first_page = await bob.click(await bob.click(result, "More"), "Back")
    assert secret not in await every_page(bob, first_page)


async def test_a_reply_that_discord_made_private_counts_as_private(alice):
    alice.overruled = True
    result = await alice.ask("paper", text="hidden garden", method="ngram")
    favorite = await alice.favorite(result)
    call = await alice.press(favorite, "Post")
    await call.until(lambda: any("Only you can see" in text for _, _, text, _ in call.seen))
    alice.overruled = False
    assert "hidden garden" not in (await alice.click(favorite, "Post")).text
    assert "reveals your secret" in (await alice.click(favorite, "Post as a riddle")).text
