"""A result's message, for `find` and `name` alike."""

from typing import Any

from anagram_bot.views.pages import Control, Page, button, menu
from anagram_bot.views.wording import FEW_VOWELS, NOT_A_SAFE, escaped
from anagram_db.entries import Entry
from anagram_engine.language.catalog import KNOWN
from anagram_engine.options import declared
from anagram_engine.query import Query

STEERING = "rank", "include", "exclude", "starts_with", "max_words", "min_length", "names"
MAX_NAMES = 100  # from one request, More included
MOST_SHOWN = 10  # answers on a page


def visible(entry: Entry) -> list[tuple[int, str]]:
    """The answers that screening has not emptied, each with its index in the stored entry."""
    return [(index, answer) for index, answer in enumerate(entry.answers) if answer]


def shown(entry: Entry, start: int) -> list[tuple[int, str]]:
    return visible(entry)[start : start + entry.options["count"]]


def listing(entry: Entry, start: int) -> list[str]:
    """Numbered without gaps, which would show that something was left out."""
    numbered = enumerate(shown(entry, start), start + 1)
    return [f"{number}. {escaped(answer, 125)}" for number, (_, answer) in numbered]


def _steering(options: dict[str, Any]) -> str:
    """The options that narrow a search, as they would be typed."""
    in_force = [
        f"{option.label}: {escaped(str(options[option.name]), 80)}"
        for option in declared(Query)
        if option.name in STEERING and options.get(option.name, option.default) != option.default
    ]
    return " · ".join(in_force)


def result_page(entry: Entry, start: int = 0, unsaved: str = "") -> Page:
    """`unsaved` says why the entry is not stored, which leaves controls nothing to refer to."""
    is_find = entry.kind == "find"
    title = f"Anagrams of **{escaped(entry.text)}**" if is_find else "Names that hide your secret"
    lines = [title, *listing(entry, start)]
    if is_find and entry.near and not entry.answers:
        lines.append("Those letters make no exact anagram.")
    if entry.near:
        lines += [
            "With one letter more or less:" if is_find else FEW_VOWELS,
            *(f"≈ {escaped(n, 150)}" for n in entry.near),
        ]
    remarks = [*entry.remarks, _steering(entry.options) if is_find else NOT_A_SAFE, unsaved]
    lines += [f"-# {remark}" for remark in remarks if remark]
    return Page("\n".join(lines), [] if unsaved else _controls(entry, start))


def language_button(entry: Entry) -> Control:
    return button(f"Try in {KNOWN[entry.other_language].own_name}", "language", entry.id)


def _controls(entry: Entry, start: int) -> list[Control]:
    count, total, controls = entry.options["count"], len(visible(entry)), []
    if start:
        controls.append(button("Back", "more", entry.id, max(start - count, 0)))
    if entry.answers and start + count < (total if entry.kind == "find" else MAX_NAMES):
        controls.append(button("More", "more", entry.id, min(start + count, total)))
    if entry.kind == "find" and entry.answers:
        controls += [button("Refine", "refine", entry.id), button("Build", "build", entry.id)]
    if answers := shown(entry, start):
        controls.append(button("Animate", "animate", entry.id, answers[0][0]))
        controls.append(menu("Save a favorite", answers, "save", entry.id))
    if entry.other_language:
        controls.append(language_button(entry))
    if entry.other_names:
        controls.append(menu("Try another name", enumerate(entry.other_names), "rename", entry.id))
    return controls
