"""The real bot, in a process of its own."""

import asyncio
import os
import re
import signal
import sys
from pathlib import Path

import aiohttp

from tests.standin.server import TOKEN

LAUNCH = Path(__file__).with_name("launch.py")


def environment(folder, **settings):
    """None of the developer's own settings, least of all a real token."""
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("ANAGRAM_", "DISCORD_"))}
    named = {k if k.isupper() else f"ANAGRAM_{k.upper()}": str(v) for k, v in settings.items()}
    return clean | {"ANAGRAM_DATA_DIR": str(folder / "data"), "ANAGRAM_HEALTH_PORT": "0"} | named


class Bot:
    def __init__(self, server, folder, shard=0, **settings):
        self.server, self.folder, self.shard = server, folder, shard
        self.data, self.log_file = folder / "data", folder / f"bot{shard}.log"
        self.settings = {"DISCORD_TOKEN": TOKEN, "STANDIN_PORT": server.port} | settings

    async def _spawn(self, arguments, output, **settings):
        env = environment(self.folder, **self.settings | settings)
        command = sys.executable, "-P", LAUNCH, *arguments
        return await asyncio.create_subprocess_exec(
            *command, env=env, cwd=self.folder, stdout=output, stderr=output
        )

    async def command(self, *arguments, **settings):
        """Run `anagram` with this bot's settings, to its end: its status and all it printed."""
        process = await self._spawn(arguments, asyncio.subprocess.PIPE, **settings)
        async with asyncio.timeout(120):
            output = b"".join(await process.communicate())
        return process.returncode, output.decode()

    async def start(self):
        with self.log_file.open("a") as log:
            self.process = await self._spawn(["bot"], log)

    async def __aenter__(self):
        await self.start()
        waits = self.server.connected(self.shard), self.process.wait()
        tasks = [asyncio.create_task(wait) for wait in waits]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        assert self.shard in self.server.sockets, self.log
        return self

    async def __aexit__(self, *_):
        await self.stop(signal.SIGKILL)

    async def stop(self, number=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(number)
        async with asyncio.timeout(10):
            status = await self.process.wait()
        self.server.sockets.pop(self.shard, None)
        return status

    @property
    def log(self):
        return self.log_file.read_text()

    async def logged(self, text):
        async with asyncio.timeout(60):
            while text not in self.log:
                await asyncio.sleep(0.02)

    async def get(self, path):
        address = re.findall(r"metrics: (http://127\.0\.0\.1:\d+)", self.log)[-1]
        async with aiohttp.ClientSession() as session, session.get(address + path) as response:
            return response.status, await response.text()

    async def metric(self, name):
        _, text = await self.get("/metrics")
        return sum(map(float, re.findall(rf"^{re.escape(name)} (\S+)", text, re.M)))

    async def ready(self):
        async with asyncio.timeout(600):  # a first run downloads the models
            while (await self.get("/readyz"))[0] != 200:
                assert "Not ready" not in self.log, self.log
                await asyncio.sleep(0.1)
        return self
