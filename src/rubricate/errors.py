"""What can go wrong through no fault of the program, as data that each front end words for its own users."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Problem:
    """`cause` names the `place`: a file, row or key. `fix` names no option or button; a front end has its own."""

    kind: str
    cause: str
    fix: str = ""
    place: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)

    def worded(self, fixes: Mapping[str, str]) -> str:
        """`fixes` are by kind, and may name facts in braces."""
        fix = fixes[self.kind].format_map(self.facts) if self.kind in fixes else self.fix
        return f"{self.cause} {fix}".strip()

    def at(self, place: object) -> Self:
        return replace(self, cause=f"{place}: {self.cause}", place=str(place))

    def relocated(self, rename: Callable[[str], str]) -> Self:
        """For a file that was read from a temporary copy."""
        return replace(self, cause=rename(self.cause), place=rename(self.place))

    def __str__(self) -> str:
        return self.worded({})


class InputError(Exception):
    """A file, rubric, model or encoder that cannot be used. Plain text is a problem that reads the same everywhere."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem("input", own) if isinstance(own, str) else own for own in problems)

    def worded(self, fixes: Mapping[str, str]) -> str:
        return "\n".join(problem.worded(fixes) for problem in self.problems)

    def at(self, place: object) -> Self:
        return type(self)(*(problem.at(place) for problem in self.problems))

    def relocated(self, rename: Callable[[str], str]) -> Self:
        return type(self)(*(problem.relocated(rename) for problem in self.problems))

    def __str__(self) -> str:
        return self.worded({})


def how_to_install(extra: str) -> str:
    return f'In rubricate\'s folder, start it with `uv run --extra {extra} rubricate`, or run: pip install ".[{extra}]"'


class RubricateWarning(UserWarning):
    """Something that the user should know, though the work goes on. Its argument is the Problem."""


Notify = Callable[[Problem], None]  # takes the problems that do not stop the work


def warn(problem: Problem) -> None:
    """The library's own way to notify."""
    warnings.warn(RubricateWarning(problem), stacklevel=3)


def ignore(problem: Problem) -> None:
    """For work whose problems are reported elsewhere."""
