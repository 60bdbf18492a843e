"""One teacher's assignments, and those of their courses. Anyone else's are not found."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import select

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.model import Model
from rubricate.result import Agreement, ReaderAgreement, Result
from rubricate.rubric import Rubric
from rubricate.workspace.assignments.deletion import delete_assignment, delete_essays, delete_student, forget_vectors
from rubricate.workspace.assignments.rubric_changes import RubricMigration
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.marking.agreement import blind_essays, track
from rubricate.workspace.marking.bank import CommentBank
from rubricate.workspace.marking.consistency import Consistency
from rubricate.workspace.marking.criteria import Criteria
from rubricate.workspace.marking.editing import Editing
from rubricate.workspace.marking.overruling import Overrulings
from rubricate.workspace.marking.queue import ReviewQueue
from rubricate.workspace.marking.reviews import Reviews
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import assignment_of, status_of
from rubricate.workspace.records import (
    Assignment,
    ConflictError,
    Conversion,
    Course,
    Draft,
    Learning,
    NotFoundError,
    RubricChange,
    Status,
    Teacher,
)
from rubricate.workspace.roster.attempts import is_marked
from rubricate.workspace.roster.roster import Roster
from rubricate.workspace.storage.columns import checked_name
from rubricate.workspace.storage.scope import NO_ASSIGNMENT, Scope, essay_of, essays_of, learners_from
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, ModelRow, new_id
from rubricate.workspace.students.releases import Releases
from rubricate.workspace.students.student import drafts_of
from rubricate.workspace.training.lessons import Lessons
from rubricate.workspace.training.models import Models
from rubricate.workspace.uploads.intake import Intake
from rubricate.workspace.uploads.originals import Originals
from rubricate.workspace.uploads.sheets import WaitingSheets

MOST_DRAFTS = 20
_READER_AGREEMENT = TypeAdapter(dict[str, ReaderAgreement])


class Assignments:
    """Those that it lists and makes are in the course that the teacher came from, or else are their own."""

    def __init__(self, store: Store, models: Models, teacher: Teacher) -> None:
        self._store, self._models, self.teacher = store, models, teacher
        self._owner = (teacher.course or teacher).id

    def of(self, course: Course | None) -> "Assignments":
        """The same teacher's, in another of their courses or in none."""
        if course and course.id not in (own.id for own in self.teacher.courses):
            raise NotFoundError("There is no such course among yours. Open it from your LMS.")
        return Assignments(self._store, self._models, replace(self.teacher, course=course))

    def all(self) -> list[Assignment]:
        """The newest first."""
        with self._store.reading() as db:
            own = select(AssignmentRow).filter_by(teacher_id=self._owner).order_by(AssignmentRow.created.desc())
            return [assignment_of(db, row) for row in db.scalars(own).all()]

    def create(self, title: str, rubric: Rubric) -> Assignment:
        with self._store.writing() as db:
            db.add(row := self._row(title, rubric_to_data(rubric), ScoreStore(rubric, {}).keys))
            db.flush()
            return assignment_of(db, row)

    def reuse(self, title: str, assignment_id: str) -> Assignment:
        """For the next class: an earlier assignment's rubric and model, which goes on to learn from both."""
        with self._scope(assignment_id).writing() as (db, earlier):
            row = self._row(title, earlier.rubric, earlier.keys)
            row.teacher_id, row.ancestors = earlier.teacher_id, [earlier.id, *earlier.ancestors]
            db.add(row)
            db.flush()
            if model := db.get(ModelRow, earlier.id):
                learned = {"taught": model.taught, "agreement": model.agreement, "file": model.file}
                db.add(ModelRow(assignment_id=row.id, stamp=new_id(), **learned))
            return assignment_of(db, row)

    def open(self, assignment_id: str) -> "Classwork":
        return Classwork(self._scope(assignment_id), self._models)

    def _scope(self, assignment_id: str) -> Scope:
        owners = [self.teacher.id, *(course.id for course in self.teacher.courses)]
        with self._store.reading() as db:
            query = select(AssignmentRow.teacher_id).filter_by(id=assignment_id)
            if owner := db.scalar(query.where(AssignmentRow.teacher_id.in_(owners))):
                return Scope(self._store, owner, assignment_id)
        raise NotFoundError(NO_ASSIGNMENT)

    def _row(self, title: str, rubric: Mapping[str, object], keys: Mapping[str, str]) -> AssignmentRow:
        title = checked_name(title, "the assignment a title")
        return AssignmentRow(teacher_id=self._owner, title=title, rubric=rubric, keys=keys, wanted=1)


