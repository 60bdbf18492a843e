"""The class as an Excel workbook."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import Any

from rubricate.errors import InputError
from rubricate.exports.word import NOT_XML
from rubricate.files import AnyPath, replacing
from rubricate.formats.results import STANDING, confidences, fitted, standing
from rubricate.grading.marks import as_it_counts
from rubricate.grading.rule import UNASKED, WITHDRAWN, Consent, held_back
from rubricate.grading.scorecard import columns_of
from rubricate.report.authors import author
from rubricate.report.handout import Handout
from rubricate.report.summary import HEADER, Summary, insight_rows
from rubricate.result import Result, TopicResult
from rubricate.rubric import Rubric


def write_workbook(
    path: AnyPath,
    results: Iterable[Result],
    rubric: Rubric,
    consent: Consent = UNASKED,
    withdrawn: Collection[str] = (),
) -> None:
    """Four sheets: the scores, the sentences that earned them, the feedback, and what the class shows together."""
    import xlsxwriter

    columns, summary = columns_of(rubric), Summary(rubric)
    with replacing(path) as scratch, xlsxwriter.Workbook(scratch, {"constant_memory": True}) as book:
        styles = {
            "header": book.add_format({"bold": True, "text_wrap": True, "bottom": 1}),
            "prose": book.add_format({"text_wrap": True, "valign": "top"}),
            "total": book.add_format({"num_format": "0%"}),
            "provisional": book.add_format({"num_format": 'General"*"', "italic": True}),
            "provisional total": book.add_format({"num_format": '0%"*"', "italic": True}),
        }
        who = {"id": 14, "student": 24}
        headers = {
            "Scores": [
                *who.items(),
                *((column.name, 14) for column in columns),
                ("total", 10),
                ("provisional (*)", 24),
                ("flags", 60),
                ("priority", 10),
                *((f"{topic.name} confidence", 14) for topic in rubric.scored_topics),
                ("grade", 10),
                *((name, 30) for name in STANDING),
            ],
            "Evidence": [*who.items(), ("topic", 24), ("score", 24), ("sentence", 100), ("source", 12)],
            "Feedback": [
                *who.items(),
                ("topic", 24),
                ("comment", 80),
                ("passage", 60),
                ("kind", 18),
                ("step", 6),
                ("link", 40),
                ("source", 12),
            ],
        }
        scores, evidence, feedback = (
            _Sheet(book.add_worksheet(name), header, styles["header"], None if name == "Scores" else styles["prose"])
            for name, header in headers.items()
        )
        grade_at = len(headers["Scores"]) - len(STANDING) - 1
        for given in results:
            result = as_it_counts(given, rubric)
            held = WITHDRAWN if result.id in withdrawn else held_back(result, rubric, consent)
            handout = Handout.of(result, rubric)
            card, owner = handout.card, [result.id, author(result)]
            summary.add(result, card)
            scores.add(
                [
                    *owner,
                    *(score.value for score in card.scores),
                    card.total,
                    ", ".join(score.column.name for score in card.scores if score.provisional),
                    " ".join(flag.message for flag in result.flags),
                    round(result.priority, 2),
                    *confidences(result, rubric),
                    None if held else card.total,
                    *standing(card, held, attrgetter("name")),
                ],
                {n: styles["provisional"] for n, score in enumerate(card.scores, len(who)) if score.provisional}
                | {
                    len(who) + len(columns): styles["provisional total" if card.provisional else "total"],
                    grade_at: styles["total"],
                },
            )
            for score in card.topics:
                found = result.topics.get(score.column.id, TopicResult())
                for sentence in (span.of(result.text) for span in found.evidence):
                    evidence.add([*owner, score.column.name, handout.points(score), sentence, found.evidence_source])
            steps = count(1)
            for note in handout.notes:
                step = next(steps) if note.first else None
                feedback.add([*owner, note.about, note.message, note.quote, note.kind, step, note.link, note.source])
        insights = _Sheet(book.add_worksheet("Class"), HEADER, styles["header"], styles["prose"])
        for row in insight_rows(summary):
            insights.add(row)


class _Sheet:
    def __init__(self, sheet: Any, header: Sequence[tuple[str, int]], style: object, body: object) -> None:
        self._sheet, self._rows, self._body = sheet, 0, body
        sheet.freeze_panes(1, 2)
        for column, (_, width) in enumerate(header):
            sheet.set_column(column, column, width)
        self.add([name for name, _ in header], dict.fromkeys(range(len(header)), style))

    def add(self, cells: Sequence[str | float | None], styles: dict[int, Any] | None = None) -> None:
        if self._rows >= self._sheet.xls_rowmax:
            raise InputError("There are more rows than a workbook can hold. Write a .csv or .jsonl file.")
        for column, cell in enumerate(cells):
            style = (styles or {}).get(column, self._body)
            if isinstance(cell, str):
                text = NOT_XML.sub("\ufffd", cell)
                # XlsxWriter copies a string that starts with <r> into the file as markup.
                self._sheet.write_string(self._rows, column, fitted(f" {text}" if text[:3] == "<r>" else text), style)
            elif cell is not None:
                self._sheet.write_number(self._rows, column, cell, style)
        self._rows += 1
