"""Someone using Discord: typing commands, clicking and filling in forms."""

import itertools

from tests.standin import rules
from tests.standin.calls import Call
from tests.standin.server import APPLICATION, member, payload, user

MANAGE_SERVER = 1 << 5
_ids = itertools.count(5 * 10**17)


class Person:
    """A new user, in a server unless `guild` is None."""

    def __init__(self, server, guild=1, permissions=0, shard=0, id=None):
        self.server, self.guild, self.permissions, self.shard = server, guild, permissions, shard
        self.id = id or next(_ids)
        self.file_limit = rules.FILE_LIMIT
        self.locale = "en-US"
        self.overruled = False  # they use the app from their account, and may not in public

    async def _send(self, kind, data, clicked=None, faults=()):
        call = Call(next(self.server.ids), self.id, self.guild, kind, clicked, faults=list(faults))
        call.overruled = self.overruled
        self.server.calls[call.id] = call
        event = {
            "id": str(call.id),
            "application_id": APPLICATION,
            "type": kind,
            "token": f"token-{call.id}",
            "version": 1,
            "locale": self.locale,
            "attachment_size_limit": self.file_limit,
            "data": data,
        }
        if self.guild:
            event |= {
                "guild_id": str(self.guild),
                "member": member(self.id, permissions=self.permissions),
                "channel": {"id": "77", "type": 0, "name": "general", "position": 0},
                "authorizing_integration_owners": {"0": str(self.guild)},
            }
        else:
            event |= {"user": user(self.id), "channel": {"id": "77", "type": 1}}
        if clicked:
            event["message"] = payload(clicked)
        await self.server.dispatch("INTERACTION_CREATE", event, self.shard)
        return call

    def _slash(self, name, values, focused=None):
        """Only what the bot has registered can be typed."""
        (group,) = (c for c in self.server.commands if c["name"] == "anagram")
        (command,) = (option for option in group["options"] if option["name"] == name)
        types = {option["name"]: option["type"] for option in command.get("options", [])}
        options = [
            {"name": option, "type": types[option], "value": value, "focused": key == focused}
            for key, value in values.items()
            if (option := key.replace("_", "-"))
        ]
        sub = {"name": name, "type": 1, "options": options}
        return {"id": "1", "name": "anagram", "type": 1, "options": [sub]}

    async def start(self, command, faults=(), resolved=None, **values):
        data = self._slash(command, values) | {"resolved": resolved or {}}
        return await self._send(2, data, faults=faults)

    async def ask(self, command, **values):
        return await (await self.start(command, **values)).reply()

    async def complete(self, command, focused, **values):
        call = await self._send(4, self._slash(command, values, focused))
        return (await call.data())["choices"]

    async def right_click(self, name, target, resolved):
        (command,) = (c for c in self.server.commands if c["name"] == name)
        data = {"id": "1", "name": name, "type": command["type"], "target_id": str(target)}
        return await (await self._send(2, data | {"resolved": resolved})).reply()

    async def press(self, message, label, choice=0):
        control = message.controls[label]
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        if "options" in control:
            data["values"] = [control["options"][choice]["value"]]
        return await self._send(3, data, message)

    async def click(self, message, label, choice=0):
        return await (await self.press(message, label, choice)).reply()

    async def submit(self, message, form, **values):
        boxes = [label["component"] for label in form["components"]]
        filled = [
            {
                "type": 18,
                "component": box | {"value": values.get(box["custom_id"], box.get("value", ""))},
            }
            for box in boxes
        ]
        call = await self._send(5, {"custom_id": form["custom_id"], "components": filled}, message)
        return await call.reply()

    async def fill(self, message, label, **values):
        form = await (await self.press(message, label)).data()
        return await self.submit(message, form, **values)

    async def favorite(self, result, choice=0):
        """Save an answer, and open it."""
        return await self.click(await self.click(result, "Save a favorite", choice), "Open")
