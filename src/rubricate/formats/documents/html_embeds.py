"""A page's elements that show something other than the text inside them: controls, equations and pictures."""

import re
from base64 import b64decode
from contextlib import suppress
from xml.etree.ElementTree import Element

from rubricate.formats.documents.equations import mathml
from rubricate.formats.documents.html_looks import Declarations
from rubricate.formats.documents.look import points
from rubricate.formats.documents.pictures import Picture

_MEDIA = ("img", "iframe", "object", "embed", "video", "audio", "canvas")
CLOSED = ("math", "select", "input", *_MEDIA)
_SENTENCE = re.compile(r"(?:\b[^\W\d]{2,}\s+){3}")
_COLUMN = 468  # points; a wider picture is shrunk to fit
_UNKNOWN = (400, 300)
_UNTYPED = ("hidden", "password", "submit", "reset", "button", "image", "file", "range", "color")


def text_of(element: Element) -> str:
    match element.tag, element.get("type", "").lower():
        case "math", _:
            return mathml(element)
        case "select", _:
            options = list(element.iter("option"))
            return " ".join(
                own.text or "" for own in [own for own in options if "selected" in own.attrib] or options[:1]
            )
        case "input", "checkbox" | "radio":
            return "☒" if "checked" in element.attrib else "☐"
        case "input", kind if kind not in _UNTYPED:
            return f" {element.get('value', '')} "
    return formula_of(element)


def formula_of(element: Element) -> str:
    """Canvas and KaTeX draw an equation, and keep its source out of sight. So a sentence there is not believed."""
    math = next(element.iter("math"), None) if element.get("class") == "katex" else None
    source = element.get("data-equation-content", "") if math is None else mathml(math)
    return "" if _SENTENCE.search(source) else source


def picture_of(element: Element, css: Declarations) -> Picture | None:
    """One that is linked is not loaded. Unless it states a size, it is taken to be a figure of the usual one."""
    is_icon = any(word in element.get("class", "") for word in ("icon", "emoji", "equation"))
    if element.tag not in (*_MEDIA, "svg") or is_icon or next(element.iter("text"), None) is not None:
        return None
    data, own = b"", None
    with suppress(ValueError):
        data = b64decode(element.get("src", "").partition(";base64,")[2])
    if data:
        from rubricate.formats.documents.pixels import decoded

        own = decoded(data)
    natural = [0.75 * side for side in own.size] if own else _UNKNOWN
    units = {"bare": 0.75, "em": 12, "rem": 12}
    width = points(css.get("width") or element.get("width"), percent=_COLUMN / 100, **units)
    height = points(css.get("height") or element.get("height"), **units)
    if element.tag == "svg" and not (width or height):
        return None
    width = width or (height * natural[0] / natural[1]) or natural[0]
    height = height or width * natural[1] / natural[0]
    scale = min(1, _COLUMN / width)
    return Picture(scale * width, scale * height, lambda: own)