class Classwork:
    """One assignment."""

    def __init__(self, scope: Scope, models: Models) -> None:
        self._scope, self._models, self.id = scope, models, scope.assignment_id
        self.intake, self.reviews, self.releases = Intake(scope), Reviews(scope), Releases(scope)
        self.queue = ReviewQueue(scope)
        self.overrulings = Overrulings(scope, models)
        self.criteria, self.consistency = Criteria(scope), Consistency(scope)
        self.editing, self.bank = Editing(scope), CommentBank(scope)
        self.roster, self.sheets, self.originals = Roster(scope), WaitingSheets(scope), Originals(scope)

    def get(self) -> Assignment:
        with self._scope.reading() as (db, assignment):
            return assignment_of(db, assignment)

    def status(self) -> Status:
        with self._scope.reading() as (_, assignment):
            return status_of(assignment)

    def update(
        self, *, title: str | None = None, draft_limit: int | None = None, reads_drafts: bool | None = None
    ) -> Assignment:
        with self._scope.writing() as (db, assignment):
            if title is not None:
                assignment.title = checked_name(title, "the assignment a title")
            if draft_limit is not None:
                if not 0 <= draft_limit <= MOST_DRAFTS:
                    raise InputError(f"Allow each student from 0 to {MOST_DRAFTS} more drafts.")
                assignment.draft_limit = draft_limit
            if reads_drafts is not None:
                assignment.reads_drafts = reads_drafts
            return assignment_of(db, assignment)

    def preview_rubric(
        self,
        rubric: Rubric,
        *,
        renames: Mapping[str, str] | None = None,
        conversions: Mapping[str, Conversion] | None = None,
    ) -> RubricChange:
        """`renames` leads from old topic ids to new. `conversions` names, by new id, scores to put on a new scale."""
        with self._scope.reading() as (db, assignment):
            return RubricMigration(db, assignment, rubric, renames or {}, conversions or {}).change

    def change_rubric(
        self,
        rubric: Rubric,
        version: int,
        *,
        renames: Mapping[str, str] | None = None,
        conversions: Mapping[str, Conversion] | None = None,
        set_aside: bool = False,
    ) -> RubricChange:
        """A ConflictError unless the rubric is still at `version`, or if scores would be set aside without leave."""
        with self._scope.writing() as (db, assignment):
            if assignment.version != version:
                raise ConflictError("The rubric was changed elsewhere, perhaps in another tab, so this was not saved.")
            revising = RubricMigration(db, assignment, rubric, renames or {}, conversions or {})
            if (stranded := revising.change.set_aside) and not set_aside:
                raise ConflictError(
                    f"Your scores for {', '.join(stranded)} have no place in this rubric. "
                    "Say which topic or scale they move to, or agree to set them aside."
                )
            revising.apply()
            return revising.change

    def learning(self) -> Learning:
        with self._scope.reading() as (db, assignment):
            score_store, model = ScoreStore.of(assignment), db.get(ModelRow, assignment.id)
            marked = EssayRow.blind | EssayRow.taught.is_not(None) | (EssayRow.scores != {})
            query = select(EssayRow).where(EssayRow.assignment_id == assignment.id, marked)
            essays = db.scalars(query.order_by(EssayRow.position)).all()
            return Learning(
                status_of(assignment),
                taught=model.taught if model else 0,
                blind=track(score_store, essays, blind=True),
                sighted=track(score_store, essays, blind=False),
                blind_waiting=sum(essay.blind for essay in essays),
                cross_validated={column: Agreement(**own) for column, own in model.agreement.items()} if model else {},
                notes=tuple(model.notes) if model else (),
                blind_essays=blind_essays(score_store, essays),
                agreed=Lessons(score_store, essays).waiting(),
                second_reader=_READER_AGREEMENT.validate_python(model.reader_agreement if model else {}),
            )

    def retrain(self) -> Status:
        """Every change asks for this by itself. It is for after an error, and for the API."""
        with self._scope.writing() as (_, assignment):
            assignment.wanted += 1
            return status_of(assignment)

    def model(self) -> Model:
        """The latest. A ConflictError while there is none: at the start, and after a deletion or a new rubric."""
        return self._models.get(self._scope)

    def assess(self, essays: Iterable[Essay | str]) -> list[Result]:
        """Now, with the latest model. Nothing of these essays is kept, not even their vectors."""
        model, given = self.model(), list(essays)
        try:
            return self._models.assess(model, given)
        finally:
            forget_vectors([own if isinstance(own, str) else own.text for own in given], [model.rubric.language])

    def drafts(self, essay_id: str) -> list[Draft]:
        with self._scope.reading() as (db, assignment):
            return list(drafts_of(db, assignment, essay_of(db, assignment, essay_id)))

    def learners(self) -> list[str]:
        """The titles of the other assignments that learn from this one."""
        with self._scope.reading() as (db, assignment):
            return [row.title for row in learners_from(db, assignment) if row is not assignment]

    def delete_essay(self, essay_id: str) -> None:
        delete_essays(self._scope, [essay_id])
        self._models.clear()

    def take_back(self, upload_id: str) -> tuple[int, int]:
        """Delete the essays that an upload added, but none that the teacher has marked. Says how many went and stay."""
        added = self.intake.get(upload_id).added
        with self._scope.reading() as (db, assignment):
            unmarked = [own.id for own in essays_of(db, assignment.id) if own.id in added and not is_marked(own)]
        if unmarked:
            delete_essays(self._scope, unmarked)
            self._models.clear()
        return len(unmarked), len(added) - len(unmarked)

    def delete_student(self, student_id: str) -> None:
        """With all their attempts."""
        delete_student(self._scope, student_id)
        self._models.clear()

    def delete(self) -> None:
        delete_assignment(self._scope)
        self._models.clear()
