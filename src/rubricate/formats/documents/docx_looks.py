"""How Word shows a run: what is set on it, on its styles, and on the cell, box or page behind it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from lxml import etree

from rubricate.formats.documents.docx_drawings import EMU, extent, picture_in, style_of
from rubricate.formats.documents.docx_styles import ON, Properties, Styles, value
from rubricate.formats.documents.floats import Floats
from rubricate.formats.documents.look import BLACK, SMALLEST, WHITE, Colour, Look, Paper, blend, hex_colour, points
from rubricate.formats.documents.package import Element, Package, attribute, tag
from rubricate.formats.documents.symbols import symbol_font

_TWIP = 1 / 20  # points
_MARGIN = 72
_NAMED = {
    "black": "000000", "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00", "magenta": "FF00FF", "red": "FF0000",
    "yellow": "FFFF00", "white": "FFFFFF", "darkBlue": "000080", "darkCyan": "008080", "darkGreen": "008000",
    "darkMagenta": "800080", "darkRed": "800000", "darkYellow": "808000", "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_SLOTS = {"background1": "lt1", "light1": "lt1", "bg1": "lt1", "text1": "dk1", "dark1": "dk1", "tx1": "dk1"}
_WRAPS = ("{*}wrapSquare", "{*}wrapTight", "{*}wrapThrough", "{*}wrapTopAndBottom")
_FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a cell, a box or a paragraph gives to the text in it. `styles` run from the weakest to the strongest."""

    background: Colour | None = WHITE
    hidden: bool = False
    styles: tuple[str | None, ...] = ()


