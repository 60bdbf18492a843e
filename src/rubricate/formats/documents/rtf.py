"""Rich text, as TextEdit, WordPad and Word save it, with every tracked change accepted."""

import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element

from rubricate.formats.documents.docx_drawings import is_figure
from rubricate.formats.documents.equations import omml
from rubricate.formats.documents.extraction import BULLET, PARAGRAPH_END, Extraction, Flow, is_stamp
from rubricate.formats.documents.look import WHITE, Colour, Look, points
from rubricate.formats.documents.rtf_groups import RtfGroup, Word, encoding, parse
from rubricate.formats.documents.rtf_parts import colours_of, equation_of, fonts_of, picture_of

_CHARACTERS = {
    **dict.fromkeys(("par", "\n", "\r", "sect", "page", "cell", "nestcell"), PARAGRAPH_END),
    **dict.fromkeys(("emspace", "enspace", "qmspace"), " "),
    "line": "\n", "tab": "\t", "~": "\xa0", "_": "-", "emdash": "—", "endash": "–", "bullet": "•",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
}  # fmt: skip
_UNSEEN = re.compile("nonesttables|xe|tc|fldinst|revtbl|pn")
_ASIDES = re.compile("(?:header|footer)[lrf]?|annotation")
_SHOWN = ("shppict", "shpinst", "ud", "do", "dptxbxtext")  # though they have a star


@dataclass(frozen=True, slots=True)
class _State:
    """What control words have set, until their group ends. `fills` lie behind the text, the nearest last."""

    look: Look = Look()  # noqa: RUF009 (it is frozen)
    fills: tuple[Colour | None, Colour | None, Colour | None] = (WHITE, None, None)  # page, paragraph and text
    font: int = 0
    scale: float = 1
    fallback: int = 1  # characters that follow each \u, for programs that lack Unicode
    deleted: bool = False
    in_table: bool = False
    drop_cap: bool = False


def read_rtf(data: bytes, place: str) -> Extraction:
    return _RtfWalk(parse(data, place), place).read()


