"""The cache, users' entries and preferences, all keyed by hashes and holding sealed values."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table("key_check", Column("digest", LargeBinary, primary_key=True))
    op.create_table(
        "cache",
        Column("key", LargeBinary, primary_key=True),
        Column("used", BigInteger, nullable=False, index=True),
        Column("value", LargeBinary, nullable=False),
    )
    op.create_table(
        "entries",
        Column("id", String(32), primary_key=True),
        Column("owner", LargeBinary, nullable=False),
        Column("shelf", String(16), nullable=False),
        Column("created", BigInteger, nullable=False),
        Column("solved", Boolean, nullable=False),
        Column("cache_key", LargeBinary),
        Column("label", LargeBinary, nullable=False),
        Column("body", LargeBinary, nullable=False),
    )
    op.create_index("ix_entries_shelf", "entries", ["owner", "shelf", "created"])
    op.create_table(
        "preferences",
        Column("scope", LargeBinary, primary_key=True),
        Column("body", LargeBinary, nullable=False),
    )
