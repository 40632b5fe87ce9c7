"""The commands' descriptions in the ready languages. Discord shows each user their own."""

import tomllib
from functools import cache
from pathlib import Path

from discord import Locale, app_commands
from discord.app_commands import TranslationContextLocation as Where

FOLDER = Path(__file__).with_name("translations")
DESCRIPTIONS = Where.group_description, Where.command_description, Where.parameter_description


@cache
def translations(locale: Locale) -> dict[str, str]:
    """By their English text."""
    file = FOLDER / f"{locale.value.partition('-')[0]}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.exists() else {}


class Descriptions(app_commands.Translator):
    """Names stay English, so that the manual and the help hold for everyone."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        return (
            translations(locale).get(string.message) if context.location in DESCRIPTIONS else None
        )
