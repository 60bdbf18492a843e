"""A grid of moves and skills, from Python: reading it, and all that scoring by it adds."""

import html
from collections.abc import Callable, Iterator
from functools import partial

import rubricate
from benchmarks.speed.batches import GRID, Batch
from benchmarks.speed.rows import CLASS, FEW, Action, Row
from rubricate.proofreading import proofread
from rubricate.text.matter import find_apparatus
from rubricate.text.paragraphs import find_lines
from tests import documents

CRITERIA = {"1": 7, "150": 100}  # by column
Cells = list[list[str]]


def _table(cells: Cells, table: str, row: str, cell: Callable[[str], str]) -> str:
    return table.format("".join(row.format("".join(cell(html.escape(own)) for own in line)) for line in cells))


def _docx(cells: Cells) -> bytes:
    return documents.docx(
        _table(cells, "<w:tbl>{}</w:tbl>", "<w:tr>{}</w:tr>", lambda own: f"<w:tc>{documents.paragraph(own)}</w:tc>")
    )


def _odt(cells: Cells) -> bytes:
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    return documents.odt(_table(cells, "<table:table>{}</table:table>", "<table:table-row>{}</table:table-row>", cell))


TABLES: dict[str, Callable[[Cells], bytes]] = {
    "docx": _docx,
    "odt": _odt,
    "html": lambda cells: _table(cells, "<table>{}</table>", "<tr>{}</tr>", "<td>{}</td>".format).encode(),
}


def rows() -> Iterator[Row]:
    for kind in TABLES:
        yield Row(f"read a .{kind} grid of 7 or 100 criteria", partial(_read, kind), tuple(CRITERIA))
    yield Row("find front and back matter", lambda b: lambda: [find_apparatus(t, find_lines(t)) for t in b.texts])
    yield Row("proofread", lambda b: lambda: [proofread(own, GRID.language) for own in b.documents])
    yield Row("grid: train", lambda b: partial(rubricate.train, b.graded, GRID), FEW, ("1500",))
    yield Row("grid: assess", lambda b: partial(b.corpus.grid_model.assess, b.texts))
    yield Row("grid: write .html", _report, FEW, ("1500",))
    yield Row("grid: evaluate", lambda b: partial(rubricate.evaluate, b.graded, GRID), CLASS, ("1500",))


def _read(kind: str, batch: Batch) -> Action:
    topics = [GRID.topics[n % len(GRID.topics)] for n in range(CRITERIA[batch.size])]
    cells = [["Criterion", *(f"{score:g}" for score in topics[0].descriptors)]]
    cells += [[f"{topic.name} {n}", *topic.descriptors.values()] for n, topic in enumerate(topics)]
    (path := batch.folder / f"grid.{kind}").write_bytes(TABLES[kind](cells))
    return partial(rubricate.read_rubric, path)


def _report(batch: Batch) -> Action:
    model = batch.corpus.grid_model
    return partial(rubricate.write_report, batch.folder / "out.html", model.assess(batch.texts), GRID, model.agreement)
