"""What can be told of a picture without reading it. Import this late: its libraries are slow to load."""

from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from statistics import median_low
from typing import Any

import numpy as np
from PIL import Image, ImageFilter, ImageStat

_SIDE = 1200  # pixels at most; writing on a whole page is distinct at half of it
_MOST_PIXELS = 60_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_INK = 22  # how much darker than the paper around it faint pencil is
_STRIPS = 5  # a sloping line is nearly level within one
_FEWEST_LINES = 4  # a chart has three: its title, its ticks and their label
_STROKES = 7  # that a row of pixels crosses in one word


def decoded(data: bytes) -> Image.Image | None:
    """On white paper, and small. None for a format such as EMF."""
    with suppress(Exception):  # the library lets every kind of error through
        image: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
        image.draft("RGB", (_SIDE // 2, _SIDE // 2))
        if image.width * image.height <= _MOST_PIXELS:
            image = image.convert("RGBA") if image.mode not in ("RGB", "RGBA") else image
            image.load()
            if image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255):
                paper = Image.new("RGB", image.size, "white")
                paper.paste(image, mask=image)
                image = paper
            return image.reduce(times) if (times := -(-max(image.size) // _SIDE)) > 1 else image
    return None


def is_colourful(image: Image.Image) -> bool:
    """As a view or a poster is, and paper is not."""
    _, saturation, value = image.convert("HSV").split()
    return ImageStat.Stat(saturation).median[0] > 80 and ImageStat.Stat(value).stddev[0] > 25


def mean_colour(image: Image.Image) -> tuple[float, ...]:
    return tuple(ImageStat.Stat(image).mean[:3])


def words_in(image: Image.Image) -> int:
    """About how many words of handwriting or print it shows, upright or on its side. Scattered labels are none."""
    grey = image.convert("L")
    around = grey.reduce(4).filter(ImageFilter.BoxBlur(2))
    # The threshold is found at the small size, so that one comparison is all that is done at the full one.
    is_pale = ImageStat.Stat(around).median[0] > 90
    edge = around.point([min(max(tone + (-_INK if is_pale else _INK), 0), 255) for tone in range(256)])
    tones, limits = np.asarray(grey), np.asarray(edge).repeat(4, axis=1).repeat(4, axis=0)[: grey.height, : grey.width]
    ink = tones < limits if is_pale else tones > limits
    return max(_words(ink), _words(ink.T))


def _words(ink: Any) -> int:
    """Writing is rows of pixels that cross many strokes, between rows that cross few, over most of its width."""
    starts = (ink[:, 1:] > ink[:, :-1]).view(np.uint8)
    strips = [
        _lines(strip.sum(axis=1, dtype=np.int16), strip.shape[1]) for strip in np.array_split(starts, _STRIPS, axis=1)
    ]
    written = [lines for lines in strips if len(lines) >= _FEWEST_LINES]
    return sum(map(sum, written)) // _STROKES if 2 * len(written) > _STRIPS else 0


def _lines(strokes: Any, width: int) -> list[int]:
    """The strokes in each line of one strip. Letters are about as wide as they are high, and lines evenly spaced."""
    edges = np.flatnonzero(
        np.diff(strokes > 0.4 * np.sort(strokes)[int(0.95 * len(strokes))], prepend=False, append=False)
    )
    runs = [
        (top, bottom - top, median_low(strokes[top:bottom].tolist())) for top, bottom in edges.reshape(-1, 2).tolist()
    ]
    runs = [
        (top, height, count) for top, height, count in runs if min(height, count) >= 4 and count * height > width / 3
    ]
    pitches = [
        (below - top, count)
        for (top, height, count), (below, _, _) in pairwise(runs)
        if below - top < 7 * height and strokes[top:below].min() <= count / 5
    ]
    usual = median_low(pitch for pitch, _ in pitches) if pitches else 0
    even = [count for pitch, count in pitches if abs(pitch - usual) <= usual / 4]
    return even + even[-1:]
