import asyncio
import io
import random
import re

from PIL import Image

from anagram_engine.letters import LATIN, Alphabet
from tests.helpers import HITS, SLOW, letters, words
from tests.standin.people import MANAGE_SERVER, Person
from tests.standin.server import member, user


async def test_finds_the_famous_one_and_then_has_it_cached(bot, alice, bob):
    first = await alice.ask("find", text="Tom Marvolo Riddle")
    assert first.answers[0] == "I am Lord Voldemort"
    assert len(first.answers) == 5
    assert not first.private
    hits = await bot.metric(HITS)
    again = await bob.ask("find", text="tom  MARVOLO riddle!", count=7, private=True)
    assert again.answers[:5] == first.answers
    assert len(again.answers) == 7
    assert again.private
    assert await bot.metric(HITS) == hits + 1


async def test_commands_are_for_servers_dms_and_user_installs(bot, discord):
    assert len(discord.commands) == 3
    for command in discord.commands:
        assert (command["integration_types"], command["contexts"]) == ([0, 1], [0, 1, 2])
    assert re.search(r"client_id=900000000000000001\S+permissions=32768", bot.log)  # attach files
    in_dm = await Person(discord, guild=None).ask("find", text="Listen")
    assert {"Silent", "Enlist"} <= set(in_dm.answers)


async def test_the_research_settings_are_only_in_a_command_of_their_own(discord):
    commands = {c["name"]: c.get("options", []) for c in discord.commands[0]["options"]}
    find, paper = ({option["name"] for option in commands[name]} for name in ("find", "paper"))
    assert paper - find == {"method", "eta", "steps", "bound", "ngram-model", "threshold"}
    assert len(find) == 12


async def test_more_turns_the_page_for_its_owner_and_copies_it_for_others(alice, bob):
    result = await alice.ask("paper", text="weather station", method="ngram")
    first = result.answers
    copy = await bob.click(result, "More")
    assert copy.private
    assert result.answers == first
    assert await alice.click(result, "More") is result
    assert result.answers == copy.answers
    assert len(set(first + result.answers)) == 10
    assert (await alice.click(result, "Back")).answers == first


async def test_a_wait_shows_the_queue_and_only_its_owner_can_cancel(bot, discord, bob):
    people = [Person(discord) for _ in range(5)]
    calls = []
    for at, person in enumerate(people):
        calls.append(await person.start("paper", text="a great northern sea" + "s" * at, **SLOW))
        await calls[-1].until(lambda: calls[-1].response)
    shown = await asyncio.gather(*(call.progress() for call in calls))
    assert sum("number 1 in the queue" in message.text for message in shown) == 1
    assert len((await bob.ask("name", secret="not behind a search")).answers) == 5
    assert "someone else's" in (await bob.click(shown[0], "Cancel")).text
    for person, message in zip(people, shown, strict=True):
        await person.press(message, "Cancel")
    assert {(await call.reply()).text for call in calls} == {"Cancelled."}
    assert "empty" in (await people[0].ask("history")).text
    assert await bot.metric("anagram_queue_depth") == 0


async def test_refusals_are_private_and_say_what_to_try(alice):
    for options, expected in [
        ({"text": "!!!"}, "no letters"),
        ({"text": "привет"}, "outside the alphabet"),
        ({"text": "a" * 61}, "limit is 60"),
        ({"text": "random", "include": "dragon"}, "'dragon' needs a g that you don't have"),
        ({"text": "listen", "language": "xx"}, "not installed"),
        ({"text": "random", "include": "r2"}, "include holds a digit"),
        ({"text": "ток", "language": "ru", "rank": "apt"}, "Leave rank out"),
        ({"text": "<@42>"}, "Type it out"),
        ({"text": "lovely <#42>"}, "can't see that channel's name"),
        ({"text": "lovely <@&42>"}, "can't see that role's name"),
    ]:
        call = await alice.start("find", **options)
        assert expected in (await call.reply()).text
        assert call.original.private


async def test_no_answer_leaves_nothing_in_the_channel(alice):
    call = await alice.start("find", text="zzqx")
    reply = await call.reply()
    assert reply.private
    assert "No anagram" in reply.text
    await call.until(lambda: call.original.deleted)


async def test_discord_tags_count_as_what_was_seen(discord, alice):
    async def answers(text, **more):
        return (await alice.ask("paper", text=text, method="ngram", **more)).answers

    plain = await answers("dormitory")
    discord.nicknames[43] = "Dormitory"
    resolved = {"users": {"44": user(44)}, "members": {"44": member(44, "Dormitory")}}
    assert await answers("dormitory <:party:123456789012345678> 🔥") == plain
    assert await answers("<@43>") == plain
    assert await answers("<@44>", resolved=resolved) == plain
    discord.nicknames[47] = "Dirt"
    for option in "include", "starts_with":
        steered = await answers("dormitory", **{option: "dirt"})
        assert await answers("dormitory", **{option: "<@47> <:room:123456789012345678>"}) == steered
    assert "182 was left out" in (await alice.ask("find", text="blinked 182")).text


async def test_text_is_echoed_as_text(alice):
    text = "@everyone **hi** `x` [a](https://example.com)"
    reply = await alice.ask("paper", text=text, method="ngram")
    assert f"**{text}**" in reply.text
    assert not re.search(r"@everyone|://|\]\(|(?<!\\)`|\*\*hi", reply.content)