class _RtfWalk:
    def __init__(self, root: RtfGroup, place: str) -> None:
        self._root, self._flow = root, Flow(place)
        self._page = root.words.get("ansicpg", 10000 if "mac" in root.words else 1252)
        self._colours: list[Colour | None] = []
        self._fonts: dict[int, tuple[str, int]] = {}
        self._cells: list[Colour | None] = [None]  # the fill of each cell in this row, and of the next to be defined
        self._cell = 0
        self._skipped = 0
        self._half = ""  # of a surrogate pair
        self._boxes: list[tuple[RtfGroup, _State]] = []
        self._notes: list[RtfGroup] = []
        self._start = _State(font=root.words.get("deff", 0))

    def read(self) -> Extraction:
        self._items(self._root, self._start)
        self._write(PARAGRAPH_END, self._start)
        for number, note in enumerate(self._notes, 1):
            self._flow.note = number
            self._items(note, self._start)
            self._flow.end_paragraph()
        return self._flow.extraction()

    def _items(self, group: RtfGroup, state: _State) -> None:
        for is_text, items in groupby(group.items, lambda item: isinstance(item, bytes)):
            if is_text:
                data = RtfGroup(list(items)).data[self._skipped :]
                font, page = self._fonts.get(state.font, ("", self._page))
                self._write(data.decode("latin-1" if font else encoding(page), "replace"), state)
                self._skipped = 0
                continue
            for item in items:
                self._skipped = 0
                if isinstance(item, Word):
                    state = self._word(item, state)
                elif isinstance(item, RtfGroup):
                    self._group(item, state)

    def _word(self, word: Word, state: _State) -> _State:
        look, (page, paragraph, text), number = state.look, state.fills, word.number or 0
        on, colour = word.number != 0, self._colours[number] if 0 <= number < len(self._colours) else None
        match word.name:
            case name if name in _CHARACTERS:
                self._write("" if state.drop_cap else _CHARACTERS[name], state)
                self._cell += name == "cell"
            case "u":
                self._write_code(number % 0x10000, state)
                self._skipped = state.fallback
            case "trowd":
                self._cells = [None]
            case "row":
                self._cell = 0
            case "clcbpat":
                self._cells[-1] = colour
            case "cellx":
                self._cells.append(None)
            case "plain":
                return replace(
                    state, look=Look(), fills=(page, paragraph, None), font=self._start.font, scale=1, deleted=False
                )
            case "pard":
                return replace(state, fills=(page, None, text), in_table=False, drop_cap=False)
            case "intbl":
                return replace(state, in_table=True)
            case "dropcapli":
                return replace(state, drop_cap=on)
            case "uc":
                return replace(state, fallback=max(0, number))
            case "f":
                return replace(state, font=number)
            case "deleted" | "mvfrom":
                return replace(state, deleted=on)
            case "charscalex":
                return replace(state, scale=number / 100 or 1)
            case "cbpat":
                return replace(state, fills=(page, colour, text))
            case "cb" | "chcbpat" | "highlight":
                return replace(state, fills=(page, paragraph, colour))
            case "cf":
                return replace(state, look=replace(look, colour=colour))
            case "fs":
                return replace(state, look=replace(look, size=number / 2))
            case "v":
                return replace(state, look=replace(look, hidden=on))
            case "strike" | "striked":
                return replace(state, look=replace(look, struck=on))
            case "super" | "sub" | "nosupersub":
                return replace(state, look=replace(look, raised=word.name == "super"))
        return state

    def _group(self, group: RtfGroup, state: _State) -> None:
        match name := group.name:
            case "colortbl":
                self._colours = colours_of(group)
            case "expandedcolortbl":  # a Mac's own colour for text, which is white in its dark mode
                names = group.data.split(b";")
                self._colours = [
                    None if re.search(rb"(?:[tT]ext|[lL]abel)Color", b"".join(names[n : n + 1])) else own
                    for n, own in enumerate(self._colours)
                ]
            case "fonttbl":
                self._fonts = fonts_of(group, self._page)
            case "footnote":
                self._notes += [group] * (not (state.deleted or state.look.struck or state.look.hidden))
            case "listtext" | "pntext":
                marker = group.data.decode("latin-1").strip()
                self._flow.marker = marker if re.search(r"\d|[a-zA-Z][.)]", marker) else BULLET
            case "pict":
                self._flow.pictures.append(picture_of(group))
            case "shp":
                self._shape(group, state)
            case "mmath":
                self._flow.write(omml(equation_of(group), partial(self._math_run, state=state)), state.look)
            case "upr":
                self._items(RtfGroup(group.items[-1:]), state)
            case "object" | "NeXTGraphic":
                program = b"".join(own.data for own in group.groups() if own.name == "objclass").decode("latin-1")
                if not is_figure(program):
                    self._flow.skip("an embedded file")
            case _ if _ASIDES.fullmatch(name):
                self._flow.set_aside(b"".join(own.data for own in (group, *group.groups())).decode("latin-1"))
            case _ if name in _SHOWN or not (group.optional or _UNSEEN.fullmatch(name)):
                self._items(group, state)

    def _shape(self, shape: RtfGroup, state: _State) -> None:
        """Its text follows its paragraph, on the shape's own fill."""
        pairs = (
            [part.data.decode("latin-1").strip() for part in own.groups()] for own in shape.groups() if own.name == "sp"
        )
        settings = {pair[0]: pair[1] for pair in pairs if len(pair) > 1}
        fill = tuple((int(points(settings.get("fillColor"), 0xFFFFFF)) % 2**24).to_bytes(3, "little"))
        for own in shape.groups():
            words = (
                b" ".join(part.data for part in (own, *own.groups())).decode("latin-1") if own.name == "shptxt" else ""
            )
            if own.name == "pict" and "pib" in settings and not settings.pop("pib"):
                self._flow.pictures.append(picture_of(own))
            elif words and not is_stamp(words, points(settings.get("rotation")) / 65_536):
                self._boxes.append((own, replace(self._start, fills=(fill, None, None), deleted=state.deleted)))

    def _math_run(self, run: Element, state: _State) -> str:
        return "" if state.deleted else run.text or ""

    def _write_code(self, code: int, state: _State) -> None:
        if 0xD800 <= code < 0xDC00:
            self._half = chr(code)
            return
        text, self._half = (self._half + chr(code)).encode("utf-16", "surrogatepass").decode("utf-16", "replace"), ""
        self._write(text.replace("\u2028", "\n"), state)

    def _write(self, text: str, state: _State) -> None:
        if state.deleted:
            return
        page, *nearer = state.fills
        cell = self._cells[min(self._cell, len(self._cells) - 1)] if state.in_table else None
        background = next(filter(None, reversed([page, cell, *nearer])))
        size, font = state.look.size * min(1, 2 * state.scale), self._fonts.get(state.font, ("", 0))[0]
        if text != PARAGRAPH_END:
            self._flow.write(text.replace("\0", ""), replace(state.look, background=background, size=size, font=font))
        elif not state.look.hidden:
            self._flow.end_paragraph()
            self._flow.marker = ""
            boxes, self._boxes = self._boxes, []
            for box in boxes:
                self._items(*box)
                self._flow.end_paragraph()
