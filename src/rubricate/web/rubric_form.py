"""A rubric as the text in a form's fields, and back. What the teacher did not touch is kept exactly."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import chain, count, zip_longest
from typing import Any, Self

from fastapi import Request
from starlette.datastructures import FormData

from rubricate.errors import InputError
from rubricate.formats.names import quoted, words
from rubricate.kinds import ASPECTS, CONTENT, KINDS, MANUAL, MOVE, SKILL, Kind, Nature
from rubricate.report.rendering import number
from rubricate.rubric import RESERVED_COLUMNS, Rubric, Topic
from rubricate.scale import Scale

SCORED_LINE = re.compile(r"(-?\d+(?:\.\d+)?)\s*[:=]\s*(.+)")
LISTED_TOPIC = re.compile(r"(?:(?:[-*•]|\d+[.)])\s+)?(?:([^:]{1,60}):\s+)?(.+)")
STRUCTURED = re.compile(r"\A\s*[{\[]|^(?:topics|organization) *:(?: *$| *[{\[#])", re.MULTILINE)
GROUPS = {
    CONTENT: "Something to be said about the subject",
    MOVE: "A part of an argument",
    SKILL: "A quality of the writing",
    MANUAL: "What the text cannot show",
}
USUAL_SETS = (
    Nature(MOVE, ("hook", "thesis")),
    Nature(MOVE, ("evidence", "reasoning")),
    Nature(MOVE, ("counterclaim", "rebuttal")),
    Nature(SKILL, ("vocabulary", "variety", "tone")),
    Nature(SKILL, ("spelling", "punctuation", "grammar")),
)


@dataclass(frozen=True, slots=True)
class TopicFields:
    """`kind` is a kind and then its aspects, apart by spaces. Empty leaves them to be inferred."""

    id: str = ""
    title: str = ""
    description: str = ""
    min: str = "0"
    max: str = "2"
    step: str = "1"
    weight: str = "1"
    kind: str = ""
    references: str = ""
    misconceptions: str = ""
    levels: str = ""
    descriptors: str = ""
    feedback: str = ""

    @classmethod
    def of(cls, topic: Topic) -> Self:
        return cls(
            topic.id,
            _joined([topic.title or ""]),
            "\n".join(topic.description.splitlines()),
            *_scale_text(topic.scale),
            number(topic.weight, 9),
            _kind_text(Nature(topic.given_kind, topic.aspects)) if topic.given_kind else "",
            _joined(reference.text for reference in topic.references),
            _joined(topic.misconceptions),
            _scored((score, name) for name, score in topic.levels.items()),
            _scored(topic.descriptors.items()),
            _scored(topic.feedback.items()),
        )

    @property
    def blank(self) -> bool:
        return not (self.id or self.title or self.description or self.references or self.misconceptions)

    @property
    def inferred(self) -> Nature | None:
        """What the wording as it stands would be taken for."""
        if self.blank:
            return None
        lines = filter(None, map(SCORED_LINE.fullmatch, _lines(self.descriptors)))
        descriptors = {float(found[1]): found[2] for found in lines}
        worded = Topic.model_construct(
            id=self.id, title=self.title, description=self.description, descriptors=descriptors
        )
        return worded.nature

    @property
    def kind_options(self) -> dict[str, dict[str, str]]:
        """In groups. They include the present choice, which a rubric file may have set to any aspects."""
        kind, *aspects = self.kind.split() or [""]
        present = [Nature(own, tuple(aspects)) for own in KINDS if own == kind]
        natures = [*(single for own in KINDS for single in _singles(own)), *USUAL_SETS, *present]
        return {
            group: {_kind_text(nature): nature.label.capitalize() for nature in natures if nature.kind == own}
            for own, group in GROUPS.items()
        }

    def parsed(self, id: str, before: Topic | None) -> dict[str, Any]:
        kind, *aspects = self.kind.split() or [""]
        students = {_joined([each.text]): each.essay for each in before.references} if before else {}
        return {
            "id": id,
            "title": self.title or None,
            "description": self.description,
            "scale": None if self.levels and not self.step else _scale(self.min, self.max, self.step),
            "weight": self.weight or None,
            "manual": kind == MANUAL,
            "kind": kind or None,
            "aspects": aspects,
            "references": [{"text": text, "essay": students.get(text)} for text in _lines(self.references)],
            "misconceptions": _lines(self.misconceptions),
            "levels": {name: score for score, name in self._pairs(self.levels)},
            "descriptors": dict(self._pairs(self.descriptors)),
            "feedback": dict(self._pairs(self.feedback)),
        }

    def topic(self, id: str, before: Topic | None) -> dict[str, Any]:
        typed = self.parsed(id, before)
        if before is None:
            return typed
        untouched = TopicFields.of(before).parsed(id, before)
        changed = {key: value for key, value in typed.items() if value != untouched[key]}
        if "levels" in changed:
            changed["scale"] = typed["scale"]
        if self.kind != TopicFields.of(before).kind:
            changed |= {key: typed[key] for key in ("manual", "kind", "aspects")}
        return before.model_dump() | changed

    def _pairs(self, text: str) -> Iterator[tuple[float, str]]:
        for line in _lines(text):
            if not (found := SCORED_LINE.fullmatch(line)):
                raise InputError(f"In {quoted(self.title or self.id)}, start {quoted(line)} with its score, as in 2: …")
            yield float(found[1]), found[2]


@dataclass(frozen=True, slots=True)
class RubricFields:
    """`organization` is "no", "shown" or "scored"."""

    prompt: str = ""
    language: str = "en"
    sources: tuple[str, ...] = ()
    organization: str = "no"
    organization_min: str = "1"
    organization_max: str = "4"
    organization_step: str = "1"
    organization_weight: str = "1"
    topics: tuple[TopicFields, ...] = (TopicFields(), TopicFields())

    @classmethod
    def of(cls, rubric: Rubric) -> Self:
        organization = rubric.organization
        scale = organization and organization.scale
        return cls(
            "\n".join((rubric.prompt or "").strip().splitlines()),
            rubric.language,
            rubric.sources,
            "scored" if scale else "shown" if organization else "no",
            *_scale_text(scale or Scale(min=1, max=4, step=1)),
            number(organization.weight if organization else 1, 9),
            tuple(map(TopicFields.of, rubric.topics)),
        )

    @classmethod
    def from_list(cls, text: str) -> Self | None:
        """A topic from each line, as in "1. Title: description". None for a table, YAML or JSON."""
        lines = _lines(text)
        topics = [found for line in lines if (found := LISTED_TOPIC.fullmatch(line))]
        if not lines or STRUCTURED.search("\n".join(lines)) or any("\t" in found[2] for found in topics):
            return None
        return cls(topics=tuple(TopicFields(title=found[1] or "", description=found[2]) for found in topics))

    @classmethod
    def sent(cls, form: FormData) -> Self:
        def values(name: str) -> list[str]:
            return [str(value).replace("\r\n", "\n").strip() for value in form.getlist(name)]

        rows = zip_longest(*(values(f"topic_{each.name}") for each in fields(TopicFields)), fillvalue="")
        single = [each.name for each in fields(cls) if each.name not in ("sources", "topics")]
        return cls(
            sources=tuple(filter(None, values("sources"))),
            topics=tuple(TopicFields(*row) for row in rows),
            **{name: value for name in single for value in values(name)},
        )

    def rubric(self, before: Rubric | None = None) -> Rubric:
        """A topic keeps its id however it is reworded, and with it the scores that it was given."""
        known = {topic.id: topic for topic in before.topics} if before else {}
        taken = {id.casefold() for id in (*known, *RESERVED_COLUMNS)}
        topics = []
        for typed in (topic for topic in self.topics if not topic.blank):
            if not (typed.title or typed.id in known):
                raise InputError(f"Give a title to the topic {quoted(typed.description)}.")
            if not typed.description:
                raise InputError(f"In {quoted(typed.title or typed.id)}, fill in what a good essay says.")
            id = typed.id if typed.id in known else _new_id(typed.title, taken)
            taken.add(id.casefold())
            topics.append(typed.topic(id, known.get(id)))
        if not topics and self.organization == "no":
            raise InputError("There is nothing to assess yet. Describe at least one topic.")
        given = {"prompt": self.prompt or None, "language": self.language or None, "sources": self.sources}
        return Rubric.from_dict(given | {"topics": topics, "organization": self._organization(before)})

    def _organization(self, before: Rubric | None) -> Mapping[str, Any] | None:
        if self.organization != "scored":
            return {} if self.organization == "shown" else None
        typed = (self.organization_min, self.organization_max, self.organization_step)
        old = before and before.organization and before.organization.scale
        scale = old if old and _scale_text(old) == typed else _scale(*typed)
        return {"scale": scale, "weight": self.organization_weight or None}


async def sent_rubric(request: Request) -> RubricFields:
    return RubricFields.sent(await request.form())


def _new_id(title: str, taken: set[str]) -> str:
    stem = words(title)[:40].strip().replace(" ", "_") or "topic"
    numbered = (f"{stem}{n}" for n in count(2))  # not stem_2, which names a second rater's column
    return next(id for id in chain([stem], numbered) if id not in taken)


def _singles(kind: Kind) -> list[Nature]:
    return [Nature(kind, (aspect,)) for aspect in ASPECTS.get(kind, ())] or [Nature(kind)]


def _kind_text(nature: Nature) -> str:
    return " ".join((nature.kind, *nature.aspects))


def _scale(low: str, high: str, step: str) -> dict[str, str | None]:
    return {"min": low, "max": high, "step": step or None}


def _scale_text(scale: Scale) -> tuple[str, str, str]:
    return number(scale.min, 9), number(scale.max, 9), number(scale.step, 9) if scale.step else ""


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(" ".join(text.split()) for text in texts)


def _scored(pairs: Iterable[tuple[float, str]]) -> str:
    return _joined(f"{number(score, 9)}: {text}" for score, text in pairs)
