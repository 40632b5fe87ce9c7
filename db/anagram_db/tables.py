"""The schema. Change it together with a new step in `migrations/versions`."""

from sqlalchemy import BigInteger, Boolean, Column, Index, LargeBinary, MetaData, String, Table

metadata = MetaData()

# One row: the keyed hash of a fixed text, by which a wrong key is noticed.
key_check = Table("key_check", metadata, Column("digest", LargeBinary, primary_key=True))

cache = Table(
    "cache",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("used", BigInteger, nullable=False, index=True),  # microseconds since 1970
    Column("value", LargeBinary, nullable=False),
)

entries = Table(
    "entries",
    metadata,
    Column("id", String(32), primary_key=True),  # random, since buttons show it to everyone
    Column("owner", LargeBinary, nullable=False),
    Column("shelf", String(16), nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("solved", Boolean, nullable=False),
    Column("cache_key", LargeBinary),  # so that forgetting an entry forgets its cached result
    Column("letters", LargeBinary, index=True),  # of a username, so that a `find` can know it
    Column("place", LargeBinary, index=True),  # where a riddle was posted
    Column("label", LargeBinary, nullable=False),  # the short text that a search reads
    Column("body", LargeBinary, nullable=False),
    Index("ix_entries_shelf", "owner", "shelf", "created"),
)

preferences = Table(
    "preferences",
    metadata,
    Column("scope", LargeBinary, primary_key=True),  # a user or a server
    Column("body", LargeBinary, nullable=False),
)

scores = Table(
    "scores",
    metadata,
    Column("owner", LargeBinary, primary_key=True),
    Column("place", LargeBinary, primary_key=True, index=True),
    Column("body", LargeBinary, nullable=False),
)
