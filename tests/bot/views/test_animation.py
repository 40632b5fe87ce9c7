import io

import pytest
from PIL import Image, ImageSequence

from anagram_bot.views.animation import animate
from anagram_engine.letters import LATIN, Alphabet


@pytest.mark.parametrize(
    ("source", "answer"),
    [("tea", "Eat"), ("a " * 60, "A " * 60), ("wm" * 30, "Mw" * 30), ("it is 182", "Sit, I182?")],
    ids=["short", "words", "word", "marks"],
)
def test_no_frame_clips_a_letter(source, answer):
    data = animate(source, answer, Alphabet(LATIN))
    assert len(data) < 2 * 2**20
    for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data))):
        left, top, right, bottom = frame.convert("L").point(lambda v: v > 128).getbbox()
        assert 0 < left < right < frame.width
        assert 0 < top < bottom < frame.height
