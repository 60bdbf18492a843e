"""The teacher's choices for an LMS upload."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import UploadFile
from pydantic import BaseModel, Field

from rubricate import exports
from rubricate.errors import Problem
from rubricate.formats.names import quoted
from rubricate.formats.scores import parse_number
from rubricate.grading.rule import ONLY_CHECKED
from rubricate.web.transfers import received
from rubricate.workspace import InputError, Workspace
from rubricate.workspace.uploads.staging import staged

Allowed = Literal[
    "unchecked",
    "unproven",
    "provisional",
    "unseen",
    "flagged",
    "drafts",
    "replace_grades",
    "replace_comments",
    "names",
    "sums",
]


class Choices(BaseModel):
    """`scale` and `headers` hold a NAME=VALUE on each line. `download` can ask for the "second" of two sheets."""

    kind: Literal["sheet", "canvas", "moodle", "files"] = "sheet"
    sheet: UploadFile | None = None
    groups: UploadFile | None = None
    allow: list[Allowed] = []
    assignment: str = ""
    points: Annotated[float | None, Field(gt=0, le=1e6)] = None
    scale: str = ""
    headers: str = ""
    download: bool | Literal["second"] = False

    def gradebook(self, workspace: Workspace) -> tuple[exports.Gradebook | None, list[Problem]]:
        """The sheet, if one was given, and the reader's notes on it."""
        if not (files := received(self.sheet)):
            if self.kind == "sheet" or received(self.groups):
                raise InputError(
                    "Choose the grade sheet that you downloaded from your LMS. A Moodle assignment that is graded with "
                    "a rubric has none: choose “Moodle feedback files”, and enter the scores from the workbook."
                )
            return None, []
        scale = {name: _percentage(least) for name, least in _pairs(self.scale).items()}
        with staged(workspace.store) as stage:
            roster = received(self.groups)
            groups = exports.read_canvas_groups(stage.put(roster[0]), notify=stage.note) if roster else {}
            layout = exports.Layout(self.assignment.strip() or None, _pairs(self.headers), self.points, scale, groups)
            return exports.read_gradebook(stage.put(files[0]), layout, notify=stage.note), stage.notes

    @property
    def consent(self) -> exports.Consent:
        return replace(ONLY_CHECKED, **dict.fromkeys(self.allow, True))


def _pairs(text: str) -> dict[str, str]:
    lines = [line for line in text.splitlines() if line.strip()]
    if odd := [line for line in lines if "=" not in line]:
        raise InputError(f"{quoted(odd[0])} needs an equals sign, as in Pass=50 or grade=Cijfer.")
    return {name.strip(): value.strip() for name, _, value in (line.rpartition("=") for line in lines)}


def _percentage(text: str) -> float:
    if (value := parse_number(text.rstrip("% "))) is None or not 0 <= value <= 100:
        raise InputError(f"In the scale, {quoted(text)} should be a percentage from 0 to 100.")
    return value
