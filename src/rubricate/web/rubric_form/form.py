"""The whole form."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import zip_longest
from typing import Any, Self
from urllib.parse import parse_qsl

from fastapi import Request

from rubricate.errors import InputError, Problem
from rubricate.formats.criteria.vocabulary import topic_id, without_worth
from rubricate.formats.names import words
from rubricate.formats.scores import parse_number
from rubricate.rubric import Organization, Rubric, Topic
from rubricate.scale import Scale
from rubricate.web.rubric_form.grids import BLANK, GridFields, Line, flattened, grouped
from rubricate.web.rubric_form.levels import LevelFields, ScaleFields
from rubricate.web.rubric_form.text import as_typed, changes, figure, one_line, original
from rubricate.web.rubric_form.topics import KIND_KEYS, TopicFields

Pairs = Sequence[tuple[str, str]]
PACKED = "editor"  # a large grid has more fields than a form may, so its script sends them as one
EXTRAS = ("references", "misconceptions", "example", "show_descriptors")
LISTS = ("sources", "notes", "grids", "descriptors", "feedback")
_NO_SCORE = Organization()  # a rubric with no topics needs one


@dataclass(frozen=True, slots=True)
class RubricFields:
    """`organization` is "no", "shown" or "scored". `notes` are from reading a file or a paste."""

    original: str = ""
    prompt: str = ""
    language: str = ""
    sources: tuple[str, ...] = ()
    organization: str = "no"
    organization_min: str = "1"
    organization_max: str = "4"
    organization_step: str = "1"
    organization_weight: str = "1"
    grids: tuple[GridFields, ...] = BLANK
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, rubric: Rubric) -> Self:
        organization = rubric.organization
        scale = (organization and organization.scale) or Scale(min=1, max=4, step=1)
        scales = map(ScaleFields.of, rubric.topics)
        return cls(
            rubric.model_copy(update={"topics": (), "organization": organization or _NO_SCORE}).model_dump_json(),
            as_typed(rubric.prompt),
            one_line(rubric.language),
            tuple(map(as_typed, rubric.sources)),
            "no" if not organization else "scored" if organization.scale else "shown",
            figure(scale.min),
            figure(scale.max),
            figure(scale.step) if scale.step else "",
            figure(organization.weight if organization else 1),
            grouped((own, TopicFields.of(topic, own)) for own, topic in zip(scales, rubric.topics, strict=True)),
        )

    @classmethod
    def sent(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """In the order of the page: each grid starts at its `grid` field, and each of its rows at `topic_id`."""
        pairs = [(name, as_typed(value)) for name, value in pairs]
        grids = (_grid(own) for own in _runs(pairs, "grid"))
        return cls(
            sources=tuple(filter(None, _values(pairs, "sources"))),
            notes=_values(pairs, "notes"),
            grids=tuple(grid for grid in grids if grid.topics) or BLANK,
            **_singles(cls, pairs),
        )

    def opened(self, rubric: Rubric, notes: Iterable[Problem] = ()) -> Self:
        """With an unsaved rubric's grid in place of its own. What that rubric does not speak of stays."""
        rows = {_plain(topic.name): (scale, topic) for scale, topic in self._lines}
        topics = tuple(_with_extras(topic, rows.get(_plain(topic.name))) for topic in rubric.topics)
        new, blank = self.of(rubric.model_copy(update={"topics": topics})), type(self)()
        spoken = {
            own.name: value for own in fields(self) if (value := getattr(new, own.name)) != getattr(blank, own.name)
        }
        # An id that came from the name goes on following it until it is saved.
        lines = (
            (scale, replace(topic, id="") if topic.title and topic.id == topic_id(topic.title) else topic)
            for scale, topic in flattened(new.grids)
        )
        return replace(replace(self, **spoken), grids=grouped(lines), notes=tuple(map(str, notes)))

    @property
    def total(self) -> float:
        """What the weighted highest scores add up to, as far as the fields can be read."""
        numbers = [parse_number(self.organization_max) or 0, parse_number(self.organization_weight or "1") or 0]
        organization = numbers[0] * numbers[1] if self.organization == "scored" else 0
        return organization + sum(topic.worth(scale) for scale, topic in self._lines)

    def rubric(self, before: Rubric | None = None) -> Rubric:
        """`before` is the rubric that this one replaces."""
        if not self._lines and self.organization == "no":
            raise InputError("There is nothing to assess yet. Name at least one criterion.")
        ids = _ids([topic for _, topic in self._lines], before)
        topics = [topic.keys(scale) | {"id": id} for (scale, topic), id in zip(self._lines, ids, strict=True)]
        typed = self._parsed()
        if opened := original(Rubric, self.original):
            typed = opened.model_dump() | changes(typed, self.of(opened)._parsed())
        return Rubric.from_dict(typed | {"topics": topics})

    @property
    def _lines(self) -> list[Line]:
        return [line for line in flattened(self.grids) if not line[1].blank]

    def _parsed(self) -> dict[str, Any]:
        scale = {"min": self.organization_min, "max": self.organization_max, "step": self.organization_step or None}
        organization = {"shown": {}, "scored": {"scale": scale, "weight": self.organization_weight or None}}
        given = {"prompt": self.prompt or None, "language": self.language or None, "sources": self.sources}
        return given | {"organization": organization.get(self.organization)}


