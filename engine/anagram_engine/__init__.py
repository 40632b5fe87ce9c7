"""Natural anagrams and secret usernames. `docs/library.md` shows the files at this level.

No `__init__.py` imports anything, so that making a username does not pay for numba or torch.
"""
