"""Sequences with an item for each essay, which stay out of memory where there are very many.

A `Lazy` sequence leads to lazy ones, and a list to lists, so the stages are written once for both.
"""

import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, TypeVar, overload

MOST_HELD = 4000  # essays, which take about 300 MB

Item = TypeVar("Item")


class Lazy(Sequence[Item]):
    """Each item is made whenever it is asked for. A slice is a list."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._places, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Item]:
        return map(self._make, self._places)

    @overload
    def __getitem__(self, place: int) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> list[Item]: ...
    def __getitem__(self, place: int | slice) -> Item | list[Item]:
        return (
            list(map(self._make, self._places[place])) if isinstance(place, slice) else self._make(self._places[place])
        )


def spooled(items: Iterable[Item]) -> Lazy[Item]:
    """In a temporary file that nothing else can open, and that goes when the sequence or the process does."""
    file, ends, lock = TemporaryFile(), [0], Lock()  # noqa: SIM115

    def read(n: int) -> Item:
        with lock:
            file.seek(ends[n])
            item: Item = pickle.loads(file.read(ends[n + 1] - ends[n]))
        return item

    weakref.finalize(read, file.close)
    for item in items:
        ends.append(ends[-1] + file.write(pickle.dumps(item, pickle.HIGHEST_PROTOCOL)))
    return Lazy(len(ends) - 1, read)


def each(work: Callable[..., Item], *sequences: Sequence[Any]) -> Sequence[Item]:
    """Like `map`, for work that is quick enough to do again at each look."""
    if any(isinstance(own, Lazy) for own in sequences):
        return Lazy(len(sequences[0]), lambda n: work(*(own[n] for own in sequences)))
    return [work(*items) for items in zip(*sequences, strict=True)]


def each_once(work: Callable[..., Item], *sequences: Sequence[Any]) -> Sequence[Item]:
    """The same, for slow work."""
    found = each(work, *sequences)
    return spooled(found) if isinstance(found, Lazy) else found


def taken(sequence: Sequence[Item], places: Sequence[int]) -> Sequence[Item]:
    if isinstance(sequence, Lazy):
        return Lazy(len(places), lambda n: sequence[places[n]])
    return [sequence[n] for n in places]
