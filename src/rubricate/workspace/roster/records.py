"""What the class list shows."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Attempt:
    """`source` names its files, or its row. `marked` says that the teacher has worked on it."""

    essay_id: str
    source: str
    counts: bool
    readable: bool
    marked: bool


@dataclass(frozen=True, slots=True)
class Member:
    """`undecided`: a later attempt waits beside one that is marked. `in_group`: their group handed in for them."""

    id: str
    key: str
    name: str
    attempts: tuple[Attempt, ...]
    undecided: bool
    in_group: bool = False

    @property
    def handed_in(self) -> bool:
        return bool(self.attempts or self.in_group)


@dataclass(frozen=True, slots=True)
class Doubt:
    """Someone who may be on the list already. `likely` says that the first of the `candidates` is the clear one."""

    student: Member
    candidates: tuple[Member, ...]
    likely: bool