async def sent_rubric(request: Request) -> RubricFields:
    form = await request.form()
    loose = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
    return RubricFields.sent(parse_qsl(str(form.get(PACKED, "")), keep_blank_values=True) or loose)


def _plain(name: str) -> str:
    return words(without_worth(name))


def _with_extras(topic: Topic, row: Line | None) -> Topic:
    """With what the teacher had added to the criterion that it replaces, which a table has no place for."""
    with suppress(InputError):
        for old in Rubric.from_dict({"topics": [row[1].keys(row[0]) | {"id": topic.id}]}).topics if row else ():
            names = [*EXTRAS, *(KIND_KEYS if not topic.given_kind else ()), *["feedback"] * (old.scale == topic.scale)]
            return topic.model_copy(update={name: getattr(topic, name) or getattr(old, name) for name in names})
    return topic


def _ids(topics: Sequence[TopicFields], before: Rubric | None) -> list[str]:
    """A criterion keeps its id however it is reworded, and with it its scores. So does one that returns by name."""
    known, given = before.topics if before else (), {topic.id for topic in topics}
    free = {_plain(topic.name): topic.id for topic in known if topic.id not in given}
    kept = {topic.id for topic in known}
    taken, ids = {id.casefold() for id in given | kept}, []
    for topic in topics:
        id = topic.id if topic.id in kept else free.pop(_plain(topic.name), topic.id)
        ids.append(id or topic_id(topic.title, taken))
        taken.add(ids[-1].casefold())
    return ids


def _grid(pairs: Pairs) -> GridFields:
    named = zip_longest(_values(pairs, "level_name"), _values(pairs, "level_points"), fillvalue="")
    levels = tuple(LevelFields(one_line(name), points) for name, points in named)

    def topic(own: Pairs) -> TopicFields:
        descriptors, feedback = (
            (_values(own, name) + ("",) * len(levels))[: len(levels)] for name in ("topic_descriptor", "topic_feedback")
        )
        return TopicFields(descriptors=descriptors, feedback=feedback, **_singles(TopicFields, own, "topic_"))

    scale = ScaleFields(levels, "".join(_values(pairs, "step")[:1]))
    return GridFields(scale, tuple(map(topic, _runs(pairs, "topic_id"))))


def _runs(pairs: Pairs, first: str) -> list[Pairs]:
    starts = [n for n, (name, _) in enumerate(pairs) if name == first]
    return [pairs[start:end] for start, end in zip(starts, [*starts[1:], len(pairs)], strict=False)]


def _values(pairs: Pairs, wanted: str) -> tuple[str, ...]:
    return tuple(value for name, value in pairs if name == wanted)


def _singles(kind: type, pairs: Pairs, prefix: str = "") -> dict[str, Any]:
    names = {prefix + own.name: own.name for own in fields(kind) if own.name not in LISTS}
    return {names[name]: value for name, value in pairs if name in names}
