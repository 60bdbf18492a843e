"""The schema. A change here needs a migration in migrations/versions."""

import secrets
from datetime import datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import ForeignKey, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship, validates

from rubricate.errors import Problem
from rubricate.workspace.storage.columns import Json, Moment, Problems, Words, now


def new_id() -> str:
    return secrets.token_hex(8)


def _child_of(parent: str, *, only: bool = False) -> Mapped[str]:
    return mapped_column(ForeignKey(f"{parent}.id", ondelete="CASCADE"), primary_key=only, index=not only)


Id = Annotated[str, mapped_column(primary_key=True, default=new_id)]
Created = Annotated[datetime, mapped_column(default=now)]
Count = Annotated[int, mapped_column(default=0)]
Data = Annotated[dict[str, Any], mapped_column(Json, default=dict)]
Items = Annotated[list[Any], mapped_column(Json, default=list)]
Notes = Annotated[list[Problem], mapped_column(Problems, default=list)]


class Base(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: Words, datetime: Moment}
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


class TeacherRow(Base):
    """An account, which owns assignments. One that was made `in_lms` is a person's there, or a course's."""

    __tablename__ = "teachers"
    id: Mapped[Id]
    name: Mapped[str]
    login: Mapped[str] = mapped_column(unique=True)
    password: Mapped[str | None]
    in_lms: Mapped[bool] = mapped_column(default=False)
    created: Mapped[Created]


class TokenRow(Base):
    __tablename__ = "tokens"
    id: Mapped[Id]
    teacher_id: Mapped[str] = _child_of("teachers")
    kind: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created: Mapped[Created]
    expires: Mapped[datetime | None]
    courses: Mapped[Items]  # those from which an LMS opened this session, the latest first


class AssignmentRow(Base):
    """Work is waiting while `finished` is below `wanted`. Work begun under another `epoch` is thrown away."""

    __tablename__ = "assignments"
    id: Mapped[Id]
    teacher_id: Mapped[str] = _child_of("teachers")
    title: Mapped[str]
    rubric: Mapped[Data]
    keys: Mapped[Data]  # see ScoreStore
    version: Mapped[Count]
    ancestors: Mapped[Items]  # the assignments that it also learns from, the nearest first
    draft_limit: Mapped[Count]
    created: Mapped[Created]
    wanted: Mapped[Count]
    finished: Mapped[Count]
    epoch: Mapped[Count]
    round: Mapped[Count]
    progress: Mapped[Items]
    error: Mapped[str | None]
    attempts: Mapped[Count]  # rounds in a row that were begun and never ended
    reading: Mapped[Items]  # the second reader's requests, done and in all, while any wait
    reads_drafts: Mapped[bool] = mapped_column(default=False)


class ModelRow(Base):
    __tablename__ = "models"
    assignment_id: Mapped[str] = _child_of("assignments", only=True)
    stamp: Mapped[str]
    taught: Mapped[int]
    agreement: Mapped[Data]
    reader_agreement: Mapped[Data]
    notes: Mapped[Notes]
    file: Mapped[bytes] = mapped_column(deferred=True)


class MemberRow(Base):
    """A student on an assignment's class list. `key` and `extra` are what their results carry."""

    __tablename__ = "students"
    id: Mapped[Id]
    assignment_id: Mapped[str] = _child_of("assignments")
    position: Mapped[int]
    key: Mapped[str]
    name: Mapped[str]
    extra: Mapped[Data]
    ids: Mapped[Items]  # such as "canvas:7001": work that comes under one is surely theirs
    aliases: Mapped[Items]  # the names that they have come under
    listed: Mapped[bool]  # the teacher named them, so they stay when they have no essay
    unsure: Mapped[bool | None]  # whether they may be another on the list; false once the teacher has said no
    undecided: Mapped[bool]  # a later attempt waits beside one that the teacher has marked
    typed: Mapped[str] = mapped_column(default="", deferred=True)  # a draft that they have not sent yet
    attempts: Mapped[list["EssayRow"]] = relationship(
        back_populates="student", order_by="EssayRow.position", passive_deletes="all"
    )


