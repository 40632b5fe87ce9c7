"""Loops over bags of letters and n-grams, compiled by numba, and the arrays that they read."""