async def test_refine_opens_filled_in_and_searches_again(alice):
    result = await alice.ask("paper", text="weather station", method="ngram", include="water")
    form = await (await alice.press(result, "Refine")).data()
    assert form["components"][0]["component"]["value"] == "water"
    refined = await alice.submit(result, form, max_words="3", exclude="the")
    assert refined.answers
    for answer in map(words, refined.answers):
        assert "water" in answer
        assert "the" not in answer
        assert len(answer) <= 3
    assert "whole numbers" in (await alice.submit(result, form, max_words="x")).text


async def test_include_suggests_words_that_can_be_finished(alice):
    choices = await alice.complete("find", "include", text="weather station", include="the s")
    assert len(choices) > 5
    for choice in choices[:4]:
        assert choice["value"].lower().startswith("the s")
        options = {"text": "weather station", "include": choice["value"], "method": "ngram"}
        assert (await alice.ask("paper", **options)).answers
    assert await alice.complete("find", "include", include="no text yet") == []


async def test_check(alice):
    assert "Yes" in (await alice.ask("check", first="Listen", second="silent!")).text
    reply = await alice.ask("check", first="cats", second="coat")
    assert "first: s" in reply.text
    assert "second: o" in reply.text
    assert "No" in (await alice.ask("check", first="år", second="ar", language="sv")).text
    assert "first: 6 6" in (await alice.ask("check", first="route 66", second="outer 99")).text


async def test_help_shows_every_command(discord, alice):
    reply = await alice.ask("help")
    names = {option["name"] for option in discord.commands[0]["options"]} - {"help"}
    assert names == set(re.findall(r"/anagram (\w+)", reply.text))
    assert "retain?" in (await alice.click(reply, "Read about", 3)).text


async def test_animate_posts_a_looping_gif_with_alt_text(alice, bob):
    result = await alice.ask("paper", text="dormitory", method="ngram")
    posted = await bob.click(result, "Animate")
    gif = Image.open(io.BytesIO(posted.files["anagram.gif"]))
    assert gif.n_frames > 20
    assert gif.info["loop"] == 0
    assert result.answers[0] in posted.body["attachments"][0]["description"]
    assert not posted.private
    assert result.answers[1] in (await bob.click(posted, "Animate another", 1)).text


async def test_right_click_commands(alice):
    resolved = {"users": {"45": user(45)}, "members": {"45": member(45, "Listen")}}
    assert "Silent" in (await alice.right_click("Anagram this name", 45, resolved)).answers
    said = {"id": "9", "type": 0, "channel_id": "77", "author": user(46), "content": "listen 🙂"}
    said |= {"mentions": []}
    reply = await alice.right_click("Anagram this message", 9, {"messages": {"9": said}})
    assert "Silent" in reply.answers
    long = {"messages": {"9": said | {"content": "word " * 400}}}
    assert "limit is 60" in (await alice.right_click("Anagram this message", 9, long)).text


async def test_only_managers_set_a_servers_defaults(discord):
    manager, guest = Person(discord, 2, MANAGE_SERVER), Person(discord, 2)
    assert "Manage Server" in (await guest.ask("server", private=True)).text
    assert not (await guest.ask("paper", text="listen", method="ngram")).private
    await manager.ask("server", private=True, block="SILENT")
    reply = await guest.ask("paper", text="listen", method="ngram")
    assert reply.private
    assert "Enlist" in reply.answers
    assert "Silent" not in reply.answers
    assert (
        "Silent" in (await Person(discord, 3).ask("paper", text="listen", method="ngram")).answers
    )


async def test_a_users_language_beats_the_servers(discord):
    manager = Person(discord, 4, MANAGE_SERVER)
    await manager.ask("server", language="sv")
    assert "Ser vi inte ut" in (await manager.ask("find", text="universitet")).answers
    await manager.ask("settings", language="ru")
    assert "Кот" in (await manager.ask("find", text="ток")).answers
    assert "**sv**" in (await manager.ask("settings", reset=True)).text


async def test_arbitrary_unicode_gets_an_anagram_or_a_refusal(discord):
    chance = random.Random(6)
    pieces = [*"aeiost rnl", "@everyone", "<@&1>", "http://a.b", "`", "\n# ", "\u202e", "\ud800"]

    def noise():
        junk = [chr(chance.randrange(chance.choice([0x80, 0x3000, 0x20000]))) for _ in range(2)]
        text = "".join(chance.choices(pieces + junk, k=chance.randint(1, 9)))
        return text + chance.choice(["", "", "*" * 900, "🔥" * 900])

    answered = 0
    for _ in range(40):
        person, text = Person(discord, 5, MANAGE_SERVER), noise()
        extra = {chance.choice(["include", "exclude", "starts_with", "language"]): noise()}
        found = await person.ask("paper", text=text, method="ngram", **chance.choice([{}, extra]))
        named = await person.ask("name", secret=text, **chance.choice([{}, {"prefix": noise()}]))
        replies = [
            found,
            named,
            await person.ask("check", first=text, second=noise()),
            await person.ask("history", search=chance.choice([" ", noise()])),
            await person.ask("server", block=noise(), reset=True),
        ]
        await person.complete("forget", "entry", entry=" ")
        for reply in replies:
            assert not re.search(r"@everyone|<@|://|\u202e|went wrong", reply.content)
        for answer in found.answers + named.answers:
            expected = Alphabet(LATIN).read(text).letters
            assert letters(answer) == sorted(expected)
            answered += 1
    assert answered > 50
