"""A keyed hash of each username's letters, by which a `find` knows a name that the bot made."""

from contextlib import suppress

from alembic import context, op
from sqlalchemy import Column, LargeBinary, bindparam, column, select, table

from anagram_db.entries import letters_digest, opened
from anagram_db.errors import Unreadable

revision = "0002"
down_revision = "0001"

BATCH = 2000  # rows


def upgrade() -> None:
    op.add_column("entries", Column("letters", LargeBinary))
    entries = table("entries", *map(column, ["id", "owner", "body", "letters"]))
    connection, vault, last = op.get_bind(), context.config.attributes["vault"], ""
    by_id = select(entries).order_by(entries.c.id).limit(BATCH)
    fill = entries.update().where(entries.c.id == bindparam("which"))
    while rows := connection.execute(by_id.where(entries.c.id > last)).all():
        changes = []
        for row in rows:
            with suppress(Unreadable):
                if digest := letters_digest(opened(row, vault), vault):
                    changes.append({"which": row.id, "letters": digest})
        if changes:
            connection.execute(fill, changes)
        last = rows[-1].id
    op.create_index("ix_entries_letters", "entries", ["letters"])
