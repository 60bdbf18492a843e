"""Writing the page in one pass over the results."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from markupsafe import Markup

from rubricate.files import AnyPath
from rubricate.grading.marks import as_it_counts
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.highlights import highlight
from rubricate.report.outline import Outline
from rubricate.report.rendering import SCRIPT, STYLE, render, stream
from rubricate.report.summary import Summary
from rubricate.result import Agreement, Result
from rubricate.rubric import Rubric

CHUNK = 1 << 16


def write_report(
    path: AnyPath, results: Iterable[Result], rubric: Rubric, agreement: Mapping[str, Agreement] | None = None
) -> None:
    """Write a class overview and every essay with its evidence and outline. `agreement` is keyed by score column."""
    columns = columns_of(rubric)
    summary = Summary(rubric)
    # The overview comes first but needs the last result, so whatever grows with the class waits on disk.
    with _spool() as rows, _spool() as flagged, _spool() as essays:
        for number, result in enumerate((as_it_counts(own, rubric) for own in results), 1):
            card = Scorecard.of(result, columns)
            outline = Outline.of(result) if rubric.shows_structure else Outline()
            summary.add(result, card)
            essay = {"anchor": f"essay-{number}", "result": result, "card": card, "rubric": rubric}
            rows.write(render("row.html", **essay))
            paragraphs = highlight(result, columns, outline.entries)
            essays.write(render("essay.html", paragraphs=paragraphs, outline=outline, **essay))
            if result.flags:
                flagged.write(render("flagged.html", **essay))
        page = stream(
            "page.html",
            rubric=rubric,
            columns=columns,
            summary=summary,
            insights=summary.classroom.insights(),
            column_of={column.id: column for column in columns},
            agreement=agreement or {},
            rows=_replay(rows),
            flagged=_replay(flagged),
            essays=_replay(essays),
            style=STYLE,
            script=SCRIPT,
        )
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            file.writelines(page)


def _spool() -> IO[str]:
    return TemporaryFile("w+", encoding="utf-8", newline="")


def _replay(spool: IO[str]) -> Iterator[Markup]:
    spool.seek(0)
    while chunk := spool.read(CHUNK):
        yield Markup(chunk)
