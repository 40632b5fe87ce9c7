"""How the `solver` reads a puzzle, and finds every answer to it. It needs only numpy."""
