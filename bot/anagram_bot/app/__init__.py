"""The bot's process: connecting to Discord, and leading each interaction to its handler."""
