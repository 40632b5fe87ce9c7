"""Logging that cannot quote a user: any text might be a secret."""

import asyncio
import logging
import traceback
from typing import Any

import discord
from sqlalchemy.exc import DBAPIError

from anagram_db.errors import StorageError
from anagram_engine.errors import Unavailable


def describe(error: BaseException) -> str:
    """An exception's type, with its message only where that is known to hold nobody's text."""
    kind = type(error).__name__
    if isinstance(error, discord.HTTPException):
        return f"{kind}: HTTP {error.status}, code {error.code}"
    if isinstance(error, DBAPIError):  # whatever the database saw was hashed or sealed
        return f"{kind}: {error.orig}"
    return f"{kind}: {error}" if isinstance(error, Unavailable | StorageError | OSError) else kind


class _Discreet(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        error = ei[1]
        own = "".join(traceback.format_tb(error.__traceback__)) + describe(error)
        cause = error.__cause__
        return f"{self.formatException((None, cause))}\nwhich caused:\n{own}" if cause else own


def set_up(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Libraries stay at WARNING: below it, discord.py writes whole commands and their tokens.
    logging.basicConfig(level=max(logging.WARNING, getattr(logging, level)), handlers=[handler])
    logging.getLogger("anagram_bot").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

    def unhandled(_: object, context: dict[str, Any]) -> None:
        """asyncio's own handler prints the failed task, exception message and all."""
        logging.getLogger(__name__).error("Unhandled error", exc_info=context.get("exception"))

    asyncio.get_running_loop().set_exception_handler(unhandled)
