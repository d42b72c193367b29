"""Makes docs/recording.gif from the real app's first launch: `make recording`. Needs the DejaVu fonts."""

import asyncio
import os
import tempfile
import time
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.style import Style
from textual.events import Key

from charrnn.engine.protocol.commands import Open
from charrnn.engine.session.worker import Worker
from charrnn.engine.values.options import Options
from charrnn.tui.app.app import CharRNNApp

SIZE, CELL, FRAME = (112, 32), (9, 18), 0.25
# Keys to press, and how many seconds to record after them.
SCRIPT = [
    ([], 13),
    (["plus"] * 16, 3),
    (["minus"] * 20, 3),
    (["4"], 1.5),
    (["left"] * 3, 2),
    (["2", *"The value of "], 1.5),
    (["tab"], 1),
    (["down"], 1),
    (["enter"], 2),
]


_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_EIGHTHS = " ▏▎▍▌▋▊▉"


@cache
def font(bold):
    return ImageFont.truetype(f"DejaVuSansMono{'-Bold' if bold else ''}.ttf", 15)


def draw_cell(pen, x, y, char, ink, style):
    """Blocks fill their cell exactly, as a terminal draws them."""
    width, height = CELL
    if char in _QUARTERS:
        for bit in range(4):
            if _QUARTERS.index(char) >> bit & 1:
                left, top = x + bit % 2 * width / 2, y + bit // 2 * height / 2
                pen.rectangle((left, top, left + width / 2, top + height / 2 - 1), ink)
    elif char in _EIGHTHS:
        pen.rectangle((x, y, x + width * _EIGHTHS.index(char) / 8, y + height - 1), ink)
    else:
        pen.text((x, y), char, ink, font(bool(style.bold)))
    if style.underline:
        pen.line((x, y + height - 2, x + width, y + height - 2), ink)


def picture(lines):
    """Lines of Rich segments, drawn cell by cell."""
    width, height = CELL
    image = Image.new("RGB", (width * sum(segment.cell_length for segment in lines[0]), height * len(lines)))
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        x, y = 0, row * height
        for text, style, _ in line:
            style = style or Style()
            back = tuple(style.bgcolor.get_truecolor()) if style.bgcolor else (0, 0, 0)
            ink = tuple(style.color.get_truecolor()) if style.color else (220, 220, 220)
            ink, back = (back, ink) if style.reverse else (ink, back)
            pen.rectangle((x, y, x + width * cell_len(text), y + height), back)
            for char in text:
                draw_cell(pen, x, y, char, ink, style)
                x += width * cell_len(char)
    return image


async def record():
    frames = []
    with Worker() as worker:
        app = CharRNNApp(worker, Open(None, Options(time="20s")))
        async with app.run_test(size=SIZE):
            while not app.state.text:
                await asyncio.sleep(0.02)
            for keys, seconds in SCRIPT:
                for key in keys:
                    app.post_message(Key(key, key if len(key) == 1 else None))
                until = time.monotonic() + seconds
                while time.monotonic() < until:
                    await asyncio.sleep(FRAME)
                    frames.append([list(strip) for strip in app.screen._compositor.render_strips()])
    return frames


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["CHARRNN_HOME"]:
        images = [picture(frame) for frame in asyncio.run(record())]
    colours = images[len(images) // 3].quantize(255)
    first, *rest = (image.quantize(palette=colours, dither=Image.Dither.NONE) for image in images)
    first.save(
        Path(__file__).with_name("recording.gif"),
        append_images=rest,
        save_all=True,
        duration=1000 * FRAME,
        loop=0,
    )
