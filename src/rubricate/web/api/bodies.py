"""What a caller sends and how much of it, and lists a page at a time."""

import json
from collections.abc import Sequence
from typing import Annotated, Generic, Self, TypeVar

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator
from pydantic_core import PydanticCustomError

from rubricate.errors import InputError
from rubricate.essay import LONGEST_ESSAY, Essay
from rubricate.rubric import Rubric
from rubricate.workspace.storage.columns import LONGEST_NAME, storable

MOST_ADDED = 500
MOST_ASSESSED, MOST_ASSESSED_CHARACTERS = 100, 1_000_000
MOST_EXTRAS, LONGEST_EXTRA = 50, 1000
Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Extra = Annotated[str, Field(max_length=LONGEST_EXTRA)] | bool | int | float | None
Scores = Annotated[
    dict[Name, Annotated[float, Field(strict=True)] | None],
    Field(description="By topic id, and `organization`. Null means not scored."),
]
LONGEST_PAGE = 100
Item = TypeVar("Item")


def given(scores: Scores) -> dict[str, float]:
    return {column: score for column, score in scores.items() if score is not None}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _repair(cls, sent: object) -> object:
        """JSON can spell half of an emoji, which UTF-8 cannot. That should not cost a batch."""
        return json.loads(storable(json.dumps(sent, ensure_ascii=False))) if isinstance(sent, dict) else sent


class NewAssignment(Body):
    title: Name
    rubric: Rubric

    @field_validator("rubric", mode="before")
    @classmethod
    def _worded(cls, sent: object) -> Rubric:
        """A fault names its criterion, as it does in a file."""
        try:
            return Rubric.from_dict(sent)
        except InputError as error:
            raise PydanticCustomError("bad_rubric", "{faults}", {"faults": str(error)}) from error


class Writing(Body):
    id: Name = Field(description="Your own name for the essay. Its result has the same.")
    text: str = Field(description=f"Past {LONGEST_ESSAY:,} characters, it is flagged and not scored.")
    extra: dict[Name, Extra] = Field({}, max_length=MOST_EXTRAS, description="Comes back in the result.")

    def essay(self) -> Essay:
        return Essay(self.id, self.text, extra=self.extra)


class NewEssay(Writing):
    scores: Scores = {}

    def essay(self) -> Essay:
        return Essay(self.id, self.text, given(self.scores), self.extra)


class NewEssays(Body):
    essays: list[NewEssay] = Field(min_length=1, max_length=MOST_ADDED)


class ScoreChange(Body):
    version: int = Field(description="The essay's `version` when you read it.")
    scores: Scores


class Batch(Body):
    essays: list[Writing] = Field(min_length=1, max_length=MOST_ASSESSED)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if (size := sum(len(essay.text) for essay in self.essays)) > MOST_ASSESSED_CHARACTERS:
            raise ValueError(f"The batch has {size:,} characters, and the limit is {MOST_ASSESSED_CHARACTERS:,}")
        return self


class OneDraft(Body):
    text: str = Field(max_length=LONGEST_ESSAY)


class TwoDrafts(Body):
    before: str = Field(max_length=LONGEST_ESSAY)
    after: str = Field(max_length=LONGEST_ESSAY)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    next_offset: int | None = Field(description="Null on the last page.")


class Window(BaseModel):
    offset: int = Field(0, ge=0)
    limit: int = Field(50, ge=1, le=LONGEST_PAGE)

    def of(self, everything: Sequence[Item]) -> Page[Item]:
        end, total = self.offset + self.limit, len(everything)
        return Page(items=list(everything[self.offset : end]), total=total, next_offset=end if end < total else None)


Paged = Annotated[Window, Query()]
