"""What is known of a language: its words, how they are spelled, and what may not be said.

A new language is data: a file that `training` writes, and its lists in `data/blocked`.
"""
