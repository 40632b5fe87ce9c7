"""Storage for the bot: the result cache, users' entries and preferences, encrypted at rest."""
