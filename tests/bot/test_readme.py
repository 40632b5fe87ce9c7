import re
from pathlib import Path

from tests.helpers import letters, words

README = (Path(__file__).parents[2] / "README.md").read_text()


async def test_the_readmes_table_shows_what_the_bot_says(alice):
    rows = re.findall(r"^\| `/anagram (\w+) (.*)` \| (.*) \|$", README, re.M)
    assert len(rows) >= 3
    for command, typed, promised in rows:
        options = dict(re.findall(r"(\w+): (.*?)(?= \w+:|$)", typed))
        answers = (await alice.ask(command, **options)).answers
        if command == "name":  # which are random
            assert letters(answers[0]) == letters(promised)
        else:  # another processor's rounding may change their order
            assert words(promised) in map(words, answers)
