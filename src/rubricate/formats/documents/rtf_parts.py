"""The groups of an RTF file that are not text: its colours, its fonts, a picture and an equation."""

from contextlib import suppress
from xml.etree.ElementTree import Element, SubElement

from rubricate.formats.documents.look import Colour
from rubricate.formats.documents.pictures import Picture
from rubricate.formats.documents.rtf_groups import RtfGroup, Word
from rubricate.formats.documents.symbols import symbol_font

_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256}
_PAGES |= {0: 1252, 186: 1257, 204: 1251, 222: 874, 238: 1250}  # the code page of each font's character set
_TWIP = 1 / 20  # points


def colours_of(table: RtfGroup) -> list[Colour | None]:
    """Each ends in a semicolon. One with no parts is the automatic colour."""
    colours: list[Colour | None] = []
    parts: dict[str, int] = {}
    for item in table.items:
        if isinstance(item, Word) and item.name in ("red", "green", "blue"):
            parts[item.name] = item.number or 0
        for _ in range(item.count(b";") if isinstance(item, bytes) else 0):
            colours.append(tuple(parts.pop(name, 0) for name in ("red", "green", "blue")) if parts else None)
    return colours


def fonts_of(table: RtfGroup, page: int) -> dict[int, tuple[str, int]]:
    """Each font's kind, if it is one of symbols, and its code page. TextEdit puts no braces around a font."""
    fonts, number, own = {}, 0, page
    for item in (part for font in table.items for part in (font.items if isinstance(font, RtfGroup) else [font])):
        match item:
            case Word("f", int(number)):
                own = page
            case Word("fcharset", int(charset)):
                own = _PAGES.get(charset, page)
            case bytes() if item.strip(b"; "):
                fonts[number] = symbol_font(item.decode("latin-1").rstrip("; ")), own
    return fonts


def picture_of(group: RtfGroup) -> Picture:
    words = group.words
    width, height = (
        (words.get(f"pic{side}goal", 0) * _TWIP or words.get(f"pic{side}", 0) * 0.75)
        * words.get(f"picscale{axis}", 100)
        / 100
        for side, axis in ("wx", "hy")
    )

    def load() -> bytes | None:
        with suppress(ValueError):
            return bytes.fromhex(group.data.decode())
        return None

    return Picture(width, height, load)


def equation_of(group: RtfGroup, parent: Element | None = None) -> Element:
    """An equation's groups are OMML's elements, each with an m before its name."""
    name = group.name[1:] if group.name.startswith("m") else "group"
    name = "r" if "mr" in group.words else "picturePr" if name == "mathPict" else name
    element = Element(name) if parent is None else parent if name == "group" else SubElement(parent, name)
    text, skipped = "", 0
    for item in group.items:
        if isinstance(item, RtfGroup):
            equation_of(item, element)
        elif isinstance(item, bytes):
            text, skipped = text + item[skipped:].decode("cp1252", "replace"), 0
        elif item.name == "u":
            text, skipped = text + chr((item.number or 0) % 0x10000), 1
    element.text = (element.text or "") + text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    element.set("val", element.text.strip())
    return element
