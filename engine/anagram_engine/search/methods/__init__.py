"""The ways to search, a file for each.

A new one is a file here with a `Method` in it, and that file's name in `query.MethodName`.
"""
