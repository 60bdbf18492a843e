"""What a document reader gives, and the paragraphs that it is built from."""

import re
from dataclasses import dataclass
from typing import Self

from rubricate.errors import Problem
from rubricate.essay import Flag
from rubricate.files import decode
from rubricate.formats.documents import limits
from rubricate.formats.documents.look import PLAIN, Look

DAMAGED_TEXT = "damaged_text"
HIDDEN_TEXT = "hidden_text"
PARTLY_READ = "partly_read"
UNREADABLE = "unreadable"
BULLET = "•"

_FEWEST_HIDDEN = 12  # letters; fewer are a spacer or a leftover
_MOST_QUOTED = 200  # characters
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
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
        self._place = place
        self._pieces: list[str] = []
        self._paragraphs: list[str] = []
        self._unseen: list[str] = []
        self._length = 0

    def write(self, text: str, look: Look = PLAIN) -> None:
        """Text that is crossed out or cannot be seen is left out. A gap stays where it took up room."""
        self._length += len(text.strip())
        limits.within(self._length, limits.MOST_CHARACTERS, "characters", self._place)
        if look.unseen:
            self._unseen.append(text)
        elif text:
            self._unseen.append(" ")
        if look.hidden:
            text = ""
        elif text.strip() and (look.unseen or look.struck):
            text = " " * (look.faint or text != text.strip())
        self._pieces.append(text.replace("\xad", ""))

    def end_paragraph(self) -> None:
        lines = re.sub(" +", " ", "".join(self._pieces)).split("\n")
        self._pieces.clear()
        self._unseen.append(" ")
        if text := "\n".join(line.strip() for line in lines).strip():
            text = f"{self.marker} {text}".lstrip()
            raised = str(self.note).translate(_RAISED)
            self._paragraphs.append(re.sub("(?m)^(?=.)", f"{raised} ", text) if self.note else text)
            self.marker = ""

    def extraction(self) -> Extraction:
        self.end_paragraph()
        return Extraction("\n\n".join(self._paragraphs), hidden_text("".join(self._unseen), self._place))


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
