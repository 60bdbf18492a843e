"""A delimited file that keeps each cell as it was written. The csv module would quote them afresh."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Self

from rubricate.errors import InputError, Notify, ignore
from rubricate.files import detect_encoding, read_text


@dataclass(frozen=True, slots=True)
class GridRow:
    """`number` is the row that a spreadsheet shows."""

    number: int
    written: tuple[str, ...]
    end: str

    def __getitem__(self, column: int | None) -> str:
        """A cell's value, trimmed. An absent cell is blank."""
        cell = self.written[column].strip() if column is not None and column < len(self.written) else ""
        return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.written))]

    def changed(self, values: Mapping[int, str]) -> Self:
        """With new values, given by column."""
        cells = list(self.written)
        for column, value in values.items():
            cells += [""] * (column + 1 - len(cells))
            plain = not cells[column].startswith('"') and re.fullmatch(r"[\w.-]*", value)
            cells[column] = value if plain else '"' + value.replace('"', '""') + '"'
        return replace(self, written=tuple(cells))


@dataclass(frozen=True, slots=True)
class Grid:
    path: Path
    lines: tuple[GridRow, ...]
    delimiter: str
    encoding: str
    bom: bytes

    def excerpt(self, rows: Iterable[GridRow], columns: Sequence[int]) -> bytes:
        """A file like this one, of these rows and columns alone."""
        lines = (self.delimiter.join("".join(row.written[n : n + 1]) for n in columns) + row.end for row in rows)
        return self.bom + "".join(lines).encode(self.encoding)


def readings(path: Path, notify: Notify) -> Iterator[Grid]:
    """The file cut by each delimiter in turn. Its headers tell which is right."""
    text = read_text(path, notify).removeprefix("\ufeff")
    data = path.read_bytes()
    marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    bom = next((mark for mark in marks if data.startswith(mark)), b"")
    encoding = marks.get(bom) or ("utf-8" if data == text.encode() else _legacy_encoding(path, data, text))
    for delimiter in ",;\t":
        yield Grid(path, tuple(_lines(text, delimiter)), delimiter, encoding, bom)


def _legacy_encoding(path: Path, data: bytes, text: str) -> str:
    encoding = detect_encoding(BytesIO(data), path, ignore)  # reading the text has noted it
    if text.encode(encoding, "replace") != data:
        raise InputError(f"{path} cannot be written back in its own encoding. Save it as UTF-8.")
    return encoding


def _lines(text: str, delimiter: str) -> Iterator[GridRow]:
    number, cells = 1, []
    for cell, end in re.findall(rf'((?: *"(?:[^"]++|"")*+")?[^{delimiter}\r\n]*+)({delimiter}|\r\n?|\n|\Z)', text):
        cells.append(cell)
        if end != delimiter:
            yield GridRow(number, tuple(cells), end)
            number, cells = number + 1, []
