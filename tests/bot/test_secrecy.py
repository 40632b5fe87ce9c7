import json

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
    await alice.ask("find", text=SECRET, method="ngram", private=True)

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
    while "limit is 60 a minute" not in (await alice.ask("name", secret=SECRET)).text:
        pass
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
