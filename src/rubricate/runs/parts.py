"""The unit of work: a batch of essays, and the part of the results that it becomes."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic import TypeAdapter

from rubricate.essay import Essay
from rubricate.formats import JsonLinesWriter
from rubricate.model import Model
from rubricate.result import Result
from rubricate.runs.tally import Tally
from rubricate.text.encoder import NeuralEncoder

# Essays and characters. Small batches share out evenly among workers; a network's threads need large ones.
SMALL_BATCH, LARGE_BATCH = (50, 100_000), (500, 400_000)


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


def runs_a_network(model: Model) -> bool:
    return isinstance(model.encoder, NeuralEncoder)


def batches(model: Model, essays: Iterable[Essay]) -> Iterator[list[Essay]]:
    most_essays, most_characters = LARGE_BATCH if runs_a_network(model) else SMALL_BATCH
    batch, size = [], 0
    for essay in essays:
        batch.append(essay)
        size += len(essay.text)
        if len(batch) >= most_essays or size >= most_characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@cache
def _reader() -> TypeAdapter[Result]:
    return TypeAdapter(Result)
