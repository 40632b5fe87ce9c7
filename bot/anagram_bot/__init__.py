"""The Discord bot and the `anagram` command. Each folder imports only those after it:

`cli`, `app`, `handlers`, `runtime`, `views`.
"""
