"""Calls from Python."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import rubricate
from benchmarks.speed import grids, methods
from benchmarks.speed.batches import RUBRIC, Batch
from benchmarks.speed.rows import CLASS, CLASSES, FEW, Action, Row
from benchmarks.speed.writing import DOCUMENTS, ESSAY_FILES
from rubricate import Model, Result, exports
from rubricate.encoders.encoder import open_encoder
from rubricate.feedback.advice import advise
from rubricate.formats.results import CsvWriter, JsonLinesWriter
from rubricate.insights import survey
from rubricate.screening.misconceptions import find_misconceptions
from rubricate.text.document import segment


def rows() -> Iterator[Row]:
    for name in ESSAY_FILES:
        sizes = ("1", *CLASSES) if name.endswith(".xlsx") else Row.sizes  # a cell holds 32,767 characters
        yield Row(f"read {f'a folder of .{name}' if name in DOCUMENTS else name}", partial(_read, name), sizes)
    yield Row("segment", lambda b: lambda: [segment(text, RUBRIC.language) for text in b.texts])
    yield Row("encode, with no cache", _encode, FEW, ("1500",), once=True)
    yield Row("train", lambda b: partial(rubricate.train, b.pupils, RUBRIC))
    yield Row("save and load", lambda b: partial(_reload, b, b.corpus.model), CLASS)
    yield Row("assess", lambda b: partial(b.corpus.model.assess, b.essays))
    yield Row(
        "assess from the rubric alone", lambda b: partial(rubricate.train([], RUBRIC).assess, b.essays), FEW, ("1500",)
    )
    yield Row("train --fast", lambda b: partial(rubricate.train, b.pupils, RUBRIC, fast=True), FEW, ("1500",))
    yield Row(
        "assess, fast model", lambda b: partial(rubricate.train(b.pupils[:150], RUBRIC, fast=True).assess, b.essays)
    )
    yield from methods.rows()
    yield from grids.rows()
    yield Row(
        "screen for gaming",
        lambda b: partial(b.corpus.model.stages[1].screen.inspect, RUBRIC, b.texts, b.documents, open_encoder()),
    )
    yield Row("find misconceptions", lambda b: partial(find_misconceptions, RUBRIC, b.documents, open_encoder()))
    yield Row("feedback", lambda b: partial(_each, partial(advise, RUBRIC), b.results))
    yield Row("class overview", lambda b: partial(survey, b.results, RUBRIC))
    yield Row(
        "compare two drafts",
        lambda b: partial(rubricate.compare, *b.corpus.model.assess([b.revised, b.texts[0]]), RUBRIC),
        ("1", "long"),
    )
    yield Row(
        "suggest",
        lambda b: partial(rubricate.suggest, b.corpus.model, [replace(e, scores={}) for e in b.essays]),
        FEW,
        ("1500",),
    )
    yield Row("write .jsonl", lambda b: partial(_write, JsonLinesWriter, b, b.results))
    yield Row("write .csv", lambda b: partial(_write, CsvWriter, b, b.results))
    yield Row("write .xlsx", lambda b: partial(exports.write_workbook, b.folder / "out.xlsx", b.results, RUBRIC))
    yield Row(
        "write .html",
        lambda b: partial(rubricate.write_report, b.folder / "out.html", b.results, RUBRIC, b.corpus.model.agreement),
    )
    yield Row("export student files, HTML", partial(_student_files, "html"))
    yield Row("export student files, DOCX", partial(_student_files, "docx"), FEW, ("1500",))
    yield Row("export a grade sheet", partial(_upload, exports.write_gradebook, "filled.csv", True))
    yield Row("export a Canvas rubric", partial(_upload, exports.write_canvas_rubric, "canvas.csv", False))
    yield Row(
        "export Moodle feedback", partial(_upload, exports.write_moodle_feedback, "out.zip", True), FEW, ("1500",)
    )
    yield Row("evaluate", lambda b: partial(rubricate.evaluate, b.essays, RUBRIC), CLASS, ("1500",))


def _read(name: str, batch: Batch) -> Action:
    return partial(rubricate.read_essays, batch.file(name), RUBRIC)


def _encode(batch: Batch) -> Action:
    sentences = [sentence for document in batch.documents for sentence in document.sentences]
    return patch.dict(os.environ, RUBRICATE_CACHE="off")(lambda: open_encoder().encode(sentences))


def _reload(batch: Batch, model: Model) -> None:
    model.save(path := batch.folder / "out.rubricate")
    rubricate.load(path)


def _each(call: Callable[[Result], object], results: list[Result]) -> None:
    for result in results:
        call(result)


def _write(writer: type[JsonLinesWriter | CsvWriter], batch: Batch, results: list[Result]) -> None:
    with (batch.folder / "out").open("w", encoding="utf-8", newline="") as stream:
        _each(writer(stream, RUBRIC).write, results)


def _student_files(kind: str, batch: Batch) -> Action:
    return partial(exports.write_student_files, batch.folder / "out.zip", batch.results, RUBRIC, (kind,))


def _upload(write: Callable[..., object], name: str, with_sheet: bool, batch: Batch) -> Action:
    results, sheet, consent = batch.results, batch.file("worksheet.csv"), exports.Consent(flagged=True)

    def action() -> None:
        book = exports.read_gradebook(sheet) if with_sheet else None
        write(batch.folder / name, exports.release(results, RUBRIC, book, consent))

    return action
