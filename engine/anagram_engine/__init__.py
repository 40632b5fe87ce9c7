"""Natural anagrams and secret usernames. `docs/library.md` shows the entry points.

Nothing is imported here, so that making a username does not pay for numba or torch.
"""
