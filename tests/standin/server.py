"""A loopback stand-in for Discord's REST API and gateway, which enforces its rules."""

import asyncio
import itertools
import json
import time

from aiohttp import web

from tests.standin import rules
from tests.standin.calls import EPHEMERAL, Message

TOKEN, APPLICATION = "stand-in-token", "900000000000000001"
CALLBACK = "/interactions/{interaction_id}/{interaction_token}/callback"
WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
ORIGINAL = WEBHOOK + "/messages/@original"
COMMANDS = "/applications/{application_id}/commands"


def user(id, name=None):
    return {
        "id": str(id),
        "username": f"user{id}",
        "global_name": name,
        "discriminator": "0",
        "avatar": None,
    }


def member(id, nick=None, permissions=0):
    details = {"roles": [], "joined_at": None, "flags": 0, "permissions": str(permissions)}
    return {"user": user(id), "nick": nick, **details}


def as_json(body, status=200, **headers):
    """discord.py wants this exact content type, with no charset."""
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in", **headers}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status, code):
    return as_json({"code": code, "message": "refused", "retry_after": 0.05}, status)


def payload(message):
    metadata = {"id": "1", "type": 2, "user": user(message.author)}
    return {
        "id": str(message.id),
        "type": 20,
        "channel_id": "77",
        "author": user(APPLICATION),
        "content": message.content,
        "components": message.body.get("components") or [],
        "flags": EPHEMERAL * message.private,
        "interaction_metadata": metadata,
    }


