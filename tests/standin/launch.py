"""`anagram`, with discord.py pointed at the stand-in on the port in STANDIN_PORT."""

import os
import sys

import discord
import yarl

from anagram_bot.cli import main

address = f"127.0.0.1:{os.environ['STANDIN_PORT']}"
discord.http.Route.BASE = f"http://{address}/api/v10"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")

if word := os.environ.get("STANDIN_POISON"):
    # Faults that no input can cause, with messages that quote the user as real ones might.
    from anagram_engine import usernames

    generate = usernames.generate

    def poisoned(query, *arguments):
        if word in query.secret:
            raise RuntimeError(f"cannot handle {query.secret}")
        return generate(query, *arguments)

    usernames.generate = poisoned

sys.argv[0] = "anagram"
main()
