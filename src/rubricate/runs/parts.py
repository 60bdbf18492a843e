"""The unit of work: a batch of essays, and the part of the results that it becomes."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from rubricate.essay import Essay
from rubricate.formats import JsonLinesWriter
from rubricate.model import Model
from rubricate.result import Result
from rubricate.runs.tally import Tally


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
