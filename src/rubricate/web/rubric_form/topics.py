"""One criterion: a row of the grid."""

from dataclasses import dataclass
from typing import Any, Self

from rubricate.errors import InputError
from rubricate.formats.scores import parse_number
from rubricate.kinds import ASPECTS, CONTENT, KINDS, MANUAL, MOVE, SKILL, Kind, Nature
from rubricate.model.language import words_tell_kinds
from rubricate.rubric import Topic
from rubricate.web.rubric_form.levels import ScaleFields
from rubricate.web.rubric_form.text import as_typed, changes, lines, one_line, one_to_a_line, original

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
KIND_KEYS = ("manual", "kind", "aspects")


@dataclass(frozen=True, slots=True)
class TopicFields:
    """`kind` is a kind and then its aspects, apart by spaces; empty leaves them to be inferred.

    `descriptors` and `feedback` have a cell for each level. With no `description`, the best descriptor stands in.
    """

    id: str = ""
    original: str = ""
    title: str = ""
    description: str = ""
    weight: str = "1"
    kind: str = ""
    references: str = ""
    misconceptions: str = ""
    example: str = ""
    show_descriptors: str = ""
    descriptors: tuple[str, ...] = ()
    feedback: tuple[str, ...] = ()

    @classmethod
    def of(cls, topic: Topic, scale: ScaleFields) -> Self:
        descriptors, title = scale.spread(topic.descriptors), one_line(topic.title)
        description = as_typed(topic.description)
        return cls(
            as_typed(topic.id),
            topic.model_dump_json(exclude_defaults=True),
            title,
            "" if description == cls(title=title, descriptors=descriptors).described(scale) else description,
            f"{topic.weight:.6g}",
            _kind_text(Nature(topic.given_kind, topic.aspects)) if topic.given_kind else "",
            one_to_a_line(reference.text for reference in topic.references),
            one_to_a_line(topic.misconceptions),
            one_line(topic.example),
            "on" if topic.show_descriptors else "",
            descriptors,
            scale.spread(topic.feedback),
        )

    @classmethod
    def empty(cls, scale: ScaleFields) -> Self:
        return cls(descriptors=("",) * len(scale.levels), feedback=("",) * len(scale.levels))

    @property
    def name(self) -> str:
        return one_line(self.title) or self.id

    @property
    def blank(self) -> bool:
        words = (self.name, self.description, self.references, self.misconceptions, *self.descriptors, *self.feedback)
        return not any(words)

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

    def described(self, scale: ScaleFields) -> str:
        by_score = self._by_score(scale)
        lowest = min((level.low for own in scale.levels if (level := own.level)), default=0)
        best = max(by_score, default=lowest)
        return self.description or (by_score[best] if best > lowest else one_line(self.title))

    def inferred(self, scale: ScaleFields) -> Nature | None:
        """What the wording as it stands would be taken for, unless that must wait for the encoder."""
        if self.blank:
            return None
        wording = {"title": self.title, "description": self.described(scale), "descriptors": self._by_score(scale)}
        topic = Topic.model_construct(None, id=self.id, **wording)
        return topic.nature if words_tell_kinds([topic]) else None

    def worth(self, scale: ScaleFields) -> float:
        return max((parse_number(self.weight or "1") or 0) * scale.top, 0)

    def keys(self, scale: ScaleFields) -> dict[str, Any]:
        """All but the id."""
        if not self.name:
            words = next(filter(None, (self.description, *self.descriptors, self.references, self.misconceptions)), "")
            raise InputError(f"A criterion has no name. Name the one that says “{one_line(words)[:60]}”.")
        before = original(Topic, self.original)
        typed = self._parsed(scale, before)
        if before is None:
            return typed
        opened = TopicFields.of(before, own_scale := ScaleFields.of(before))
        changed = changes(typed, opened._parsed(own_scale, before))
        changed |= {key: typed[key] for key in KIND_KEYS if self.kind != opened.kind}
        return before.model_dump() | changed

    def _by_score(self, scale: ScaleFields) -> dict[float, str]:
        pairs = list(zip(scale.levels, self.descriptors, strict=False))
        return {level.points: words for own, words in reversed(pairs) if words and (level := own.level)}

    def _parsed(self, scale: ScaleFields, before: Topic | None) -> dict[str, Any]:
        kind, *aspects = self.kind.split() or [""]
        students = {one_line(each.text): each.essay for each in before.references} if before else {}
        if (weight := parse_number(self.weight or "1")) is None or weight < 0:
            raise InputError(f"The weight of “{self.name}” is “{self.weight}”. Give a number from 0 up, such as 2.")
        if not (description := self.described(scale)):
            raise InputError(f"In “{self.name}”, fill in what a good essay says.")
        return scale.keys(self.name, self.descriptors, self.feedback) | {
            "title": one_line(self.title) or None,
            "description": description,
            "weight": weight,
            "manual": kind == MANUAL,
            "kind": kind or None,
            "aspects": aspects,
            "references": [{"text": text, "essay": students.get(text)} for text in lines(self.references)],
            "misconceptions": lines(self.misconceptions),
            "example": self.example or None,
            "show_descriptors": bool(self.show_descriptors),
        }


def _singles(kind: Kind) -> list[Nature]:
    return [Nature(kind, (aspect,)) for aspect in ASPECTS.get(kind, ())] or [Nature(kind)]


def _kind_text(nature: Nature) -> str:
    return " ".join((nature.kind, *nature.aspects))
