"""Solving puzzles, near anagrams and building by hand."""

from tests.helpers import letters, words
from tests.standin.server import member, user


async def test_solve_counts_its_answers_and_pages_through_them(alice, bob):
    result = await alice.ask("solve", letters="retain?", count=10)
    first = result.text
    assert "certain (c)" in first
    assert " answers, 1–10" in first
    copy = await bob.click(result, "More")
    assert (copy.private, result.text) == (True, first)
    assert "11–20" in (await alice.click(result, "More")).text
    assert (await alice.click(result, "Back")).text == first
    call = await alice.start("solve", letters="stone", pattern="s??")
    assert "you gave 5" in (await call.reply()).text
    assert call.original.private


async def test_solve_keeps_a_usernames_secret(alice, bob):
    name = (await alice.ask("name", secret="marzipan")).answers[0]
    assert "marzipan" in (await alice.ask("solve", letters=name, private=True)).text
    assert "marzipan" not in (await bob.ask("solve", letters=name, partial=True)).text


async def test_a_members_short_name_is_no_dead_end(alice):
    resolved = {
        "users": {"48": user(48, "Samuel Stone")},
        "members": {"48": member(48, "[MOD] Samツ (he/him)")},
    }
    result = await alice.right_click("Anagram this name", 48, resolved)
    assert "Anagrams of **Sam**" in result.text
    assert "Sam + e: Same" in result.text
    assert "left out the decoration" in result.text
    other = await alice.click(result, "Try another name")
    assert list(map(letters, other.answers)) == [letters("Samuel Stone")] * 5


async def test_building_by_hand(alice, bob):
    async def finished(message):
        call = max(alice.server.calls.values(), key=lambda call: call.id)
        await call.until(lambda: "Looking" not in message.text)
        return message

    result = await alice.ask("paper", text="William Shakespeare", method="ngram", include="I")
    assert "-# include: I" in result.text
    draft = await finished(await alice.click(result, "Build"))
    assert draft.private
    assert "Your words: **I**" in draft.text
    picked = draft.controls["Add a word"]["options"][3]["value"]
    await finished(await alice.click(draft, "Add a word", 3))
    assert draft.answers
    assert all(words(picked)[0] in words(answer) for answer in draft.answers)
    await finished(await alice.click(draft, "Undo"))
    assert "needs a z" in (await alice.fill(draft, "Type a word", word="zap")).text
    await finished(await alice.fill(draft, "Type a word", word="weakish speller"))
    assert "Letters left: `a a m`" in draft.text
    assert sorted(words(draft.answers[0])) == ["a", "am", "i", "speller", "weakish"]
    await finished(await alice.click(draft, "Undo"))
    await finished(await alice.click(draft, "Undo"))
    await finished(await alice.fill(draft, "Type a word", word="am a weakish speller"))
    assert draft.answers[0] == "I am a weakish speller"
    assert "someone else's" in (await bob.click(draft, "Undo")).text
    assert "is saved" in (await alice.click(draft, "Save a favorite")).text
    posted = await alice.click(draft, "Post one, with your text")
    assert not posted.private
    assert "**I am a weakish speller**, an anagram of William Shakespeare" in posted.text
