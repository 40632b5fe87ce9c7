"""A result's message, for `find` and `name` alike."""

from anagram_bot.views.pages import Page, button, menu
from anagram_bot.views.wording import NOT_A_SAFE, escaped
from anagram_db.entries import Entry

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


def result_page(entry: Entry, start: int = 0, unsaved: str = "") -> Page:
    """`unsaved` says why the entry is not stored, which leaves controls nothing to refer to."""
    is_find = entry.kind == "find"
    title = f"Anagrams of **{escaped(entry.text)}**" if is_find else "Names that hide your secret"
    remarks = [*entry.remarks, "" if is_find else NOT_A_SAFE, unsaved]
    content = "\n".join([title, *listing(entry, start), *(f"-# {r}" for r in remarks if r)])
    if unsaved:
        return Page(content)
    count, total, controls = entry.options["count"], len(visible(entry)), []
    if start:
        controls.append(button("Back", "more", entry.id, max(start - count, 0)))
    if start + count < (total if is_find else MAX_NAMES):
        controls.append(button("More", "more", entry.id, min(start + count, total)))
    if is_find:
        controls.append(button("Refine", "refine", entry.id))
    if answers := shown(entry, start):
        controls.append(button("Animate", "animate", entry.id, answers[0][0]))
        controls.append(menu("Save a favorite", answers, "save", entry.id))
    return Page(content, controls)
