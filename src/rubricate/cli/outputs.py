"""One pass over the results feeds every output."""

import shutil
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import click

import rubricate
from rubricate.files import replacing
from rubricate.formats import WRITERS, JsonLinesWriter, Writer
from rubricate.result import Result

STANDARD_OUTPUT = Path("-")
REPORTS = (".html", ".htm")
WORKBOOK = ".xlsx"


def check_suffixes(outputs: Iterable[Path]) -> None:
    for path in outputs:
        if path != STANDARD_OUTPUT and path.suffix.lower() not in (*REPORTS, WORKBOOK, *WRITERS):
            raise click.UsageError(
                f"Cannot tell which format {path} should have. End it in .html, .xlsx, .csv or .jsonl."
            )


def write_outputs(
    outputs: Sequence[Path], results: Iterable[Result], model: "rubricate.Model", keep: bool = False
) -> list[Result]:
    """Returns the results if asked to `keep` them, or if a workbook needed them all."""
    workbooks = [path for path in outputs if path.suffix.lower() == WORKBOOK]
    kept: list[Result] = []
    with ExitStack() as stack:
        writers: list[Writer] = []
        reports: list[Path] = []
        for path in dict.fromkeys(outputs):
            if path == STANDARD_OUTPUT:
                stream = stack.enter_context(open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False))
                writers.append(JsonLinesWriter(stream, model.rubric))
            elif path.suffix.lower() in REPORTS:
                reports.append(stack.enter_context(replacing(path)))
            elif path not in workbooks:
                stream = stack.enter_context(
                    stack.enter_context(replacing(path)).open("w", encoding="utf-8", newline="")
                )
                writers.append(WRITERS[path.suffix.lower()](stream, model.rubric))

        def written() -> Iterator[Result]:
            for result in results:
                for writer in writers:
                    writer.write(result)
                if keep or workbooks:
                    kept.append(result)
                yield result

        if reports:
            rubricate.write_report(reports[0], written(), model.rubric, model.agreement)
        else:
            deque(written(), maxlen=0)
        for copy in reports[1:]:
            shutil.copyfile(reports[0], copy)
    for path in workbooks:
        from rubricate.exports import write_workbook

        write_workbook(path, kept, model.rubric)
    return kept
