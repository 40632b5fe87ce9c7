"""Players' scores, and where each riddle was posted, so that it is not solved for them there."""

from alembic import op
from sqlalchemy import Column, LargeBinary

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("entries", Column("place", LargeBinary))
    op.create_index("ix_entries_place", "entries", ["place"])
    op.create_table(
        "scores",
        Column("owner", LargeBinary, primary_key=True),
        Column("place", LargeBinary, primary_key=True, index=True),
        Column("body", LargeBinary, nullable=False),
    )