class EssayRow(Base):
    """One attempt: the student's text and the teacher's work. Background work never writes here."""

    __tablename__ = "essays"
    __table_args__ = (UniqueConstraint("assignment_id", "key"),)
    id: Mapped[Id]
    assignment_id: Mapped[str] = _child_of("assignments")
    position: Mapped[int]
    # SQLite cannot add a required column that refers to another table.
    student_id: Mapped[str] = mapped_column(ForeignKey("students.id"), index=True, nullable=True)
    student: Mapped[MemberRow] = relationship(back_populates="attempts", lazy="joined")
    counts: Mapped[bool]  # true of one attempt for each student
    key: Mapped[str]
    text: Mapped[str] = mapped_column(deferred=True)
    digest: Mapped[str]
    extra: Mapped[Data]
    flags: Mapped[Items]
    functions: Mapped[Items]
    version: Mapped[Count]
    scores: Mapped[Data]
    highlights: Mapped[Data]
    feedback: Mapped[Data]
    comment: Mapped[str] = mapped_column(default="")
    passages: Mapped[Data]
    checked: Mapped[bool] = mapped_column(default=False)
    unsaved: Mapped[list["UnsavedRow"]] = relationship(viewonly=True)
    checkpoint: Mapped[Data] = mapped_column(deferred=True)  # see checkpoints
    displaced: Mapped[Data] = mapped_column(deferred=True)  # likewise
    reopened: Mapped[bool] = mapped_column(default=False)  # back in the queue, until it is saved on its own page
    taught: Mapped[datetime | None]  # when a model could first learn from it
    baseline: Mapped[Data]  # what was suggested when each score was given
    scored_at: Mapped[Data]  # when each was last changed, in seconds
    blind: Mapped[bool] = mapped_column(default=False)
    blind_scores: Mapped[Data]  # the teacher's, when the suggestions were revealed
    opened: Mapped[bool] = mapped_column(default=False)  # its page has shown the teacher its suggestions
    overruled: Mapped[Items]  # see marking/rulings.py
    withdrawn: Mapped[bool] = mapped_column(default=False)
    link: Mapped[str | None] = mapped_column(unique=True)

    @validates("checked")
    def _unless_reopened(self, _: str, checked: bool) -> bool:
        return checked and not self.reopened


class UnsavedRow(Base):
    """What one browser tab has changed in an essay's marks. Only the review page reads it."""

    __tablename__ = "unsaved"
    id: Mapped[Id]
    essay_id: Mapped[str] = _child_of("essays")
    tab: Mapped[str]
    edits: Mapped[Data]
    created: Mapped[Created]


class UndoRow(Base):
    """The last save on an assignment's review page: what it changed, and what of that the teacher had `typed`."""

    __tablename__ = "undo"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    rubric_version: Mapped[int]
    edits: Mapped[Data]
    typed: Mapped[Items]
    was_checked: Mapped[bool]
    was_reopened: Mapped[bool]
    was_blind: Mapped[bool]
    was_read: Mapped[bool]


class BankRow(Base):
    """A comment that is kept for reuse. `essay_id` is where it was first written. It holds no sentence of an essay."""

    __tablename__ = "bank"
    id: Mapped[Id]
    teacher_id: Mapped[str] = _child_of("teachers")
    essay_id: Mapped[str | None] = mapped_column(ForeignKey("essays.id", ondelete="SET NULL"), index=True)
    key: Mapped[str]  # of its column, as in ScoreStore, or empty
    criterion: Mapped[str]  # that column's name
    words: Mapped[str]
    created: Mapped[Created]


class OriginalRow(Base):
    """A file as the student handed it in."""

    __tablename__ = "originals"
    id: Mapped[Id]
    essay_id: Mapped[str] = _child_of("essays")
    name: Mapped[str]
    digest: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


class SuggestionRow(Base):
    """All but `result` is there so that a list need not read every result. One that is `kept` was read."""

    __tablename__ = "suggestions"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    result: Mapped[Data] = mapped_column(deferred=True)
    synopsis: Mapped[dict[str, Any] | None] = mapped_column(Json, deferred=True)
    scores: Mapped[Data]
    provisional: Mapped[Items]
    flags: Mapped[Items]
    priority: Mapped[float]
    rank: Mapped[int | None]
    disputed: Mapped[bool] = mapped_column(default=False)  # the second reader differs much
    kept: Mapped[bool] = mapped_column(default=False)
    sealed: Mapped[bool] = mapped_column(default=False)  # it is what the model had said when the essay was scored blind


class PlacementRow(Base):
    """Where an essay stands in one criterion's groups, and what is shown of it. Retraining leaves it alone."""

    __tablename__ = "placements"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    key: Mapped[str] = mapped_column(primary_key=True)  # the criterion's: see ScoreStore
    stamp: Mapped[str]  # of the rubric and the text for which it holds
    round: Mapped[int]
    cluster: Mapped[int]
    position: Mapped[int]
    excerpt: Mapped[Data]


