"""What the teacher entered for one essay, kept as typed so that a refused form can be shown again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from pydantic import TypeAdapter, ValidationError

from rubricate.grading.clashes import Clash
from rubricate.result import Result
from rubricate.workspace import Review
from rubricate.workspace.marking.editing import SaveRequest
from rubricate.workspace.marking.fields import (
    FieldEdit,
    Fields,
    disputed,
    edited,
    edits_between,
    fields_of,
    plain,
    under,
    words_in,
)
from rubricate.workspace.marking.score_store import RESULT
from rubricate.workspace.marking.unsaved import BrowserTab, Unsaved
from rubricate.workspace.storage.tables import new_id

Read = TypeVar("Read")
Other = TypeVar("Other")


@dataclass(frozen=True, slots=True)
class Opening:
    """How things stood when the page was opened. The form carries it back, so that its changes can be told.

    `base` is what was saved then. `disputed` has what a field was before both the teacher and another page changed it.
    `rescaled` has the scores that were typed on a scale which has since changed, and so cannot be taken as they are.
    """

    version: int = -1
    rubric_version: int = -1
    overrulings: tuple[str, ...] = ()
    tab: str = ""
    adopted: tuple[str, ...] = ()
    base: dict[str, str] = field(default_factory=dict)
    disputed: dict[str, str | None] = field(default_factory=dict)
    scales: dict[str, str] = field(default_factory=dict)
    rescaled: dict[str, str] = field(default_factory=dict)


OPENING, CLASHES = TypeAdapter(Opening), TypeAdapter(list[Clash])


@dataclass(frozen=True, slots=True)
class ReviewForm:
    """`shown` are the suggested scores that were on screen, and `seen` is the whole suggestion, as JSON."""

    opening: Opening
    fields: Fields
    shown: Fields = field(default_factory=dict)
    seen: str = ""
    warned: tuple[Clash, ...] = ()

    @classmethod
    def opened(cls, review: Review, unsaved: Unsaved, rubric_version: int) -> Self:
        saved, edits = fields_of(review.marks), dict(unsaved.edits)
        scales, rescaled = {column: str(scale) for column, scale in review.rubric.scales.items()}, {}
        for column, scale in scales.items():
            then = edits.pop(f"scale:{column}", FieldEdit(None, scale)).now
            if then != scale and (typed := edits.pop(f"score:{column}", None)) and typed.now:
                rescaled[column] = f"{typed.now}, on the scale {then}"
        doubts = {name: edits[name].was for name in disputed(saved, edits)}
        overrulings = tuple(own.id for own in review.overrulings)
        state = review.version, rubric_version, overrulings, new_id(), unsaved.ids
        return cls(Opening(*state, saved, doubts, scales, rescaled), edited(saved, edits))

    @classmethod
    def sent(cls, form: Mapping[str, str]) -> Self:
        sent = {name: plain(value) for name, value in form.items()}
        opening = _parsed(OPENING, form.get("opening", ""), Opening())
        fields = {"comment": sent["comment"]} if sent.get("comment") else {}
        fields |= {f"score:{column}": score for column, score in under("score", sent).items() if score}
        fields |= {f"highlights:{column}": spans for column, spans in under("highlights", sent).items()}
        for column, words in under("feedback", sent).items():
            if words != sent.get(f"offered:{column}") or words == opening.base.get(f"feedback:{column}"):
                fields[f"feedback:{column}"] = words
        for id, words in under("passage", sent).items():
            if words:
                fields[f"passage:{id}"] = f"{sent.get(f'place:{id}', '')} {form.get(f'column:{id}', '')}\n{words}"
        for name, value in list(fields.items()):
            asked = (f"bank:{name}", f"reword:{name}", f"written:{name.removeprefix('feedback:')}")
            fields |= {own: sent[own] for own in asked if sent.get(own) and words_in(name, value)}
        shown = {f"score:{column}": score for column, score in under("shown", sent).items() if score}
        return cls(opening, fields, shown, form.get("seen", ""), tuple(_parsed(CLASHES, form.get("warned", ""), [])))

    @property
    def tab(self) -> BrowserTab:
        return BrowserTab(self.opening.tab, self.opening.adopted)

    @property
    def edits(self) -> dict[str, FieldEdit]:
        """To keep as unsaved. A dispute lasts until the teacher saves, or gives way."""
        edits = edits_between(self.opening.base, self.fields)
        scales = {f"scale:{c}": FieldEdit(None, own) for c, own in self.opening.scales.items() if f"score:{c}" in edits}
        return scales | {
            name: FieldEdit(self.opening.disputed.get(name, was), now) for name, (was, now) in edits.items()
        }

    def request(self, review: Review) -> SaveRequest:
        opening, seen = self.opening, self.suggestion(review) if self.seen else None
        edits = edits_between(opening.base, self.fields)
        state = opening.version, opening.rubric_version, opening.overrulings
        return SaveRequest(self.tab, edits, *state, self.shown, seen, self.warned, opening.base)

    def suggestion(self, review: Review) -> Result | None:
        """The one that the page opened with. The model often has another by the time that the essay is read."""
        latest = review.suggestion
        if latest and (seen := _parsed(RESULT, self.seen, None)) and seen.topics.keys() == latest.topics.keys():
            return replace(latest, topics=seen.topics, organization=seen.organization, sentences=seen.sentences)
        return latest


def as_seen(suggestion: Result | None) -> str:
    """For the form to send back."""
    bare = suggestion and replace(
        suggestion, id="", text="", paragraphs=(), flags=(), feedback=(), extra={}, second_reading=None
    )
    return RESULT.dump_json(bare).decode() if bare else ""


def _parsed(reader: TypeAdapter[Read], json: str, otherwise: Other) -> Read | Other:
    with suppress(ValidationError):
        return reader.validate_json(json)
    return otherwise
