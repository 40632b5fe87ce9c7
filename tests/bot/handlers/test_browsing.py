import io
import json
import sqlite3
import zipfile
from contextlib import closing

from tests.helpers import HITS, SLOW, letters
from tests.standin.people import Person


async def test_names_are_private_and_more_gives_new_ones(alice):
    result = await alice.ask("name", secret="i love my cat 7", style="handle")
    first = result.answers
    await alice.click(result, "More")
    assert result.private
    assert len(set(first + result.answers)) == 10
    for name in first + result.answers:
        assert letters(name) == letters("i love my cat")
        assert name.endswith("7")
    assert (await alice.click(result, "Back")).answers == first


async def test_history_pages_searches_and_covers_secrets(alice):
    assert "empty" in (await alice.ask("history")).text
    await alice.ask("paper", text="Café stories", method="ngram")
    for number in range(6):
        await alice.ask("name", secret=f"golden apples {number}")
    page = await alice.ask("history")
    assert "1–5 of 7" in page.text
    assert "golden" not in str(page.body)
    revealed = (await alice.click(page, "Reveal secrets")).text
    assert revealed.index("golden apples 5") < revealed.index("golden apples 4")
    assert "Café stories" in (await alice.click(page, "Older")).text
    assert "golden" not in page.text

    assert "1–1 of 1" in (await alice.ask("history", search="CAFE")).text
    matches = await alice.ask("history", search="apples")
    assert "6–6 of 6" in (await alice.click(matches, "Older")).text
    assert "Nothing" in (await alice.ask("history", search="%")).text


async def test_autocomplete_ids_open_only_for_their_owner(alice, bob):
    await alice.ask("name", secret="golden apples")
    (choice,) = await alice.complete("history", "search", search="gold")
    assert "golden" not in str(choice)
    assert await bob.complete("history", "search", search="gold") == []
    entry = await alice.ask("history", search=choice["value"])
    assert "golden apples" in (await alice.click(entry, "Reveal secret")).text
    for command, option in ("history", "search"), ("favorites", "search"), ("forget", "entry"):
        assert "someone else's" in (await bob.ask(command, **{option: choice["value"]})).text


async def test_every_control_checks_who_clicked(alice, bob):
    result = await alice.ask("name", secret="golden apples")
    screens = [result, await alice.favorite(result), await alice.ask("history")]
    for screen in screens:
        for label in screen.controls:
            assert "someone else's" in (await bob.click(screen, label)).text, label
    assert "someone else's" in (await bob.click(await alice.ask("forget"), "Erase")).text
    assert "of 1" in (await alice.ask("favorites")).text


async def test_each_reader_saves_to_their_own_favorites(alice, bob):
    result = await alice.ask("paper", text="weather station", method="ngram")
    await alice.click(result, "Save a favorite", 0)
    assert "is saved" in (await bob.click(result, "Save a favorite", 1)).text
    assert "already" in (await bob.click(result, "Save a favorite", 1)).text
    for person, mine, theirs in (alice, 0, 1), (bob, 1, 0):
        lines = (await person.ask("favorites")).text.splitlines()
        assert result.answers[mine] in lines
        assert result.answers[theirs] not in lines


async def test_a_favorite_takes_a_note_is_posted_and_is_removed(alice):
    result = await alice.ask("name", secret="golden apples")
    favorite = await alice.favorite(result)
    await alice.fill(favorite, "Note", text="for *chess*")
    assert "for *chess*" in (await alice.click(favorite, "Reveal secret")).text
    assert "of 1" in (await alice.ask("favorites", search="chess")).text
    posted = await alice.click(favorite, "Post")
    assert not posted.private
    assert result.answers[0] in posted.text
    assert "golden" not in posted.text
    await alice.click(await alice.click(favorite, "Remove"), "Erase")
    assert "no favorites" in (await alice.ask("favorites")).text


