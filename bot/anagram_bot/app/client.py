"""The bot's process: start-up, the connection to Discord, and a clean stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord
from discord import app_commands

from anagram_bot.app import registration
from anagram_bot.app.serving import serve
from anagram_bot.app.translating import Descriptions
from anagram_bot.runtime import logs, monitoring
from anagram_bot.runtime.reply import NETWORK_FAULTS, STORAGE_FAULTS
from anagram_bot.runtime.services import Services
from anagram_bot.settings import Settings
from anagram_bot.storage import opened
from anagram_engine.errors import Unavailable
from anagram_engine.query import Query

log = logging.getLogger(__name__)

GRACE = 6.0  # seconds for replies under way to finish at a stop
REFRESH = 30.0  # seconds between looks for other processes' preferences, and tries at the model
ASKED = discord.Permissions(attach_files=True)  # for Animate; other replies need no permission


def make_client(settings: Settings) -> discord.Client:
    intents, nobody = discord.Intents(guilds=True), discord.AllowedMentions.none()
    if settings.shard_count is None:
        return discord.Client(intents=intents, allowed_mentions=nobody, max_messages=None)
    return discord.AutoShardedClient(
        intents=intents,
        allowed_mentions=nobody,
        max_messages=None,
        shard_count=settings.shard_count,
        shard_ids=settings.shard_ids,  # type: ignore[arg-type]
    )


def token(settings: Settings) -> str:
    if settings.token is None:
        raise Unavailable(
            "DISCORD_TOKEN is not set. Copy the token from your application's Bot page at "
            "https://discord.com/developers/applications."
        )
    return settings.token.get_secret_value()


async def log_in(client: discord.Client, settings: Settings) -> None:
    try:
        await client.login(token(settings))
    except discord.LoginFailure, ValueError:  # a ValueError: it cannot even be a header
        raise Unavailable(
            "Discord refused DISCORD_TOKEN. Reset it on your application's Bot page, and copy it."
        ) from None
    except (aiohttp.ClientError, discord.HTTPException, OSError) as error:
        raise Unavailable(f"Discord cannot be reached ({error}). Check the network.") from None


def run(settings: Settings) -> None:
    token(settings)
    sys.setswitchinterval(0.001)  # a search's Python must hand the event loop its turn promptly
    # Unlike asyncio.run, this does not wait for worker threads, which may be mid-download.
    asyncio.new_event_loop().run_until_complete(_run(settings))


async def _run(settings: Settings) -> None:
    logs.set_up(settings.log_level)
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(opened(settings))
        client = await stack.enter_async_context(make_client(settings))
        await log_in(client, settings)
        services = Services(settings, database)
        await services.preferences.refresh()
        query = Query("warm up the models", language=settings.language)
        _ = services.engine.prepare(query).key  # slow imports, before anyone is waiting
        await _install(client, services)

        def is_ready() -> bool:
            return services.warm and client.is_ready() and not services.stopping

        monitoring.QUEUE_DEPTH.set_function(lambda: len(services.executor))
        health = monitoring.serving(settings.health_host, settings.health_port, is_ready)
        await stack.enter_async_context(health)

        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        jobs = _connect(client), stop.wait(), monitoring.watch_lag(), _tend(services, query)
        tasks = [asyncio.create_task(job) for job in jobs]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await _drain(services)
        for task in tasks:
            task.cancel()
        for task in ended:
            task.result()


async def _install(client: discord.Client, services: Services) -> None:
    tree = app_commands.CommandTree(
        client,
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        ),
    )
    registration.register(tree, services)
    await tree.set_translator(Descriptions())

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type in (kinds.component, kinds.modal_submit):
            await serve(services, interaction, registration.dispatch)

    if 0 in (services.settings.shard_ids or [0]):
        try:
            await tree.sync()
        except discord.HTTPException as error:
            log.error(
                "Discord did not take the command list (%s). On the application's Installation "
                "page, tick both User Install and Guild Install, then restart.",
                logs.describe(error),
            )
    link = f"https://discord.com/oauth2/authorize?client_id={client.application_id}"
    log.info(
        "Invite me to a server: %s&scope=bot+applications.commands&permissions=%d",
        link,
        ASKED.value,
    )
    log.info("Or to your account: %s&scope=applications.commands&integration_type=1", link)


async def _connect(client: discord.Client) -> None:
    if isinstance(client, discord.AutoShardedClient):
        await _wait_for_connections(client)
    try:
        await client.connect()
    except AttributeError:
        if client.ws:
            raise
        # discord.py tries to resume a connection that it never had.
        raise Unavailable("Discord's gateway cannot be reached. Check the network.") from None
    except discord.ConnectionClosed as closed:
        advice = "Set ANAGRAM_SHARD_COUNT." if closed.code == 4011 else "Run `anagram doctor`."
        raise Unavailable(f"Discord closed the gateway with code {closed.code}. {advice}") from None


async def _wait_for_connections(client: discord.AutoShardedClient) -> None:
    """Each shard spends one of the day's connections, and Discord resets a token that runs out."""
    with suppress(*NETWORK_FAULTS, discord.GatewayNotFound):
        limits = await client.fetch_session_start_limits()
        if limits.remaining <= client.shard_count:
            seconds = limits.reset_after / 1000
            log.error(
                "Only %d connections are left today. Waiting %d s.", limits.remaining, seconds
            )
            await asyncio.sleep(seconds)


async def _tend(services: Services, query: Query) -> None:
    """Load the models until that works, and keep the preferences current."""
    language = services.engine.languages[query.language]
    await asyncio.to_thread(lambda: language.letter_model.syllables)
    await asyncio.to_thread(lambda: language.word_list.prepare())
    while True:
        if not services.warm:
            try:
                search = services.engine.prepare(query)
                await asyncio.to_thread(search.load)  # which may be a long download
                ticket = services.executor.submit("start-up", search)
                await asyncio.wrap_future(ticket.future)
                gc.freeze()  # or each full collection would stall the event loop on torch's objects
                services.warm = True
                log.info("Ready to search, on %s", services.engine.models.device)
            except Exception as error:
                log.error("Not ready to search: %s", logs.describe(error))
        await asyncio.sleep(REFRESH)
        with suppress(*STORAGE_FAULTS):
            await services.preferences.refresh()


async def _drain(services: Services) -> None:
    """Cancel the searches, and let every reply replace its "thinking"."""
    log.info("Stopping")
    services.stopping = True
    services.executor.close(timeout=0)
    with suppress(TimeoutError):
        async with asyncio.timeout(GRACE):
            while services.requests:
                await asyncio.sleep(0.02)
