"""From a query to its answers: what it allows, the sentences found, and the judge of them."""