class AcceptedPairRow(Base):
    """The teacher has said that both of these `scores` are right, though the evidence is alike."""

    __tablename__ = "accepted_pairs"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    other_id: Mapped[str] = _child_of("essays", only=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    scores: Mapped[Items]


class ReleaseRow(Base):
    __tablename__ = "releases"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    version: Mapped[int]
    rubric: Mapped[Data] = mapped_column(deferred=True)
    result: Mapped[Data] = mapped_column(deferred=True)
    scores: Mapped[Data]
    created: Mapped[Created]


class DraftRow(Base):
    __tablename__ = "drafts"
    essay_id: Mapped[str] = _child_of("essays", only=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    rubric: Mapped[Data]
    before: Mapped[Data]
    result: Mapped[Data]
    created: Mapped[Created]


class UploadRow(Base):
    __tablename__ = "uploads"
    id: Mapped[Id]
    assignment_id: Mapped[str] = _child_of("assignments")
    files: Mapped[Items]
    arrivals: Mapped[Items]
    added: Mapped[Items]  # the ids of the essays that it made
    problems: Mapped[Notes]
    notes: Mapped[Notes]
    created: Mapped[Created]


class SheetRow(Base):
    """A sheet of scores that waits for the teacher to say whose rows and which columns they are."""

    __tablename__ = "sheets"
    id: Mapped[Id]
    assignment_id: Mapped[str] = _child_of("assignments")
    name: Mapped[str]
    lines: Mapped[Items]
    created: Mapped[Created]


class PlatformRow(Base):
    """An LMS. One that is `removed` lets nobody in, and is kept only for its courses' work."""

    __tablename__ = "platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)
    id: Mapped[Id]
    issuer: Mapped[str]
    client_id: Mapped[str]
    auth_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    audience: Mapped[str]
    addresses: Mapped[Items]
    deployments: Mapped[Items]
    removed: Mapped[bool] = mapped_column(default=False)


class KeyRow(Base):
    """What rubricate signs with. One that was replaced has lost its private half."""

    __tablename__ = "keys"
    id: Mapped[Id]
    public: Mapped[str]
    private: Mapped[str]
    replaced: Mapped[datetime | None]


class TicketRow(Base):
    """What a short-lived secret stands for."""

    __tablename__ = "tickets"
    digest: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str] = mapped_column(index=True)
    data: Mapped[Data]
    expires: Mapped[datetime] = mapped_column(index=True)


class IdentityRow(Base):
    """The account that a teacher in an LMS opens."""

    __tablename__ = "identities"
    platform_id: Mapped[str] = _child_of("platforms", only=True)
    user: Mapped[str] = mapped_column(primary_key=True)
    teacher_id: Mapped[str] = _child_of("teachers")


class CourseRow(Base):
    """Its `id` is that of an account of its own, so its teachers share what that owns, and nothing else."""

    __tablename__ = "courses"
    __table_args__ = (UniqueConstraint("platform_id", "context"),)
    id: Mapped[str] = _child_of("teachers", only=True)
    platform_id: Mapped[str] = _child_of("platforms")
    context: Mapped[str]
    title: Mapped[str]
    roster_url: Mapped[str] = mapped_column(default="")


class TeachingRow(Base):
    """When the LMS last said that this person teaches this course, and whether its roster has had them."""

    __tablename__ = "teaching"
    course_id: Mapped[str] = _child_of("courses", only=True)
    teacher_id: Mapped[str] = _child_of("teachers", only=True)
    user: Mapped[str] = mapped_column(primary_key=True)
    seen: Mapped[Created]
    enrolled: Mapped[bool] = mapped_column(default=False)


class ActivityRow(Base):
    """An assignment's place in a course. It has no `link` until it is first opened there.

    There is something to do once it is `due`. Of an assignment's, the last to be `chosen` gets its grades.
    """

    __tablename__ = "activities"
    __table_args__ = (UniqueConstraint("course_id", "link"),)
    id: Mapped[Id]
    course_id: Mapped[str] = _child_of("courses")
    assignment_id: Mapped[str] = _child_of("assignments")
    link: Mapped[str | None]
    line_item: Mapped[str] = mapped_column(default="")
    scopes: Mapped[Items]
    closed: Mapped[bool] = mapped_column(default=False)
    chosen: Mapped[Created]
    asked: Mapped[Count]
    due: Mapped[datetime | None] = mapped_column(index=True)
    roster_due: Mapped[datetime | None]
    roster_tries: Mapped[Count]
    roster_problem: Mapped[str] = mapped_column(default="")


class DeliveryRow(Base):
    """A student's grade on its way to the LMS. One with no `released` takes a grade back.

    `ours` are the shares of the points that rubricate may have put there. `found` is another, which is in the way
    unless the delivery is `due` all the same.
    """

    __tablename__ = "deliveries"
    activity_id: Mapped[str] = _child_of("activities", only=True)
    user: Mapped[str] = mapped_column(primary_key=True)
    essay_id: Mapped[str] = _child_of("essays")
    released: Mapped[datetime | None]
    grade: Mapped[Data]
    decided: Mapped[Created]
    due: Mapped[datetime | None]
    tries: Mapped[Count]
    problem: Mapped[str] = mapped_column(default="")
    ours: Mapped[Items]
    found: Mapped[float | None]
    taken: Mapped[datetime | None]
