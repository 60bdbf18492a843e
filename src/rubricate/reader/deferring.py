"""A reader for work that must not wait. It has the replies that are kept, and notes the requests that it would send."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

from rubricate.reader.client import Fault
from rubricate.reader.request import ReadingRequest
from rubricate.reader.settings import SecondReader
from rubricate.runtime import Progress


@dataclass(frozen=True, kw_only=True)
class DeferringReader(SecondReader):
    """`faults` are those of requests that somebody else has tried. All are by the request's key."""

    faults: Mapping[str, Fault] = field(default_factory=dict)
    deferred: dict[str, ReadingRequest] = field(default_factory=dict)

    @classmethod
    def of(cls, reader: SecondReader, faults: Mapping[str, Fault] = {}) -> Self:
        return cls(reader.url, reader.model, remote=reader.remote, faults=faults)

    def send(self, requests: Mapping[str, ReadingRequest], progress: Progress) -> Iterator[tuple[str, str | Fault]]:
        self.deferred.update({key: request for key, request in requests.items() if key not in self.faults})
        return ((key, self.faults.get(key, Fault.WAITING)) for key in requests)
