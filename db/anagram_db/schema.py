"""Which release's schema a database has, and migrating it to a later one."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from anagram_db.errors import StorageError
from anagram_db.vault import Vault

NEWEST = "head"


def _config(**attributes: object) -> Config:
    config = Config(attributes=attributes)
    config.set_main_option("script_location", "anagram_db:migrations")
    return config


def revision(connection: Connection) -> str | None:
    """None for a database that is empty or not ours."""
    found = MigrationContext.configure(connection).get_current_revision()
    known = [step.revision for step in ScriptDirectory.from_config(_config()).walk_revisions()]
    if found and found not in known:
        raise StorageError("The database is from a newer release. Upgrade.")
    return found


def migrate(connection: Connection, vault: Vault, to: str) -> None:
    if revision(connection) != to:
        command.upgrade(_config(connection=connection, vault=vault), to)
