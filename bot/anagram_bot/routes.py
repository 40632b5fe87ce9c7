"""From a button, menu or form back to the function that handles it."""

from collections.abc import Awaitable, Callable
from typing import Any, cast

from anagram_bot import finding, privacy, rating, results, sharing, shelves
from anagram_bot.reply import Reply
from anagram_engine.errors import Refusal

# Messages outlive releases, so an action keeps its name and the order of its arguments.
ACTIONS: dict[str, Callable[..., Awaitable[None]]] = {
    "animate": results.animation,
    "cancel": finding.cancel,
    "erase": privacy.erase,
    "forget": privacy.forget,
    "guess": sharing.guess,
    "guessed": sharing.guessed,
    "keep": privacy.keep,
    "more": shelves.more,
    "note": shelves.note,
    "noted": shelves.noted,
    "open": shelves.open_entry,
    "post": sharing.post,
    "rate": rating.rate,
    "refine": finding.refine,
    "refined": finding.refined,
    "riddle": sharing.riddle,
    "save": results.save,
    "turn": shelves.turn,
}


async def dispatch(reply: Reply) -> None:
    data = cast(dict[str, Any], reply.interaction.data)
    action, *arguments = data["custom_id"].split(":")
    if action not in ACTIONS:
        raise Refusal("That button no longer works. Run the command again.")
    boxes = [label["component"] for label in data.get("components", [])]
    fields = {box["custom_id"]: (box.get("value") or "").strip() for box in boxes}
    await ACTIONS[action](reply, *arguments, *data.get("values", []), **fields)
