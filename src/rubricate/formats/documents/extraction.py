"""What a document reader gives, and the paragraphs that it is built from."""

import re
from dataclasses import dataclass, replace
from typing import Self

from rubricate.errors import Problem
from rubricate.essay import Flag
from rubricate.files import decode
from rubricate.formats.documents import limits
from rubricate.formats.documents.equations import RAISED, raised
from rubricate.formats.documents.look import PLAIN, Look
from rubricate.formats.documents.pictures import PARTLY_READ as PARTLY_READ
from rubricate.formats.documents.pictures import Picture, unread_pictures, words_of
from rubricate.formats.documents.symbols import as_drawn

DAMAGED_TEXT = "damaged_text"
HIDDEN_TEXT = "hidden_text"
UNREADABLE = "unreadable"
BULLET = "•"
PARAGRAPH_END = "\u2029"
FEWEST_STROKES = 12  # of a pen; fewer are a tick, a ring or a signature

_FEWEST_HIDDEN = 12  # letters; fewer are a spacer or a leftover
_MOST_QUOTED = 200  # characters
_LONGEST_STAMP = 12  # words
_LONGEST_HEAD = 40  # words
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


@dataclass(frozen=True, slots=True)
class Extraction:
    text: str
    flags: tuple[Flag, ...] = ()
    notes: tuple[Problem, ...] = ()

    @classmethod
    def decoded(cls, data: bytes, place: str) -> Self:
        notes: list[Problem] = []
        return cls(decode(data, place, notes.append), notes=tuple(notes))


class Flow:
    """Gathers pieces of text into paragraphs. `marker` is put before the next paragraph that has any text.

    While `note` is set, each line starts with that number raised, which is how a footnote is told from the essay.
    """

    def __init__(self, place: str) -> None:
        self.marker = ""
        self.note = 0
        self.pictures: list[Picture] = []
        self._flags: list[Flag] = []
        self._asides: dict[str, None] = {}
        self._place = place
        self._pieces: list[str] = []
        self._paragraphs: list[str] = []
        self._unseen: list[str] = []
        self._length = 0

    def write(self, text: str, look: Look = PLAIN) -> None:
        if not any(map(str.strip, self._pieces[-2:])):  # a raised number that begins a line would make it a note
            look = replace(look, raised=False) if look.raised else look
        *ended, rest = self.shown(text, look).split(PARAGRAPH_END)
        for piece in ended:
            self._pieces.append(piece)
            self.end_paragraph()
        if rest:
            self._pieces.append(rest)

    def shown(self, text: str, look: Look) -> str:
        """Text that is crossed out or cannot be seen is left out. A gap stays where it took up room."""
        self._length += len(text.strip())
        limits.within(self._length, limits.MOST_CHARACTERS, "characters", self._place)
        if look.font and re.search("[a-zA-Z]{3}", text) and look.font != "symbol":  # words, drawn as ornaments
            look = replace(look, opacity=0)
        if look.unseen:
            self._unseen.append(text)
        elif text:
            self._unseen.append(" ")
        if look.hidden:
            return ""
        if text.strip() and (look.unseen or look.struck):
            return " " * (look.faint or text != text.strip())
        text = as_drawn(text, look.font) if look.font else text.replace("\xad", "")
        return text.replace(bare, raised(bare) or bare) if look.raised and (bare := text.strip()) else text

    def end_paragraph(self) -> None:
        lines = re.sub(" +", " ", "".join(self._pieces)).split("\n")
        self._pieces.clear()
        self._unseen.append(" ")
        if text := "\n".join(line.strip() for line in lines).strip():
            text = f"{self.marker} {text}".lstrip()
            number = str(self.note).translate(RAISED)
            self._paragraphs.append(re.sub("(?m)^(?=.)", f"{number} ", text) if self.note else text)
            self.marker = ""

    def include(self, other: Extraction, look: Look) -> None:
        """Another document, which shows as part of this one."""
        self.write(PARAGRAPH_END + re.sub(r"\s*\n\s*\n", PARAGRAPH_END, other.text) + PARAGRAPH_END, look)
        self._flags += other.flags

    def skip(self, what: str) -> None:
        """Something that shows and cannot be read, such as "handwriting"."""
        self._flags.append(not_read(what, self._place))

    def set_aside(self, text: str) -> None:
        """The text of a header, a footer or a comment."""
        self._asides[text] = None

    def extraction(self) -> Extraction:
        self.end_paragraph()
        text = "\n\n".join(self._paragraphs)
        flags = (*hidden_text("".join(self._unseen), self._place), *self._flags)
        flags += unread_asides(" ".join(self._asides), text, self._place)
        return Extraction(text, tuple(dict.fromkeys(flags + unread_pictures(self.pictures, text, self._place))))


def not_read(what: str, place: str) -> Flag:
    return Flag(PARTLY_READ, f"{place} has {what}, which was not read. Open the file, and check it.")


def unread_asides(asides: str, text: str, place: str) -> tuple[Flag, ...]:
    """The work may have been typed in a header or a comment, if there is more there than in the essay."""
    words = words_of(asides)
    return (
        (not_read("most of its text in comments or margins", place),)
        if words > _LONGEST_HEAD and words > words_of(text)
        else ()
    )


def is_stamp(text: str, angle: float) -> bool:
    """A few words set at a slant, such as DRAFT, lie across the essay and are no part of it."""
    return 15 < angle % 90 < 75 and len(set(text.split())) <= _LONGEST_STAMP


def hidden_text(text: str, place: str) -> tuple[Flag, ...]:
    """The flag for what was left out as unseen, if there is enough of it to say anything."""
    if sum(map(str.isalpha, text)) < _FEWEST_HIDDEN:
        return ()
    words = "".join(filter(str.isprintable, " ".join(text.split())))
    start = words if len(words) <= _MOST_QUOTED else f"{words[:_MOST_QUOTED]}…"
    cause = f"{place} has text that cannot be seen on the page, so it does not count toward the scores"
    return (Flag(HIDDEN_TEXT, f"{cause}: “{start}”"),)


def collapsed(text: str | None) -> str:
    """In HTML and ODT, a line end in the source is only a space."""
    return re.sub(r"[ \t\r\n\f]+", " ", text or "")


def whole(text: str, default: int) -> int:
    return int(text) if re.fullmatch("[0-9]{1,6}", text) else default


def numeral(number: int, style: str) -> str:
    """A list item's number, in the style whose first number is `style`: 1, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 400:
        return str(number)
    if style in "aA":
        repeats, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (repeats + 1)
    text = ""
    for letters, worth in _ROMAN:
        repeats, number = divmod(number, worth)
        text += letters * repeats
    return text.upper() if style == "I" else text


def read_plain(data: bytes, place: str) -> Extraction:
    limits.within(len(data), limits.MOST_MARKUP_BYTES, "bytes", place)
    plain = Extraction.decoded(data, place)
    limits.within(len(plain.text), limits.MOST_CHARACTERS, "characters", place)
    return plain
