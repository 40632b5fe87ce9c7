"""What storage raises when it has something to tell a person."""


class StorageError(Exception):
    """The database or its key cannot be used. The message says how to mend it."""


class NotSetUp(StorageError):
    """The database has no tables at all."""


class WrongKey(StorageError):
    """The key is not the one that the database was encrypted with."""


class StaleKey(StorageError):
    """The database's key has changed since this process opened it."""


class Unreadable(StorageError):
    """A sealed value is damaged."""


class Full(Exception):
    """A user has as many entries of one kind as are allowed."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