async def test_a_secret_riddle_is_confirmed_and_solved_once(discord, alice, bob):
    favorite = await alice.favorite(await alice.ask("name", secret="golden apples"))
    warning = await alice.click(favorite, "Post as a riddle")
    assert warning.private
    assert "reveals your secret" in warning.text
    riddle = await alice.click(warning, "Post the riddle")
    assert not riddle.private
    assert "golden" not in str(riddle.body)

    form = await (await bob.press(riddle, "Guess")).data()
    assert "your own" in (await alice.submit(riddle, form, text="golden apples")).text
    wrong = await bob.submit(riddle, form, text="apples golden")
    assert wrong.private
    assert "right letters" in wrong.text
    solved = await bob.submit(riddle, form, text="Golden Apples!")
    assert not solved.private
    assert f"<@{bob.id}> solved it" in solved.text
    late = await Person(discord).submit(riddle, form, text="golden apples")
    assert late.private
    assert "first" in late.text
    data = json.loads((await alice.ask("export")).files["anagram-export.json"])
    (posted,) = [entry["id"] for entry in data["entries"] if entry["shelf"] == "riddles"]
    assert data["solved_riddles"] == [posted]


async def test_a_riddle_that_was_taken_back_opens_no_form(alice, bob):
    favorite = await alice.favorite(await alice.ask("paper", text="listen", method="ngram"))
    riddle = await alice.click(favorite, "Post as a riddle")
    await alice.click(await alice.ask("forget"), "Erase")
    assert "taken back" in (await bob.click(riddle, "Guess")).text


async def test_a_damaged_entry_costs_only_itself_and_its_owner_is_told(bot, alice):
    await alice.ask("name", secret="golden apples")
    result = await alice.ask("name", secret="silver pears")
    id = result.controls["More"]["custom_id"].split(":")[1]
    with closing(sqlite3.connect(bot.data / "anagram.db")) as database, database:
        database.execute("UPDATE entries SET body = zeroblob(90), label = x'00' WHERE id = ?", [id])
    for page in await alice.ask("history"), await alice.ask("history", search="golden"):
        assert "of 2" in page.text
        assert page.text.count("damaged entry") == 1
    assert "damaged" in (await alice.click(result, "More")).text
    export = await alice.ask("export")
    assert "1 of your entries" in export.text
    (kept,) = (
        e for e in json.loads(export.files["anagram-export.json"])["entries"] if e["answers"]
    )
    assert kept["text"] == "golden apples"
    await alice.click(await alice.ask("forget", entry=f"entry:{id}"), "Erase")
    assert "damaged" not in (await alice.ask("history")).text


async def test_export_holds_everything_and_zips_when_large(alice):
    await alice.favorite(await alice.ask("name", secret='=golden "apples"'))
    await alice.ask("settings", language="en")
    reply = await alice.ask("export")
    data = json.loads(reply.files["anagram-export.json"])
    assert reply.private
    assert data["settings"] == {"language": "en"}
    assert [(e["shelf"], e["text"]) for e in data["entries"]] == [
        ("favorites", '=golden "apples"'),
        ("history", '=golden "apples"'),
    ]
    alice.file_limit = 700
    packed = io.BytesIO((await alice.ask("export")).files["anagram-export.zip"])
    assert json.loads(zipfile.ZipFile(packed).read("anagram-export.json")) == data


async def test_forgetting_one_entry_takes_its_cached_result_too(bot, alice):
    result = await alice.ask("paper", text="forgotten tales", method="ngram")
    await alice.ask("name", secret="golden apples")
    (choice,) = await alice.complete("forget", "entry", entry="forgotten")
    await alice.click(await alice.ask("forget", entry=choice["value"]), "Keep")
    assert "of 2" in (await alice.ask("history")).text
    await alice.click(await alice.ask("forget", entry=choice["value"]), "Erase")
    assert "of 1" in (await alice.ask("history")).text
    assert "forgotten" in (await alice.click(result, "More")).text
    hits = await bot.metric(HITS)
    await alice.ask("paper", text="forgotten tales", method="ngram")
    assert await bot.metric(HITS) == hits


async def test_forgetting_everything_covers_a_running_search(alice, bob):
    await bob.ask("name", secret="golden apples")
    await alice.favorite(await alice.ask("name", secret="golden apples"))
    await alice.ask("settings", language="en")
    await alice.ask("history", search="golden")
    running = await alice.start("paper", text="the last of the searches", **SLOW)
    await running.progress()
    await alice.click(await alice.ask("forget"), "Erase")
    assert (await running.reply()).text == "Cancelled."
    data = json.loads((await alice.ask("export")).files["anagram-export.json"])
    assert (data["entries"], data["settings"]) == ([], {})
    assert "of 1" in (await bob.ask("history")).text
