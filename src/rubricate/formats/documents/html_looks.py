"""How a browser shows an element: the page's own style sheets, its attributes, and what it inherits."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from rubricate.formats.documents.look import BLACK, SMALLEST, Colour, Look, blend, points
from rubricate.formats.documents.symbols import symbol_font

Declarations = dict[str, str]

PAGE = Look(BLACK)
_SCREEN = (1440, 810)  # points
_FAR = 375  # points to the left or above; no layout pulls an element this far
_SIZES = {"xx-small": 7, "x-small": 7.5, "small": 10, "medium": 12, "large": 13.5, "x-large": 18, "xx-large": 24}
_BY_TAG = {
    **dict.fromkeys(("s", "strike", "del"), "text-decoration:line-through"),
    **dict.fromkeys(("small", "sub"), "font-size:smaller"),
    "sup": "font-size:smaller;vertical-align:super",
    **dict.fromkeys(("pre", "textarea"), "white-space:pre"),
    "mark": "color:black;background:yellow",
    "a": "color:blue",
}
_BY_ATTRIBUTE = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
_BY_ATTRIBUTE |= {"fill": "color", "mathcolor": "color", "mathsize": "font-size"}  # in SVG and MathML
_BY_ATTRIBUTE |= {name: name for name in ("font-size", "opacity", "visibility", "display", "transform")}
_SAME = {"fill": "color", "background-color": "background", "text-decoration-line": "text-decoration"}
_OTHER_MEDIA = re.compile(r"^(?!.*screen).*print|max-|: ?dark|speech|\bnot\b")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:[5-9]\d|100)%\)|circle\(0[a-z%]*\)")


class Cascade:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._rules = cssselect2.Matcher()
        self._written: dict[str, tuple[Declarations, Declarations]] = {}
        for sheet in sheets:
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))

    def declarations(self, element: Any, inherited: Declarations) -> Declarations:
        """From the weakest source to the strongest. Of what is `inherited`, only variables are handed on here."""
        attributes: Mapping[str, str] = element.etree_element.attrib
        found = {name: value for name, value in inherited.items() if name.startswith("--")}
        found |= self._parsed(_BY_TAG.get(element.local_name, ""))[0]
        found |= {
            name: re.sub("^(?=[0-9a-f]{6}$)", "#", attributes[key].strip().lower())
            for key, name in _BY_ATTRIBUTE.items()
            if key in attributes and (key, element.local_name) != ("color", "hr")
        }
        if "hidden" in attributes:
            found["display"] = "none"
        blocks = [block for _, _, pseudo, block in self._rules.match(element) if not pseudo]
        for layer in zip(*blocks, self._parsed(attributes.get("style", "")), strict=True):
            for block in layer:
                found |= block
        return {
            name: _VARIABLE.sub(lambda use: found.get(use[1], use[2] or ""), value)[:1000].strip()
            for name, value in found.items()
        }

    def _parsed(self, style: str) -> tuple[Declarations, Declarations]:
        if style not in self._written:
            self._written[style] = _block(style)
        return self._written[style]

    def _add(self, rules: list[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                block = _block(rule.content)
                with suppress(cssselect2.SelectorError):
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._rules.add_selector(selector, block)
            elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer"):
                inside = rule.content if on_screen(tinycss2.serialize(rule.prelude)) else None
                self._add(tinycss2.parse_rule_list(inside or [], skip_comments=True, skip_whitespace=True))


def on_screen(media: str) -> bool:
    return not _OTHER_MEDIA.search(media.lower())


def look_of(css: Declarations, around: Look) -> Look:
    """All but `visibility`, which an element inside can take back."""
    if not css:
        return around
    size = _size(css.get("font-size", ""), around.size)
    colour, alpha = _colour(css.get("-webkit-text-fill-color") or css.get("color", "")) or (around.colour, 1)
    background = around.background
    fill = f"{css.get('background', '')} {css.get('background-image', '')}"
    if "url(" in fill or "gradient(" in fill or css.get("color-scheme") == "dark":
        background = None
    elif own := (colour, alpha) if "currentcolor" in fill else _colour(fill):
        background = blend(own[0], background, own[1]) if own[0] else None
    outlined = css.get("text-shadow", "none") != "none" or "-webkit-text-stroke" in css
    if outlined or "text" in (css.get("background-clip"), css.get("-webkit-background-clip")):
        colour = None
    elif colour:
        colour = blend(colour, background, alpha)
    opacity = around.opacity * min(1, points(css.get("opacity"), 1, percent=0.01))
    opacity *= min([1, *(points(share, 1, percent=0.01) for share in _arguments(css.get("filter", ""), "opacity"))])
    hidden = around.hidden or css.get("display") == "none" or _out_of_sight(css, size) or (not alpha and not background)
    struck = around.struck or "line-through" in css.get("text-decoration", "")
    raised = around.raised or css.get("vertical-align") == "super"
    font = symbol_font(css["font-family"]) if "font-family" in css else around.font
    return Look(colour, background, opacity, size, hidden, struck, raised, font)


def angle_in(css: Declarations) -> float:
    turns = [*_arguments(css.get("transform", ""), "rotate"), css.get("rotate")]
    return sum(points(turn, deg=1, turn=360) for turn in turns)


def _out_of_sight(css: Declarations, size: float) -> bool:
    """Moved off the page, cut away, or shrunk."""

    def length(text: str | None, default: float = 0) -> float:
        return points(text, default, em=size, rem=12, vw=_SCREEN[0] / 100, vh=_SCREEN[1] / 100, percent=4, bare=0.75)

    transform = css.get("transform", "")
    placed = css.get("position") in ("absolute", "fixed", "relative")
    across = [css.get(name) for name in ("text-indent", "margin-left", *["left", "right"] * placed)]
    across += [shift for shift in _arguments(transform, "translate[xy]?") if "%" not in shift]
    down = [css.get(name) for name in ("margin-top", *["top"] * placed)]
    clips = any(css.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    room = min(length(css.get(name), SMALLEST) for name in ("height", "max-height", "width", "max-width"))
    scales = [*_arguments(transform, "scale[xy]?"), *css.get("scale", "").split(), css.get("zoom")]
    return (
        min(map(length, across + down)) < -_FAR
        or max(map(length, across)) > _SCREEN[0]
        or (clips and room < SMALLEST)
        or bool(_CLIPPED.match(css.get("clip-path") or css.get("clip", "")))
        or any(abs(points(scale, 1, percent=0.01)) * size < SMALLEST <= size for scale in scales)
    )


def _arguments(value: str, function: str) -> Iterator[str]:
    return (part for found in re.findall(rf"{function}\(([^()]*)\)", value) for part in found.split(","))


def _size(value: str, inherited: float) -> float:
    relative = {"smaller": inherited / 1.2, "larger": inherited * 1.2, "initial": PAGE.size}
    units = {"em": inherited, "ex": inherited / 2, "percent": inherited / 100, "rem": 12, "vw": _SCREEN[0] / 100}
    return (_SIZES | relative).get(value) or points(value, PAGE.size if "(" in value else inherited, bare=0.75, **units)


def _colour(value: str) -> tuple[Colour | None, float] | None:
    """The first colour in a value, and its opacity."""
    for token in tinycss2.parse_component_value_list(value.strip()):
        if (found := parse_color(token)) and not isinstance(found, str):
            with suppress(NotImplementedError):
                return tuple(255 * (part or 0) for part in found.to("srgb").coordinates), found.alpha
            return None, found.alpha
    return None


def _block(source: Any) -> tuple[Declarations, Declarations]:
    """The ordinary declarations, and the important ones."""
    blocks: tuple[Declarations, Declarations] = {}, {}
    for part in tinycss2.parse_blocks_contents(source):
        if part.type == "declaration":
            name, value = part.lower_name, tinycss2.serialize(t for t in part.value if t.type != "comment").lower()
            if name == "font" and (size := re.search(r"(?<!\S)(?:[0-9.]+[a-z%]+|0)(?![^\s/])", value)):
                name, value = "font-size", size[0]
            blocks[part.important][_SAME.get(name, name)] = value.strip()
    return blocks
