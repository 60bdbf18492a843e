"""What the workspace takes, gives and raises. A column is a topic's id, or "organization". Times are in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal

from pydantic import PlainSerializer

from rubricate.errors import InputError, Problem
from rubricate.essay import Flag, Ruling
from rubricate.grading.marks import Marks as Marks
from rubricate.result import Agreement, Authorship, ReaderAgreement, Result
from rubricate.revision.drafts import Revision
from rubricate.rubric import Rubric

Conversion = Literal["keep", "stretch"]  # onto a new scale: as the same number, or in proportion
Outcome = Literal["added", "unreadable", "unchanged", "second", "repaired", "newer", "aside"]
Worded = Annotated[Problem, PlainSerializer(str, return_type=str)]  # the API gives it as a sentence


class NotFoundError(InputError):
    """It does not exist, or it is someone else's: the caller cannot tell which."""


class ConflictError(InputError):
    """The work is not in the state that the caller assumed. Nothing was changed."""


class LimitError(InputError):
    """Too much, or too often."""


@dataclass(frozen=True, slots=True)
class Course:
    """One in an LMS. It owns assignments as a teacher does."""

    id: str
    title: str


@dataclass(frozen=True, slots=True)
class Teacher:
    """The `courses` are those that they may work in, and `course` is the one that they came from, if they did.

    An account that an LMS made is `in_lms`, and is opened only from there.
    """

    id: str
    name: str
    has_password: bool
    in_lms: bool = False
    courses: tuple[Course, ...] = ()
    course: Course | None = None


@dataclass(frozen=True, slots=True)
class ApiToken:
    id: str
    label: str
    created: datetime


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Status:
    """The background work. A `total` of 0 is unknown. `round` rises whenever there are new suggestions.

    Apart from all that, a second reader has answered `read` of its `to_read` requests. Both are 0 when none waits.
    """

    busy: bool
    stage: str
    done: int
    total: int
    error: str | None
    round: int
    read: int = 0
    to_read: int = 0


@dataclass(frozen=True, slots=True)
class Assignment:
    """`version` is the rubric's. `draft_limit` is for each student; 0 allows none. The counts are of essays.

    `questions` are those of the class list and of score sheets that wait for the teacher.
    """

    id: str
    title: str
    rubric: Rubric
    version: int
    created: datetime
    reuses: str | None
    draft_limit: int
    status: Status
    essays: int
    assessed: int
    checked: int
    released: int
    questions: int
    reads_drafts: bool = False  # the second reader, if there is one
    course: Course | None = None
    undelivered: int = 0  # released grades that the course's LMS has not taken


@dataclass(frozen=True, slots=True)
class Arrival:
    """A "second" is another text under a key that is taken: both are kept. A "repaired" essay had no text before.

    A student's further attempt is "newer" if it now counts, and "aside" if another still does.
    """

    essay_id: str
    key: str
    name: str
    outcome: Outcome
    words: int
    scores: int
    messages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Upload:
    """`problems` are files that gave no essay at all, and scores that were not taken."""

    id: str
    created: datetime
    files: tuple[str, ...]
    arrivals: tuple[Arrival, ...]
    problems: tuple[Worded, ...]
    notes: tuple[Worded, ...]
    added: tuple[str, ...]  # the ids of the essays that were not here before


@dataclass(frozen=True, slots=True)
class ScoreSummary:
    """`value` is the one that counts. `source` also says whether the teacher has checked the model's."""

    value: float | None
    by: Literal["teacher", "model"] | None
    suggested: float | None
    provisional: bool
    source: Authorship


@dataclass(frozen=True, slots=True)
class EssaySummary:
    """An essay in a list. `key` is the student's id in the LMS or the file, and `name` is theirs, or else the key.

    `counts`: of the student's attempts, this is the one that gets the grade.
    `checked`: the teacher has finished with it. `blind`: it waits to be scored blind, so its suggestions are withheld.
    `released`: when its feedback was; `outdated`: the student sees something else than the teacher does now.
    `withdrawn`: the teacher took this one back, and nothing goes out for it until they release it by name.
    """

    id: str
    key: str
    name: str
    student_id: str
    counts: bool
    version: int
    scores: Mapping[str, ScoreSummary]
    total: float | None
    flags: tuple[Flag, ...]
    assessed: bool
    checked: bool
    blind: bool
    released: datetime | None
    outdated: bool
    withdrawn: bool
    linked: bool
    drafts: int


@dataclass(frozen=True, slots=True)
class Overruling:
    """Rulings that were made together, and the suggested scores at that time, with their passages and without."""

    id: str
    rulings: tuple[Ruling, ...]
    with_it: Mapping[str, float]
    without: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Review(EssaySummary):
    """`result` is the teacher's marks over the suggestion, for display and export. Its id is `key`.

    `echoes`: the model that made the suggestion may have learned this essay's scores, so it is no second opinion.
    """

    rubric: Rubric
    result: Result
    suggestion: Result | None
    marks: Marks
    overrulings: tuple[Overruling, ...]
    echoes: bool
    reopened: bool  # it was checked, and went back to the queue


@dataclass(frozen=True, slots=True)
class BlindEssay:
    """By column, the teacher's score as it was given blind, and what the model had `said`."""

    id: str
    name: str
    scores: Mapping[str, float]
    said: Mapping[str, float]

    @property
    def disagreements(self) -> list[str]:
        return [column for column, score in self.scores.items() if self.said[column] != score]


@dataclass(frozen=True, slots=True)
class AgreementRate:
    """Shares of `scores` pairs of a suggestion and the teacher's score. `close` is within one step."""

    essays: int
    scores: int
    exact: float | None
    close: float | None


@dataclass(frozen=True, slots=True)
class AgreementHistory:
    """`trend` cuts the essays, in the order of their scoring, into runs of about equal length, the oldest first."""

    overall: AgreementRate
    columns: Mapping[str, AgreementRate]
    trend: tuple[AgreementRate, ...]


@dataclass(frozen=True, slots=True)
class Learning:
    """`blind` and `sighted` compare with suggestions made before the model learned from the essay.

    `taught` counts the essays that the present model learned from, those of earlier classes included.
    `agreed` counts those in which the teacher has accepted suggestions since the last correction. These wait.
    """

    status: Status
    taught: int
    blind: AgreementHistory
    sighted: AgreementHistory
    blind_waiting: int
    cross_validated: Mapping[str, Agreement]
    notes: tuple[Worded, ...]  # from training
    blind_essays: tuple[BlindEssay, ...]
    agreed: int
    second_reader: Mapping[str, ReaderAgreement]


@dataclass(frozen=True, slots=True)
class RubricChange:
    """What a new rubric does to the teacher's scores. `removed` names old columns; the others name new ones.

    Scores that are set aside stay in the database, and are restored when their column and scale come back.
    """

    added: tuple[str, ...]
    removed: tuple[str, ...]
    rescaled: tuple[str, ...]
    kept: int
    converted: int
    restored: int
    set_aside: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class StudentLink:
    """The token is stored hashed, so this is the only time that it can be shown."""

    essay_id: str
    key: str
    name: str
    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Draft:
    """One model assessed `before` and `result`, so all their scores are suggestions. Drafts are numbered from 2."""

    number: int
    created: datetime
    rubric: Rubric
    before: Result
    result: Result
    revision: Revision


@dataclass(frozen=True, slots=True)
class StudentPage:
    """`rubric` and `result` are as they were released, and None until then."""

    title: str
    name: str
    rubric: Rubric | None
    result: Result | None
    released: datetime | None
    drafts: tuple[Draft, ...]
    drafts_left: int
    typed: str = ""  # the draft that they have begun