class DocxLooks:
    def __init__(self, package: Package, styles: Styles, body: Element) -> None:
        self._package, self._styles = package, styles
        sizes = [[_twips(size, side) for side in "wh"] for size in body.iter("{*}pgSz")]
        self._paper = Paper(*map(max, zip((Paper().width, Paper().height), *sizes, strict=True))) if sizes else Paper()
        page = next(body.itersiblings("{*}background", preceding=True), None)
        self.page = Surroundings(
            None if page is not None and len(page) else hex_colour(attribute(page, "color")) or WHITE
        )
        self._floats = Floats()
        self._known: dict[tuple[bytes, Surroundings], Look] = {}

    def add_header(self, part: str, root: Element) -> None:
        """What floats in a header lies behind the top of the text, or behind all of it."""
        for shape in root.iter("{*}anchor", "{*}pict"):
            picture = picture_in(shape, self._package, part)
            if (picture.colour if picture else self._fill(shape, WHITE)) != WHITE:
                width, height = (picture.width, picture.height) if picture else extent(shape)
                self._floats.add_backdrop(width, height - _MARGIN / 2)
                if height > self._paper.height / 2:
                    self.page = Surroundings(None)

    def run(self, run: Element, around: Surroundings) -> Look:
        own = next(run.iterchildren("{*}rPr", reversed=True), None)  # in an equation, another comes first
        if (key := (b"" if own is None else etree.tostring(own), around)) not in self._known:
            self._known[key] = self._look(self._styles.settings(own, *around.styles, value(own, "rStyle")), around)
        return self._known[key]

    def paragraph(self, paragraph: Element, around: Surroundings) -> Surroundings:
        own = paragraph.find("{*}pPr")
        styles = (*around.styles, value(own, "pStyle") or self._styles.default)
        settings = self._styles.settings(own, *styles, kind="pPr")
        for anchor in paragraph.iter("{*}anchor"):
            if next(anchor.iterchildren(*_WRAPS), None) is None:
                self._float(anchor)
        backed = self._floats.lie_behind(paragraph) and around.background == self.page.background
        boxed = next(paragraph.iterancestors("{*}txbxContent"), None) is not None
        indent, frame, spacing = (settings.get(name) for name in ("ind", "framePr", "spacing"))
        hidden = (
            (not boxed and self._floats.cover(paragraph))
            or self._paper.misses(_twips(indent, "left") or _twips(indent, "start"))
            or self._paper.misses(_twips(frame, "x"), _twips(frame, "y"), _twips(frame, "w"))
            or (attribute(spacing, "lineRule") == "exact" and 0 < _twips(spacing, "line") < SMALLEST / 2)
        )
        background = self._shaded(settings.get("shd"), None if backed else around.background)
        return Surroundings(background, around.hidden or hidden, styles)

    def cell(self, cell: Element, around: Surroundings) -> Surroundings:
        row, table = (next(cell.iterancestors(name), cell) for name in ("{*}tr", "{*}tbl"))
        own = table.find("{*}tblPr")
        style = value(own, "tblStyle")
        settings = self._styles.settings(own, style, kind="tblPr")
        background = self._shaded(settings.get("shd"), around.background)
        background = self._shaded(self._styles.settings(None, style, kind="tcPr").get("shd"), background)
        regions = list(self._regions(style, row, cell))
        if any(self._shaded(region.find("{*}tcPr/{*}shd"), background) != background for region in regions):
            background = None  # the table can switch each region on or off
        for shading in (row.find("{*}tblPrEx/{*}shd"), cell.find("{*}tcPr/{*}shd")):
            background = self._shaded(shading, background)
        if background != WHITE and any(value(region, "rPr", "color") for region in regions):
            background = None
        height, place = row.find("{*}trPr/{*}trHeight"), settings.get("tblpPr")
        width = sum(_twips(column, "w") for column in table.iterfind("{*}tblGrid/{*}gridCol"))
        hidden = self._paper.misses(
            _twips(place, "tblpX") + _twips(settings.get("tblInd"), "w"), _twips(place, "tblpY"), width
        ) or (attribute(height, "hRule") == "exact" and 0 < _twips(height, "val") < SMALLEST)
        return Surroundings(background, around.hidden or hidden, (style,))

    def box(self, box: Element, around: Surroundings) -> Surroundings:
        """A text box, in DrawingML or in the older VML."""
        shape = next(box.iterancestors("{*}wsp", "{*}shape", "{*}rect", "{*}roundrect", "{*}oval"), None)
        if shape is None:
            return replace(around, styles=())
        holder = next(shape.iterancestors("{*}p"), shape)
        near = [holder, *islice(holder.itersiblings(), 2), *islice(holder.itersiblings(preceding=True), 2)]
        if any(next(part.iter("{*}blip", "{*}imagedata"), None) is not None for part in near):
            around = replace(around, background=None)  # it may be a label on that picture
        if tag(shape) == "wsp":
            anchor = next(shape.iterancestors("{*}anchor", "{*}inline"), shape)
            place = _place(anchor)
            size, hidden = extent(anchor), attribute(anchor.find("{*}docPr"), "hidden") in ON
            grows, background = shape.find(".//{*}spAutoFit") is not None, self._fill(shape, around.background)
        else:
            css = style_of(shape)
            place = [points(css.get(f"margin-{side}")) for side in ("left", "top")]
            size, hidden = (
                [points(css.get(side), 72) for side in ("width", "height")],
                css.get("visibility") == "hidden",
            )
            grows, name = True, shape.get("fillcolor", "white").partition(" ")[0]
            filled = shape.get("filled") not in ("f", "false")
            background = hex_colour(_NAMED.get(name, name)) if filled else around.background
        hidden = hidden or self._paper.misses(*place, *size) or (min(size) < SMALLEST and not grows)
        return Surroundings(background, around.hidden or hidden)

    def _float(self, anchor: Element) -> None:
        if self._fill(anchor, WHITE) != WHITE:
            self._floats.add_backdrop(*extent(anchor))
        origin = [attribute(anchor.find(f"{{*}}position{axis}"), "relativeFrom") for axis in "HV"]
        in_front = anchor.get("behindDoc") not in ON and attribute(anchor.find("{*}docPr"), "hidden") not in ON
        opaque = self._fill(anchor, WHITE) == self._fill(anchor, BLACK) and anchor.find(".//{*}alpha") is None
        if in_front and opaque and origin[1] in ("paragraph", "line") and anchor.find(".//{*}alphaModFix") is None:
            left, top = _place(anchor)
            self._floats.add_cover(left - _MARGIN * (origin[0] == "page"), top, *extent(anchor))

    def _look(self, settings: Properties, around: Surroundings) -> Look:
        def switch(name: str) -> bool:
            return name in settings and attribute(settings[name], "val", "1") in ON

        colour, opacity = self._colour(settings.get("color"), "val", "themeColor", "theme"), 1.0
        background = self._shaded(settings.get("shd"), around.background)
        if marker := hex_colour(_NAMED.get(attribute(settings.get("highlight"), "val"))):
            colour, background = colour or (BLACK if background == WHITE else None), marker  # automatic stays black
        if (fill := settings.get("textFill")) is not None:  # here, alpha is how transparent it is
            opacity = 1 - points(attribute(fill.find(".//{*}alpha"), "val"), bare=1e-5)
            colour, opacity = self._solid(fill.find("{*}solidFill")), opacity * (fill.find("{*}noFill") is None)
        if (edge := settings.get("textOutline")) is not None and self._solid(edge.find("{*}solidFill")) != background:
            colour, opacity = (colour, opacity) if edge.find("{*}noFill") is not None else (None, 1)
        size = points(attribute(settings.get("sz"), "val"), 12, bare=0.5)
        width = size * points(attribute(settings.get("w"), "val"), 1, bare=0.01, percent=0.01)
        width += 2 * _twips(settings.get("spacing"), "val")  # a letter is about half as wide as its size
        moved = self._paper.misses(0, points(attribute(settings.get("position"), "val"), bare=0.5))
        hidden = around.hidden or moved or switch("vanish")
        struck, raised = switch("strike") or switch("dstrike"), attribute(settings.get("vertAlign"), "val")
        font = symbol_font(attribute(settings.get("rFonts"), "ascii"))
        return Look(colour, background, opacity, min(size, 2 * width), hidden, struck, raised == "superscript", font)

    def _regions(self, style: str | None, row: Element, cell: Element) -> Iterator[Element]:
        """What a table's style sets for the first row, the bands and so on, where it may reach this cell."""
        for region in (found for own in self._styles.lineage(style) for found in own.iterchildren("{*}tblStylePr")):
            kind = attribute(region, "type")
            part = row if kind.endswith("Row") else cell
            beyond = next(part.itersiblings(str(part.tag), preceding=kind.startswith("first")), None)
            if beyond is None or not kind.startswith(("first", "last")):
                yield region

    def _shaded(self, shading: Element | None, behind: Colour | None) -> Colour | None:
        """A pattern in one colour is laid over a fill in another."""
        if shading is None or (pattern := attribute(shading, "val", "clear")) == "nil":
            return behind
        fill = self._colour(shading, "fill", "themeFill", "themeFill") or behind
        if pattern == "clear":
            return fill
        share = 1 if pattern == "solid" else points(pattern.removeprefix("pct"), 50) / 100
        return blend(self._colour(shading, "color", "themeColor", "theme") or BLACK, fill, share)

    def _colour(self, element: Element | None, plain: str, themed: str, prefix: str) -> Colour | None:
        """A theme's colour wins. A tint or a shade of one is also written out in full."""
        name = attribute(element, themed)
        pure = name and not (attribute(element, f"{prefix}Tint") or attribute(element, f"{prefix}Shade"))
        return (self._themed(name) if pure else None) or hex_colour(attribute(element, plain))

    def _fill(self, shape: Element, behind: Colour | None) -> Colour | None:
        fill = next(shape.iterfind(".//{*}blipFill"), None) if tag(shape) == "anchor" else None
        if fill is None and (properties := shape.find(".//{*}spPr")) is not None:
            fill = next(properties.iterchildren(*_FILLS), None)
        if fill is None:
            fill = shape.find(".//{*}fillRef")
        if fill is None or tag(fill) == "noFill" or fill.get("idx") == "0":
            return behind
        return self._solid(fill)

    def _solid(self, fill: Element | None) -> Colour | None:
        colour = None if fill is None else next(iter(fill), None)
        if colour is None or any(tag(change) != "alpha" for change in colour):
            return None
        name = attribute(colour, "lastClr") or attribute(colour, "val")
        return self._themed(name) if tag(colour) == "schemeClr" else hex_colour(_NAMED.get(name, name))

    def _themed(self, name: str) -> Colour | None:
        return self._theme.get(_SLOTS.get(name, name))

    @cached_property
    def _theme(self) -> dict[str, Colour | None]:
        slots = self._package.part("word/theme/theme1.xml").iterfind(".//{*}clrScheme/*/*")
        found = {tag(next(own.iterancestors())): hex_colour(own.get("lastClr") or own.get("val")) for own in slots}
        return {"lt1": WHITE, "dk1": BLACK} | found


def _twips(element: Element | None, name: str) -> float:
    return 0 if element is None else points(attribute(element, name), bare=_TWIP)


def _place(anchor: Element) -> list[float]:
    return [points(anchor.findtext(f"{{*}}position{axis}/{{*}}posOffset"), bare=EMU) for axis in "HV"]
