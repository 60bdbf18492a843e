"""One pass over the results feeds every output."""

import shutil
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

import rubricate
from rubricate.files import replacing
from rubricate.formats.results import CsvWriter
from rubricate.grading.rule import UNASKED, Consent
from rubricate.result import Result
from rubricate.runs.parts import SINKS, Sink, open_sink

if TYPE_CHECKING:
    from rubricate.runs.checkpoint import Checkpoint
    from rubricate.runs.parts import Part

STANDARD_OUTPUT = Path("-")
REPORTS = (".html", ".htm")
WORKBOOK = ".xlsx"


def check_suffixes(outputs: Iterable[Path]) -> None:
    for path in outputs:
        if path != STANDARD_OUTPUT and path.suffix.lower() not in (*REPORTS, WORKBOOK, ".csv", *SINKS):
            raise click.UsageError(
                f"Cannot tell which format {path} should have. End it in .html, .xlsx, .csv, .jsonl or .parquet."
            )


def write_outputs(
    outputs: Sequence[Path],
    parts: Iterable["Part"],
    model: "rubricate.Model",
    consent: Consent = UNASKED,
    keep: bool = False,
    checkpoint: "Checkpoint | None" = None,
) -> list[Result]:
    """Returns the results if asked to `keep` them, or if a workbook needed them all."""
    workbooks = [path for path in outputs if path.suffix.lower() == WORKBOOK]
    keep = keep or bool(workbooks)
    kept: list[Result] = []
    with ExitStack() as stack:
        sinks: list[Sink] = []
        writers: list[CsvWriter] = []
        reports: list[Path] = []
        for path in dict.fromkeys(path for path in outputs if path not in workbooks):
            if path == STANDARD_OUTPUT:
                sinks.append(stack.enter_context(open(sys.stdout.fileno(), "wb", closefd=False)))
                continue
            scratch, suffix = stack.enter_context(replacing(path)), path.suffix.lower()
            if checkpoint:
                checkpoint.note(scratch)
            if suffix in REPORTS:
                reports.append(scratch)
            elif suffix in SINKS:
                sinks.append(stack.enter_context(open_sink(stack.enter_context(scratch.open("wb")), suffix)))
            else:
                stream = stack.enter_context(scratch.open("w", encoding="utf-8", newline=""))
                writers.append(CsvWriter(stream, model.rubric, consent))

        def written() -> Iterator[Result]:
            for part in parts:
                for sink in sinks:
                    sink.write(part.lines)
                for result in part.results() if writers or reports or keep else ():
                    for writer in writers:
                        writer.write(result)
                    if keep:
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

        write_workbook(path, kept, model.rubric, consent)
    return kept
