"""How a piece of text looks on the page, and the one rule for whether a reader can see it."""

import re
from dataclasses import dataclass

Colour = tuple[float, ...]  # red, green and blue, from 0 to 255

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
SMALLEST = 4.5  # points; the smallest print in a contract is about 6
LEAST_CONTRAST = 32  # in any one of red, green and blue: #e0e0e0 on white falls short


@dataclass(frozen=True, slots=True)
class Look:
    """A colour of None is not known, as of a picture, or is chosen by the program to stand out. `size` is in points.

    `font` is set only for a font of symbols.
    """

    colour: Colour | None = None
    background: Colour | None = WHITE
    opacity: float = 1
    size: float = 12
    hidden: bool = False
    struck: bool = False
    raised: bool = False
    font: str = ""

    @property
    def faint(self) -> bool:
        return self.opacity * contrast(self.colour, self.background) < LEAST_CONTRAST

    @property
    def unseen(self) -> bool:
        return self.hidden or self.size < SMALLEST or self.faint


PLAIN = Look()


@dataclass(frozen=True, slots=True)
class Paper:
    """A page's size, in points."""

    width: float = 612
    height: float = 792

    def misses(self, left: float, top: float = 0, width: float = 0, height: float = 0) -> bool:
        """Whether a box lies off the page, whichever margin or paragraph its place is counted from."""
        return not (-self.width / 3 - width < left < self.width and -self.height - height < top < self.height)


def contrast(one: Colour | None, other: Colour | None) -> float:
    return max(abs(a - b) for a, b in zip(one, other, strict=True)) if one and other else 255


def blend(colour: Colour, background: Colour | None, opacity: float) -> Colour | None:
    if opacity >= 1:
        return colour
    return background and tuple(opacity * a + (1 - opacity) * b for a, b in zip(colour, background, strict=True))


def hex_colour(text: str | None) -> Colour | None:
    found = re.match("#?([0-9a-fA-F]{6})", text or "")
    return tuple(bytes.fromhex(found[1])) if found else None


_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}


def points(text: str | None, default: float = 0, **units: float) -> float:
    """A length such as 2.5cm. `units` gives the worth of others, among them `percent` and a `bare` number."""
    found = re.fullmatch(r"([-+]?[0-9]*\.?[0-9]+(?:e[-+]?[0-9]{1,2})?)([a-z%]*)", (text or "").strip())
    if not found:
        return default
    worth = (_POINTS | {"bare": 1} | units).get({"": "bare", "%": "percent"}.get(found[2], found[2]))
    return default if worth is None else float(found[1]) * worth
