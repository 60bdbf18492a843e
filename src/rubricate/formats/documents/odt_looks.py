"""How an OpenDocument file shows its text: each element's style, on top of those of the elements around it."""

import re
from dataclasses import replace

from rubricate.formats.documents.floats import Floats
from rubricate.formats.documents.look import BLACK, WHITE, Colour, Look, Paper, blend, hex_colour, points
from rubricate.formats.documents.package import MOST_ANCESTORS, Element, attribute, tag
from rubricate.formats.documents.symbols import symbol_font

SHAPES = (
    "frame",
    "custom-shape",
    "rect",
    "ellipse",
    "circle",
    "polygon",
    "path",
    "caption",
    "line",
    "connector",
    "control",
)
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"} | dict.fromkeys(SHAPES, "graphic")
_LAYERS = ("graphic", "section", "table", "table-row", "table-cell", "paragraph", "text")  # from back to front

Properties = dict[str, dict[str, str]]  # by what they apply to, such as text or paragraph


class OdtLooks:
    def __init__(self, roots: list[Element]) -> None:
        self._styles = {
            (attribute(style, "family"), attribute(style, "name")): style
            for root in roots
            for style in root.iter("{*}style", "{*}default-style")
        }
        faces = (face for root in roots for face in root.iter("{*}font-face"))
        self._faces = {attribute(face, "name"): attribute(face, "font-family") for face in faces}
        self._floats = Floats()
        self._known: dict[tuple[str, str, Look], Look] = {}
        pages = [_written(page) for root in roots for page in root.iter("{*}page-layout-properties")]
        self._paper = Paper(
            max([Paper().width, *(points(page.get("page-width")) for page in pages)]),
            max([Paper().height, *(points(page.get("page-height")) for page in pages)]),
        )
        fills = {_background(page, WHITE) for page in pages if "page-width" in page or "background-color" in page}
        self.page = self._styled(Look(background=None if len(fills) > 1 else next(iter(fills), WHITE)), "paragraph", "")
        for shape in (own for root in roots for own in root.iterfind(".//{*}master-page//*") if tag(own) in SHAPES):
            if self._float(shape) > self._paper.height / 2 and shape.find("{*}image") is not None:
                self.page = replace(self.page, background=None)

    def inside(self, element: Element, around: Look) -> Look:
        name, style = tag(element), attribute(element, "style-name")
        if name in SHAPES:
            if attribute(element, "anchor-type") == "page":
                self._float(element)
            around = self._shape(element, around)
        elif name in ("p", "h"):
            for shape in element.iter(*(f"{{*}}{kind}" for kind in SHAPES)):
                self._float(shape)
            if self._floats.lie_behind(element) and around.background == self.page.background:
                around = replace(around, background=None)
            if not any(tag(own) in SHAPES for own in element.iterancestors()) and self._floats.cover(element):
                around = replace(around, hidden=True)
        look = self._styled(around, _FAMILIES.get(name, name), style) if style else around
        switch = element.find("{*}hidden-paragraph") if name in ("p", "h") else element
        hidden = attribute(element, "display") == "none" or attribute(switch, "is-hidden") == "true"
        return replace(look, hidden=True) if hidden else look

    def lies_behind(self, shape: Element) -> bool:
        own = self._properties("graphic", attribute(shape, "style-name")).get("graphic", {})
        return own.get("run-through") == "background"

    def _shape(self, shape: Element, around: Look) -> Look:
        """Its text starts afresh. A shape with no fill set has the program's own, and a frame has none."""
        left, top, width, height = (points(attribute(shape, key)) for key in ("x", "y", "width", "height"))
        own = self._properties("graphic", attribute(shape, "style-name")).get("graphic", {})
        behind = around.background if tag(shape) == "frame" or own.get("fill") == "none" else None
        hidden = around.hidden or self._paper.misses(left, top, width, height)
        return replace(self.page, background=behind, hidden=hidden)

    def _float(self, shape: Element) -> float:
        """Its height, if it lies behind or over the text."""
        left, top, width, height = (points(attribute(shape, key)) for key in ("x", "y", "width", "height"))
        own = self._properties("graphic", attribute(shape, "style-name")).get("graphic", {})
        anchor, pictured = attribute(shape, "anchor-type"), shape.find("{*}image") is not None
        if anchor == "as-char" or own.get("wrap", "run-through") != "run-through":
            return 0
        if pictured or self._shape(shape, self.page).background is None or _background(own, WHITE) != WHITE:
            self._floats.add_backdrop(width, height)
        opaque = pictured or _background(own, WHITE) == _background(own, BLACK)
        in_text = anchor != "page" and own.get("vertical-rel", "paragraph").startswith("paragraph")
        if (
            opaque
            and in_text
            and own.get("run-through") == "foreground"
            and own.get("vertical-pos", "from-top") == "from-top"
        ):
            self._floats.add_cover(left, top, width, height)
        return height

    def _styled(self, around: Look, family: str, name: str) -> Look:
        if (key := (family, name, around)) not in self._known:
            self._known[key] = self._look(around, self._properties(family, name))
        return self._known[key]

    def _look(self, around: Look, properties: Properties) -> Look:
        text, background = properties.get("text", {}), around.background
        for layer in _LAYERS:
            background = _background(properties.get(layer, {}), background)
        size = points(text.get("font-size"), around.size, percent=around.size / 100)
        width = size * points(text.get("text-scale"), 1, percent=0.01) + 2 * points(text.get("letter-spacing"))
        indent = points(properties.get("paragraph", {}).get("margin-left"))
        lines = [text[key] != "none" for key in ("text-line-through-style", "text-line-through-type") if key in text]
        return Look(
            hex_colour(text["color"]) if "color" in text else around.colour,
            background,
            points(text.get("opacity"), around.opacity, percent=0.01),
            min(size, 2 * width),
            around.hidden or text.get("display") == "none" or self._paper.misses(indent),
            all(lines) if lines else around.struck,
            bool(re.match("super|[1-9]", text["text-position"])) if "text-position" in text else around.raised,
            symbol_font(self._faces.get(font, font))
            if (font := text.get("font-name") or text.get("font-family"))
            else around.font,
        )

    def _properties(self, family: str, name: str) -> Properties:
        properties: Properties = {}
        for _ in range(MOST_ANCESTORS):
            if (style := self._styles.get((family, name), self._styles.get(("", name)))) is None:
                break
            for part in style:
                layer = tag(part).removesuffix("-properties")
                properties[layer] = _written(part) | properties.get(layer, {})
            if not (name := attribute(style, "parent-style-name")):
                break
        return properties


def _written(properties: Element) -> dict[str, str]:
    """A colour replaces the whole of an inherited one. LibreOffice gives an automatic colour an opacity of 0."""
    written = {key.rpartition("}")[2]: value for key, value in properties.items()}
    if attribute(properties.find("{*}background-image"), "href"):
        written["fill"] = "bitmap"
    if written.get("use-window-font-color") == "true":
        return written | {"color": "automatic", "opacity": "100%"}
    return {"opacity": "100%"} | written if "color" in written else written


def _background(properties: dict[str, str], behind: Colour | None) -> Colour | None:
    fill = properties.get("fill", "solid" if "fill-color" in properties else "none")
    if fill == "none":
        return hex_colour(properties.get("background-color")) or behind
    opacity = points(properties.get("opacity"), 1, percent=0.01)
    return blend(hex_colour(properties.get("fill-color")) or BLACK, behind, opacity) if fill == "solid" else None
