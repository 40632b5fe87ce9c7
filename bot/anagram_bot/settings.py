"""Every setting, read from the environment or a `.env` file. `docs/settings.md` lists them."""

from pathlib import Path
from typing import Literal, Self

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from anagram_engine.models import ModelChoice

ENV_FILE = Path(".env")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ANAGRAM_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = user_data_path("anagram", appauthor=False)
    key: SecretStr | None = None
    database_url: SecretStr | None = None
    cache_size: PositiveInt = 50_000

    language: str = "en"
    model: str | None = None
    rescorer: str | None = None
    language_models: dict[str, str] = {}
    device: str = "auto"

    queue_size: PositiveInt = 80
    searches_per_user: PositiveInt = 3
    deadline: PositiveFloat = Field(default=30, le=600)
    rate_per_minute: PositiveInt = 60

    shard_count: PositiveInt | None = None
    shards: str | None = Field(default=None, pattern=r"^\d+(-\d+)?$")
    health_host: str = "127.0.0.1"
    health_port: int = Field(default=9120, ge=0, le=65535)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    privacy_url: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.data_dir = self.data_dir.expanduser()
        if (ids := self.shard_ids) is not None and not (ids and ids[-1] < (self.shard_count or 0)):
            raise ValueError("ANAGRAM_SHARDS must be a range below ANAGRAM_SHARD_COUNT, like 0-3")
        return self

    @property
    def shard_ids(self) -> list[int] | None:
        if self.shards is None:
            return None
        first, _, last = self.shards.partition("-")
        return list(range(int(first), int(last or first) + 1))

    @property
    def languages_dir(self) -> Path:
        return self.data_dir / "languages"

    @property
    def key_file(self) -> Path:
        return self.data_dir / "key"

    @property
    def key_text(self) -> str | None:
        return self.key.get_secret_value() if self.key else None

    @property
    def database_file(self) -> Path:
        return self.data_dir / "anagram.db"

    @property
    def database(self) -> str:
        default = f"sqlite:///{self.database_file}"
        return self.database_url.get_secret_value() if self.database_url else default

    @property
    def models(self) -> ModelChoice:
        return ModelChoice(self.model, self.rescorer, self.language_models, self.device)
