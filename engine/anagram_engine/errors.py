"""What the engine raises when it has something to tell a person."""


class Refusal(Exception):
    """A request that cannot be met. The message says why and what to try.

    It may quote the request, so it is shown to the person who asked and never logged.
    """


class Busy(Refusal):
    """The executor has no room for the request just now."""


class Unavailable(Exception):
    """A model or data file cannot be loaded. The message is for the operator."""


class DamagedLanguage(Unavailable):
    """A language's file cannot be read."""
