"""Criteria under the levels that they share, and the edits that change a grid's shape."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

from rubricate.errors import InputError
from rubricate.web.rubric_form.levels import LevelFields, ScaleFields
from rubricate.web.rubric_form.topics import TopicFields

Item = TypeVar("Item")
Line = tuple[ScaleFields, TopicFields]


@dataclass(frozen=True, slots=True)
class GridFields:
    scale: ScaleFields
    topics: tuple[TopicFields, ...]


BLANK = (GridFields(ScaleFields(), (TopicFields.empty(ScaleFields()),) * 2),)


def grouped(lines: Iterable[Line]) -> tuple[GridFields, ...]:
    """Neighbours with the same levels share a grid."""
    runs = groupby(lines, key=lambda line: line[0])
    return tuple(GridFields(scale, tuple(topic for _, topic in run)) for scale, run in runs) or BLANK


def flattened(grids: Sequence[GridFields]) -> list[Line]:
    return [(grid.scale, topic) for grid in grids for topic in grid.topics]


def edited(grids: tuple[GridFields, ...], edit: str) -> tuple[tuple[GridFields, ...], str]:
    """`edit` is an action, a grid's index, and a row's or a level's. Also gives the id of the control to go on from."""
    match edit.split():
        case [action, first, second] if first.isdecimal() and second.isdecimal() and int(first) < len(grids):
            at, n = int(first), int(second)
        case _:
            raise InputError("The editor does not know that change. Reload the page.")
    grid, before = grids[at], len(flattened(grids[:at]))
    scale, topics = grid.scale, grid.topics
    match action:
        case "add-level":
            new, focus = [_with_columns(grid, [*range(len(scale.levels)), None])], f"level-{at}-{len(scale.levels)}"
        case "remove-level":
            new, focus = [_with_columns(grid, _without(range(len(scale.levels)), n))], f"add-level-{at}"
        case "add-topic":
            new, focus = [GridFields(scale, (*topics, TopicFields.empty(scale)))], f"title-{before + len(topics)}"
        case "remove-topic":
            left = _without(topics, n) or (() if grids[1:] else (TopicFields.empty(scale),))
            new, focus = [GridFields(scale, left)], f"title-{max(before + n - 1, 0)}"
        case "detach":
            new = [GridFields(scale, part) for part in (topics[:n], topics[n : n + 1], topics[n + 1 :])]
            focus = f"level-{at + (n > 0)}-0"
        case _:
            lines = flattened(grids)
            to = min(max(before + n + (-1 if action == "up" else 1), 0), len(lines) - 1)
            lines[to:to] = [lines.pop(before + n)] if n < len(topics) else []
            return grouped(lines), f"{action}-{to}"
    return (*grids[:at], *(own for own in new if own.topics), *grids[at + 1 :]), focus


def _without(items: Iterable[Item], at: int) -> tuple[Item, ...]:
    return tuple(item for n, item in enumerate(items) if n != at)


def _with_columns(grid: GridFields, columns: Sequence[int | None]) -> GridFields:
    """None is a new column."""

    def picked(items: Sequence[Item], new: Item) -> tuple[Item, ...]:
        return tuple(new if n is None else items[n] for n in columns)

    topics = (
        replace(own, descriptors=picked(own.descriptors, ""), feedback=picked(own.feedback, "")) for own in grid.topics
    )
    return GridFields(replace(grid.scale, levels=picked(grid.scale.levels, LevelFields())), tuple(topics))
