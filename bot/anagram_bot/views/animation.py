"""A looping GIF in which a phrase's letters glide into an anagram's places."""

import io
import math
import textwrap
from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from anagram_engine.letters import Alphabet

FONT = Path(__file__).parent / "fonts" / "DejaVuSansMono-Bold.ttf"
WIDTH, MARGIN = 600, 30  # pixels
COLUMNS = 16  # at most, which keeps letters about 4 mm tall on a phone
GLIDE, FRAME, HOLD = 24, 40, (1100, 2000)  # frames; ms each; ms on the phrase and on the anagram
# Its own background, so that it looks the same in light and dark themes.
PAPER, INK, SHADES = (64, 78, 237), (255, 255, 255), 16

Cell = tuple[str, float, float]  # a character, and its column and line from the centre


def _cells(text: str) -> list[Cell]:
    lines = textwrap.wrap(text, COLUMNS)
    return [
        (character, column - len(line) / 2, row - len(lines) / 2)
        for row, line in enumerate(lines)
        for column, character in enumerate(line)
        if character != " "
    ]


def _pairs(before: list[Cell], after: list[Cell]) -> list[tuple[Cell | None, Cell | None]]:
    """Match equal characters in reading order. Punctuation with no partner fades."""
    waiting = defaultdict(list)
    for cell in reversed(before):
        waiting[cell[0]].append(cell)
    matched = [(waiting[cell[0]].pop() if waiting[cell[0]] else None, cell) for cell in after]
    pairs = [*matched, *((cell, None) for cells in waiting.values() for cell in cells)]
    return sorted(pairs, key=all)  # what fades is drawn first, or it would rub out a letter


def animate(source: str, anagram: str, alphabet: Alphabet) -> bytes:
    phrase = alphabet.read(source)
    digits = phrase.digits if alphabet.read(anagram).digits else ""
    target = "".join(alphabet.fold(c) or c for c in anagram)
    before = _cells(alphabet.upper(" ".join([*phrase.words, digits])))
    after = _cells(alphabet.upper(target))
    columns, lines = -2 * min(c[1] for c in before + after), -2 * min(c[2] for c in before + after)
    pitch = (WIDTH - 2 * MARGIN) / max(columns, 8)
    font = ImageFont.truetype(FONT, int(pitch / 0.62))
    leading = 2 * pitch
    height = int((lines + 1) * leading) + 2 * MARGIN

    def glyph(character: str) -> Image.Image:
        image = Image.new("L", (int(pitch * 1.2), int(leading)))
        ImageDraw.Draw(image).text((pitch / 2, pitch), character, 255, font, anchor="mm")
        return image

    glyphs = {character: glyph(character) for character in {cell[0] for cell in before + after}}
    palette = [
        round(paper + (ink - paper) * shade / (SHADES - 1))
        for shade in range(SHADES)
        for paper, ink in zip(PAPER, INK, strict=True)
    ]
    pairs, frames = _pairs(before, after), []
    for step in range(GLIDE + 1):
        done = (1 - math.cos(math.pi * step / GLIDE)) / 2
        frame = Image.new("L", (WIDTH, height))
        for old, new in pairs:
            start, end = old or new, new or old
            assert start and end
            x, y = (a + (b - a) * done for a, b in zip(start[1:], end[1:], strict=True))
            # Letters going right arch over those going left.
            y -= 0.7 * math.tanh((end[1] - start[1]) / 4) * math.sin(math.pi * done)
            ink = 1 if old and new else done**4 if new else (1 - done) ** 4
            at = round(WIDTH / 2 + x * pitch), round(height / 2 + y * leading)
            frame.paste(round(ink * (SHADES - 1)), at, glyphs[start[0]])
        frame.putpalette(palette)
        frames.append(frame)

    gliding = [FRAME] * (GLIDE - 1)
    back = frames[-2:0:-2]  # twice as fast
    file = io.BytesIO()
    frames[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=frames[1:] + back,
        duration=[HOLD[0], *gliding, HOLD[1], *gliding[: len(back)]],
        loop=0,
        optimize=False,
    )
    return file.getvalue()
