"""Lists, a page at a time."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field

LONGEST_PAGE = 100

Item = TypeVar("Item")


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
