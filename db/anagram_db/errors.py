"""What storage raises when it has something to tell a person."""


class StorageError(Exception):
    """The database or its key cannot be used. The message says how to mend it."""


class Full(Exception):
    """A user has as many entries of one kind as are allowed."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
