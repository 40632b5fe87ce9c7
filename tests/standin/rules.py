"""Discord's limits on what a bot may send. Each function yields the rules that a body breaks."""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

OPENAPI = Path(__file__).parents[3] / "shared" / "discord" / "openapi.json"
FILE_LIMIT = 10 * 2**20


def within(what, text, low, high):
    if not low <= (size := len((text or "").encode("utf-16-le")) // 2) <= high:
        yield f"{what} has length {size}"


def controls(body):
    return [control for row in body.get("components") or [] for control in row["components"]]


def message(body, files):
    yield from within("content", body.get("content"), 0 if files else 1, 2000)
    if body.get("allowed_mentions", {}).get("parse") != []:
        yield "mentions could ping"
    rows = body.get("components") or []
    if len(rows) > 5 or any(not 1 <= len(row["components"]) <= 5 for row in rows):
        yield "too many or too few components"
    ids = [control["custom_id"] for control in controls(body)]
    if len(ids) != len(set(ids)):
        yield "a custom_id is repeated"
    for control in controls(body):
        yield from within("custom_id", control["custom_id"], 1, 100)
        yield from within("label", control.get("label"), 0, 80)
        if control["type"] == 3 and not 1 <= len(control["options"]) <= 25:
            yield "a menu has too many or too few options"
        for option in control.get("options", []):
            yield from within("option label", option["label"], 1, 100)
            yield from within("option value", option["value"], 1, 100)
    for attachment in body.get("attachments") or []:
        yield from within("alt text", attachment.get("description"), 0, 1024)
    if any(len(data) > FILE_LIMIT for data in files.values()):
        yield "a file is too large"


def modal(body):
    yield from within("title", body["title"], 1, 45)
    yield from within("custom_id", body["custom_id"], 1, 100)
    if not 1 <= len(body["components"]) <= 5:
        yield "a form has too many or too few fields"
    for label in body["components"]:
        yield from within("label", label["label"], 1, 45)
        box = label["component"]
        yield from within("value", box.get("value"), 0, box.get("max_length", 4000))


def choices(body):
    if len(body["choices"]) > 25:
        yield "too many choices"
    for choice in body["choices"]:
        yield from within("choice name", choice["name"], 1, 100)
        yield from within("choice value", choice["value"], 1, 100)


def command(node):
    if node.get("type") == 1 or "required" in node:
        for text in node["description"], *(node.get("description_localizations") or {}).values():
            yield from within("description", text, 1, 100)
        if not re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"]):
            yield f"bad name {node['name']}"
    if len(node.get("options", [])) > 25:
        yield "too many options"
    if "contexts" in node and len("".join(_words(node))) > 8000:
        yield "a command's text is over 8000 characters"
    for option in node.get("options", []):
        yield from command(option)


def _words(node):
    """Of a text's translations, the longest counts."""
    for key in "name", "description", "value":
        translated = node.get(f"{key}_localizations") or {}
        yield max([str(node.get(key, "")), *translated.values()], key=len)
    for child in node.get("options", []) + node.get("choices", []):
        yield from _words(child)


@cache
def _validator(method, path):
    api = json.loads(OPENAPI.read_text())
    schema = api["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({**schema, "components": api["components"]})


def schema(method, path, body):
    """By Discord's published schema, which wants strings where the manual numbers new files."""
    if isinstance(body, dict) and body.get("attachments"):
        body = body | {"attachments": [a | {"id": str(a["id"])} for a in body["attachments"]]}
    yield from (error.message[:300] for error in _validator(method, path).iter_errors(body))