class Server:
    def __init__(self, record=True):
        self.ids = itertools.count(10**18)
        self.calls, self.commands, self.nicknames = {}, [], {}
        self.sockets, self.resumes = {}, 0  # the open gateways, by shard
        self.connections_left, self.gateway_is_up = 1000, True
        self.violations = []
        self.traffic = [] if record else None  # (method, route, body, files, is it public)
        self._sequence = itertools.count(1)

    async def __aenter__(self):
        app = web.Application(client_max_size=25 * 2**20)
        routes = [
            ("GET", "/users/@me", self._me),
            ("GET", "/oauth2/applications/@me", self._application),
            ("GET", "/guilds/{guild}/members/{id}", self._member),
            ("GET", "/gateway/bot", self._limits),
            ("PUT", COMMANDS, self._sync),
            ("POST", CALLBACK, self._callback),
            ("POST", WEBHOOK, self._follow_up),
            ("PATCH", ORIGINAL, self._edit),
            ("DELETE", ORIGINAL, self._delete),
        ]
        app.add_routes([web.route(verb, f"/api/v10{path}", serve) for verb, path, serve in routes])
        app.add_routes([web.get("/gateway", self._gateway), web.get("/gateway/", self._gateway)])
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def dispatch(self, event, data, shard=0):
        frame = {"op": 0, "t": event, "s": next(self._sequence), "d": data}
        await self.sockets[shard].send_json(frame)

    async def connected(self, shard=0):
        async with asyncio.timeout(90):
            while shard not in self.sockets:
                await asyncio.sleep(0.02)

    async def _limits(self, _):
        limits = {"total": 1000, "remaining": self.connections_left, "max_concurrency": 1}
        limits["reset_after"] = 3_600_000
        url = f"ws://127.0.0.1:{self.port}/gateway"
        return as_json({"url": url, "shards": 1, "session_start_limit": limits})

    async def _gateway(self, request):
        if not self.gateway_is_up:
            return refusal(503, 0)
        socket, shard = web.WebSocketResponse(), None
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op, data = (body := frame.json())["op"], body["d"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                if data["intents"] & (1 << 1 | 1 << 8 | 1 << 15):
                    self.violations.append("privileged intents")
                shards = data.get("shard") or [0, 1]
                self.sockets[shard := shards[0]] = socket
                ready = {
                    "user": user(APPLICATION),
                    "guilds": [],
                    "shard": shards,
                    "session_id": str(shard),
                    "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
                    "application": {"id": APPLICATION, "flags": 0},
                }
                await self.dispatch("READY", ready, shard)
            elif op == 6:
                self.sockets[shard := int(data["session_id"])] = socket
                self.resumes += 1
                await self.dispatch("RESUMED", {}, shard)
        if self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket

    async def _me(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return refusal(401, 0)
        return as_json(user(APPLICATION))

    async def _application(self, _):
        blank = dict.fromkeys(["name", "description", "verify_key"], "")
        flags = {"bot_public": True, "bot_require_code_grant": False, "flags": 0}
        return as_json({"id": APPLICATION, "icon": None, "owner": user(1), **blank, **flags})

    async def _member(self, request):
        id = int(request.match_info["id"])
        return (
            as_json(member(id, self.nicknames[id])) if id in self.nicknames else refusal(404, 10007)
        )

    async def _sync(self, request):
        self.commands = await request.json()
        self._check(
            "put",
            COMMANDS,
            self.commands,
            {},
            True,
            (v for c in self.commands for v in rules.command(c)),
        )
        return as_json(
            [
                c | {"id": "1", "application_id": APPLICATION, "description": ""}
                for c in self.commands
            ]
        )

    def _check(self, method, route, body, files, public, broken):
        self.violations += (broken := list(broken))
        if self.traffic is not None:
            self.traffic.append((method, route, body, files, public))
        return bool(broken)

    async def _read(self, request):
        token = request.match_info.get("webhook_token") or request.match_info["interaction_token"]
        call = self.calls[int(token.removeprefix("token-"))]
        if not request.content_type.startswith("multipart"):
            return call, await request.json() if request.can_read_body else {}, {}
        form = dict(await request.post())
        body = json.loads(form.pop("payload_json"))
        return call, body, {part.filename: part.file.read() for part in form.values()}

    async def _callback(self, request):
        call, body, files = await self._read(request)
        if call.response:
            self.violations.append("answered twice")
            return refusal(400, 40060)
        if (late := time.perf_counter() - call.sent) > 3:
            self.violations.append(f"acknowledged after {late:.1f} s")
            return refusal(404, 10062)
        kind, data = body["type"], body.get("data") or {}
        private = call.overruled or bool(data.get("flags", 0) & EPHEMERAL)
        checks = {4: lambda data: rules.message(data, files), 8: rules.choices, 9: rules.modal}
        broken = checks[kind](data) if kind in checks else []
        if kind not in {2: (4, 5, 9), 3: (4, 5, 6, 9), 4: (8,), 5: (4, 5, 6)}[call.kind]:
            broken = [f"response {kind} to interaction {call.kind}"]
        if self._check("post", CALLBACK, body, files, kind in (4, 5) and not private, broken):
            return refusal(400, 50035)
        call.response, call.acknowledged, call.original = body, late, call.clicked
        if kind in (4, 5):
            call.original = Message(
                next(self.ids), call.user, private, data if kind == 4 else {}, files
            )
            call.saw(call.original)
        call.changed.set()
        return as_json({"interaction": {"id": str(call.id), "response_message_ephemeral": private}})

    def _deliver(self, call, message, method, route, body, files):
        if call.faults:
            return refusal(*call.faults.pop(0))
        if not call.response or message.deleted:
            return refusal(404, 10008 if call.response else 10015)
        broken = rules.message(body, files)
        if self._check(method, route, body, files, not message.private, broken):
            return refusal(400, 50035)
        message.body, message.files = body, files
        call.saw(message)
        return as_json(payload(message))

    async def _edit(self, request):
        call, body, files = await self._read(request)
        return self._deliver(call, call.original, "patch", ORIGINAL, body, files)

    async def _follow_up(self, request):
        call, body, files = await self._read(request)
        if call.followups == 5:
            return refusal(400, 40094)
        call.followups += 1
        private = call.overruled or bool(body.get("flags", 0) & EPHEMERAL)
        message = Message(next(self.ids), call.user, private)
        if call.original and not call.original.body:
            message = call.original  # it fills the placeholder, whatever its own flag says
        return self._deliver(call, message, "post", WEBHOOK, body, files)

    async def _delete(self, request):
        call, _, _ = await self._read(request)
        call.original.deleted = True
        call.changed.set()
        return web.Response(status=204)
