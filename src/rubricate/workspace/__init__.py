"""Teachers' work, kept in a database. It knows nothing of HTTP.

    with Workspace(folder, database_url) as workspace:
        workspace.start_worker()                    # or workspace.work(), which does what is waiting and returns
        teacher = workspace.accounts.add("teacher", "a long password")
        assignments = workspace.assignments(teacher)  # this teacher's, and nobody else's
        work = assignments.open(assignments.create("Heat", example_rubric()).id)
        work.intake.upload([File("essays.zip", data)])
        review = work.reviews.get(work.queue.entries()[0].id)
        work.reviews.save(review.id, review.version, Marks({"plants": 2}))
        work.releases.publish()
        workspace.student(work.releases.issue_links()[0].token).page()

Ids are short random strings. Every call blocks, may be made from any thread, and has committed when it returns.
"""

from rubricate.errors import InputError
from rubricate.workspace.accounts import Accounts
from rubricate.workspace.assignments.rubrics import (
    example_essays,
    example_rubric,
    rubric_from_file,
    rubric_from_text,
    rubric_to_text,
    starter_rubric,
)
from rubricate.workspace.assignments.teacher import Assignments, Classwork
from rubricate.workspace.records import (
    AgreementHistory,
    AgreementRate,
    Assignment,
    ConflictError,
    Course,
    EssaySummary,
    File,
    Learning,
    LimitError,
    Marks,
    NotFoundError,
    Review,
    Status,
    StudentPage,
    Teacher,
    Upload,
)
from rubricate.workspace.workspace import Workspace

__all__ = [
    "Accounts", "AgreementHistory", "AgreementRate", "Assignment", "Assignments", "Classwork", "ConflictError",
    "Course", "EssaySummary", "File", "InputError", "Learning", "LimitError", "Marks", "NotFoundError", "Review",
    "Status", "StudentPage", "Teacher", "Upload", "Workspace", "example_essays", "example_rubric", "rubric_from_file",
    "rubric_from_text", "rubric_to_text", "starter_rubric",
]  # fmt: skip
