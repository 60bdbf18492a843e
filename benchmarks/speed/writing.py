"""The same essays in each format that can be read, and the sheets that go with them."""

import csv
import html
import json
import random
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO
from pathlib import Path

import xlsxwriter
from PIL import Image

from rubricate import Essay
from tests import documents

PAGE_LINES, LINE_WIDTH = 45, 80


def student_name(n: int) -> str:
    """Made of syllables, so that a large class has namesakes and near misses."""
    chance = random.Random(n)
    return " ".join(
        "".join(chance.choice("bdghklmnprstvz") + chance.choice("aeiou") for _ in range(length)).title()
        for length in (2, chance.choice((3, 4)))
    )


def _paragraphs(text: str, form: Callable[[str], str]) -> str:
    return "".join(form(html.escape(re.sub(r"[\x00-\x1f]", " ", own))) for own in text.split("\n\n"))


def _pdf(text: str) -> bytes:
    plain = re.sub(r"[^ -~\n]|[()\\]", " ", text)
    lines = [line for own in plain.split("\n\n") for line in textwrap.wrap(own, LINE_WIDTH, initial_indent=" ")]
    return documents.pdf(*(documents.lines(*lines[n : n + PAGE_LINES]) for n in range(0, len(lines), PAGE_LINES)))


def _rtf(text: str) -> bytes:
    plain = re.sub(r"[^ -~\n]|[{}\\]", " ", text)
    return ("{\\rtf1\\ansi " + plain.replace("\n\n", "\\par ") + "}").encode()


@cache
def _screenshot(seed: int) -> bytes:
    """A chart at the size of a screen."""
    data = BytesIO()
    Image.open(BytesIO(documents.image(("white", "ivory")[seed]))).resize((1800, 1200), Image.BICUBIC).save(data, "PNG")
    return data.getvalue()


def _illustrated(text: str) -> bytes:
    """With two pictures that have no captions, and so must be looked at."""
    pictures = (documents.drawing(5, 3.3, f'<a:blipFill><a:blip r:embed="{id}"/></a:blipFill>') for id in "ab")
    body = _paragraphs(text, documents.paragraph) + "".join(f"<w:p>{own}</w:p>" for own in pictures)
    return documents.docx(body, {"a": _screenshot(0), "b": _screenshot(1)})


DOCUMENTS: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "md": str.encode,
    "html": lambda text: _paragraphs(text, "<p>{}</p>".format).encode(),
    "docx": lambda text: documents.docx(_paragraphs(text, documents.paragraph)),
    "odt": lambda text: documents.odt(_paragraphs(text, "<text:p>{}</text:p>".format)),
    "pdf": _pdf,
    "rtf": _rtf,
    "pictures.docx": _illustrated,
}


@dataclass
class Files:
    essays: Sequence[Essay]
    path: Path

    @property
    def records(self) -> list[dict[str, object]]:
        return [{"id": essay.id, "text": essay.text, **essay.scores} for essay in self.essays]

    @property
    def table(self) -> list[list[object]]:
        return [list(self.records[0]), *(list(record.values()) for record in self.records)]

    def jsonl(self) -> None:
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records), encoding="utf-8")

    def delimited(self) -> None:
        self._csv(self.table)

    def workbook(self) -> None:
        with xlsxwriter.Workbook(self.path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
            sheet = book.add_worksheet()
            for n, row in enumerate(self.table):
                sheet.write_row(n, 0, row)

    def folder(self, kind: str) -> None:
        self.path.mkdir()
        for essay in self.essays:
            (self.path / f"{essay.id}.{kind}").write_bytes(DOCUMENTS[kind](essay.text))

    def submissions(self, name: str) -> None:
        entries = {name.format(essay.id): DOCUMENTS["docx"](essay.text) for essay in self.essays}
        self.path.write_bytes(documents.zipped(entries))

    def worksheet(self) -> None:
        rows = ([f"Participant {essay.id}", f"Student {essay.id}", "Submitted", "", 100, ""] for essay in self.essays)
        self._csv([["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Feedback comments"], *rows])

    def ratings(self) -> None:
        chance = random.Random(0)
        scores = ((essay.scores["organization"], chance.uniform(1, 4), chance.choice("ab")) for essay in self.essays)
        self._csv([["human", "machine", "group"], *scores])

    def _csv(self, rows: Iterable[Iterable[object]]) -> None:
        with self.path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)


ESSAY_FILES: dict[str, Callable[[Files], None]] = {
    "essays.jsonl": Files.jsonl,
    "essays.csv": Files.delimited,
    "essays.xlsx": Files.workbook,
    **{kind: partial(Files.folder, kind=kind) for kind in DOCUMENTS},
    "moodle.zip": partial(Files.submissions, name="Student {0}_{0}_assignsubmission_file/essay.docx"),
    "brightspace.zip": partial(Files.submissions, name="{0}-77 - Student {0} - Mar 3, 2025 1015 AM/essay.docx"),
    "canvas.zip": partial(Files.submissions, name="student_{0}_9{0}_essay.docx"),
}
WRITERS = ESSAY_FILES | {"graded.csv": Files.delimited, "worksheet.csv": Files.worksheet, "ratings.csv": Files.ratings}
