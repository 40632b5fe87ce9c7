"""A riddle's message, while it is open and once it has ended."""

from discord import ButtonStyle

from anagram_bot.views.pages import Control, Page, button
from anagram_bot.views.wording import escaped
from anagram_db.entries import Entry
from anagram_engine.letters import Alphabet
from anagram_engine.riddles import MAX_HINTS, POINTS, uncovered


def question(riddle: Entry) -> str:
    asker = f"<@{riddle.user}> asks: what" if riddle.shelf == "riddles" else "What"
    return f"🧩 {asker} is **{escaped(riddle.answers[0])}** an anagram of?"


def open_riddle(riddle: Entry, alphabet: Alphabet) -> Page:
    """The daily riddle has no place. It is played alone, so nobody can reveal it."""
    words = uncovered(alphabet.read(riddle.text), riddle.hints)
    pattern = alphabet.upper("   ".join(map(" ".join, words)))
    lengths = ",".join(str(len(word)) for word in words)
    facts = [escaped(riddle.category, 50), riddle.difficulty, f"{POINTS[riddle.hints]} points"]
    lines = [question(riddle), f"`{pattern}` ({lengths})", f"-# {' · '.join(filter(None, facts))}"]
    controls = [button("Guess", "guess", riddle.id, style=ButtonStyle.primary)]
    if riddle.hints < MAX_HINTS:
        controls.append(button("Hint", "hint", riddle.id, riddle.hints))
    if riddle.place:
        controls.append(button("Reveal", "reveal", riddle.id))
    return Page("\n".join(lines), controls)


def ended_riddle(riddle: Entry, how: str) -> Page:
    return Page(f"{question(riddle)}\n**{escaped(riddle.text)}**. {how}", [next_button(riddle)])


def next_button(riddle: Entry) -> Control:
    """It carries the game's settings, which a stored riddle would not outlast."""
    return button(
        "Next", "next", riddle.id, *riddle.options.get("game", []), style=ButtonStyle.primary
    )
