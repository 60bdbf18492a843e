"""The unit of work: a batch of essays, the part of the results that it becomes, and the files that take parts."""

import io
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import BinaryIO, Protocol

from pydantic import TypeAdapter

from rubricate.essay import Essay
from rubricate.formats.results import JsonLinesWriter
from rubricate.grading.scorecard import by_column
from rubricate.model import Model
from rubricate.result import TEACHER, Result

MOST_NAMED = 20
PARQUET = ".parquet"
SINKS = (".jsonl", ".ndjson", PARQUET)


@dataclass
class Tally:
    """`named` describes the first flagged essays. `resumed` counts the results that an earlier run had finished."""

    essays: int = 0
    flagged: int = 0
    unscored: int = 0
    named: list[str] = field(default_factory=list)
    resumed: int = 0
    overruled: int = 0  # scores of the model's for which the teacher has their own

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Tally":
        named = [f"{result.id}: {result.flags[0].message}" for result in results if result.flags]
        unscored = sum(not result.sentences for result in results)
        own = (by_column(result)[column] for result in results for column in result.teacher_scores)
        overruled = sum(found.score is not None and found.source != TEACHER for found in own)
        return cls(len(results), len(named), unscored, named[:MOST_NAMED], overruled=overruled)

    def add(self, other: "Tally") -> None:
        self.essays += other.essays
        self.flagged += other.flagged
        self.unscored += other.unscored
        self.named = (self.named + other.named)[:MOST_NAMED]
        self.resumed += other.resumed
        self.overruled += other.overruled


@dataclass(frozen=True)
class Part:
    """`lines` is JSON Lines, the form in which results leave a process. `fresh` saves reading them back."""

    lines: bytes
    tally: Tally
    fresh: Sequence[Result] = ()

    def results(self) -> Sequence[Result]:
        return self.fresh or [_reader().validate_python(json.loads(line)) for line in self.lines.splitlines()]


def assess_batch(model: Model, essays: Sequence[Essay]) -> Part:
    results, stream = model.assess(essays), io.StringIO(newline="")
    writer = JsonLinesWriter(stream, model.rubric)
    for result in results:
        writer.write(result)
    return Part(stream.getvalue().encode(), Tally.of(results), results)


@cache
def _reader() -> TypeAdapter[Result]:
    return TypeAdapter(Result)


class Sink(Protocol):
    def write(self, lines: bytes, /) -> object: ...


def open_sink(file: BinaryIO, suffix: str) -> AbstractContextManager[Sink]:
    if suffix != PARQUET:
        return nullcontext(file)
    from rubricate.formats.parquet import ParquetWriter

    return ParquetWriter(file)
