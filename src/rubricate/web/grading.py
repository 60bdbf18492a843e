"""The teacher's choices for an LMS upload, and whose grades go into it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import BaseModel, Field

from rubricate import exports
from rubricate.errors import Problem
from rubricate.formats.names import quoted
from rubricate.formats.scores import parse_number
from rubricate.report.authors import label
from rubricate.rubric import Rubric
from rubricate.web.transfers import received
from rubricate.workspace import InputError, Review, Workspace
from rubricate.workspace.uploads.files import staged

UNCHECKED = Problem("unchecked", "You have not checked it.")


class Choices(BaseModel):
    """`scale` and `headers` hold a NAME=VALUE on each line."""

    kind: Literal["sheet", "canvas", "moodle"] = "sheet"
    sheet: UploadFile | None = None
    allow: list[Literal["unchecked", "provisional", "flagged", "drafts", "replace_grades", "replace_comments"]] = []
    assignment: str = ""
    points: Annotated[float | None, Field(gt=0, le=1e6)] = None
    scale: str = ""
    headers: str = ""
    download: bool = False

    def gradebook(self, workspace: Workspace) -> tuple[exports.Gradebook | None, list[Problem]]:
        """The sheet, if one was given, and the reader's notes on it."""
        if not (files := received(self.sheet)):
            if self.kind == "sheet":
                raise InputError("Choose the grade sheet that you downloaded from your LMS.")
            return None, []
        scale = {name: _percentage(least) for name, least in _pairs(self.scale).items()}
        layout = exports.Layout(self.assignment.strip() or None, _pairs(self.headers), self.points, scale)
        with staged(workspace.folder / "scratch") as stage:
            return exports.read_gradebook(stage.put(files[0]), layout, notify=stage.note), stage.notes

    def release(self, reviews: Sequence[Review], rubric: Rubric, book: exports.Gradebook | None) -> exports.Release:
        """Beyond the library's rules, a suggestion that nobody has checked becomes a grade only if asked for."""
        consent = exports.Consent(**{name: True for name in self.allow if name != "unchecked"})
        checked = {review.key for review in reviews if review.checked}
        released = exports.release([review.result for review in reviews], rubric, book, consent, checked)
        held = {review.key for review in reviews if not (review.checked or "unchecked" in self.allow)}
        waiting = [
            exports.Omission(label(each.result), UNCHECKED) for each in released.grades if each.result.id in held
        ]
        grades = tuple(grade for grade in released.grades if grade.result.id not in held)
        return replace(released, grades=grades, omissions=(*waiting, *released.omissions))


def _pairs(text: str) -> dict[str, str]:
    lines = [line for line in text.splitlines() if line.strip()]
    if odd := [line for line in lines if "=" not in line]:
        raise InputError(f"{quoted(odd[0])} needs an equals sign, as in Pass=50 or grade=Cijfer.")
    return {name.strip(): value.strip() for name, _, value in (line.rpartition("=") for line in lines)}


def _percentage(text: str) -> float:
    if (value := parse_number(text.rstrip("% "))) is None or not 0 <= value <= 100:
        raise InputError(f"In the scale, {quoted(text)} should be a percentage from 0 to 100.")
    return value
