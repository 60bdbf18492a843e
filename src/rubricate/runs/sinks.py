"""The outputs that take a part's JSON Lines as they are, with no Result in between."""

from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, Protocol

PARQUET = ".parquet"
SINKS = (".jsonl", ".ndjson", PARQUET)


class Sink(Protocol):
    def write(self, lines: bytes, /) -> object: ...


def open_sink(file: BinaryIO, suffix: str) -> AbstractContextManager[Sink]:
    if suffix != PARQUET:
        return nullcontext(file)
    from rubricate.formats.parquet import ParquetWriter

    return ParquetWriter(file)
