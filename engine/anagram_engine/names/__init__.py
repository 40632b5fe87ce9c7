"""How `usernames` orders a secret's letters, and what would give the secret away."""
