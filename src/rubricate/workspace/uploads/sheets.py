"""Score sheets that wait for the teacher: to confirm names, to say which column is which, or to replace scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.formats.names import quoted
from rubricate.formats.rows import Columns
from rubricate.formats.submissions.moodle import participant_number
from rubricate.people import NEARLY, Directory
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import NotFoundError
from rubricate.workspace.roster.attempts import settle
from rubricate.workspace.storage.scope import Scope, ask_to_learn, essays_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SheetRow
from rubricate.workspace.uploads.given_scores import GivenScores, SheetLine

SAMPLES = 5


@dataclass(frozen=True, slots=True)
class Unmatched:
    """A row, and the id of the essay that it most likely belongs to."""

    number: int
    who: str
    offer: str | None


@dataclass(frozen=True, slots=True)
class WaitingSheet:
    """`headers` has a few cells of each column that may hold scores. `differing` names students whose scores differ."""

    id: str
    name: str
    headers: Mapping[str, Sequence[str]]
    unmatched: Sequence[Unmatched]
    differing: Sequence[str]


class WaitingSheets:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def all(self) -> list[WaitingSheet]:
        with self._scope.reading() as (db, assignment):
            sheets = db.scalars(
                select(SheetRow).filter_by(assignment_id=assignment.id).order_by(SheetRow.created)
            ).all()
            essays = [essay for essay in essays_of(db, assignment.id) if essay.counts] if sheets else []
            directory = Directory((name, own) for own in essays for name in {own.student.name, own.student.key})
            return [_waiting(sheet, directory) for sheet in sheets]

    def apply(
        self, sheet_id: str, columns: Mapping[str, str], owners: Mapping[int, str], *, overrule: bool = False
    ) -> tuple[int, int]:
        """`columns` leads from headers to criteria, and `owners` from the unmatched rows' numbers to essays.

        All of it is taken, or none. Returns how many essays were given scores, and how many kept others.
        """
        for chosen, what in (
            (columns, "columns are given the same criterion"),
            (owners, "rows are given to one student"),
        ):
            if len(set(chosen.values())) < len(chosen):
                raise InputError(f"Two {what}, so nothing was taken. Choose another for one of them.")
        with self._scope.writing() as (db, assignment):
            sheet, given = _sheet(db, assignment, sheet_id), GivenScores(db, assignment)
            essays = {essay.id: essay for essay in essays_of(db, assignment.id, texts=True)}
            taken = kept = 0
            for line in sheet.lines:
                essay = essays.get(line["essay_id"] or owners.get(line["number"], ""))
                if essay and (scores := _scores(line, columns, given.score_store)):
                    refused = given.give(essay, Essay(essay.id, "", scores), overrule=overrule)
                    taken, kept = taken + (len(refused) < len(scores)), kept + bool(refused)
                    if not essay.counts:  # another attempt has come since
                        settle(essay.student, [own for own in essay.student.attempts if own.counts or own is essay])
            if not taken and not kept:
                raise InputError("That would take no scores. Choose a criterion for a column, and a student for a row.")
            db.delete(sheet)
            if taken:
                ask_to_learn(db, assignment)
            return taken, kept

    def discard(self, sheet_id: str) -> None:
        with self._scope.writing() as (db, assignment):
            db.delete(_sheet(db, assignment, sheet_id))


def _sheet(db: Session, assignment: AssignmentRow, sheet_id: str) -> SheetRow:
    if row := db.scalar(select(SheetRow).filter_by(id=sheet_id, assignment_id=assignment.id)):
        return row
    raise NotFoundError("That sheet is no longer waiting: it has been used, put aside or uploaded again.")


def _scores(line: SheetLine, columns: Mapping[str, str], score_store: ScoreStore) -> dict[str, float]:
    scores, reader = score_store.scores(line["scores"]), Columns(score_store.rubric)
    for header, column in columns.items():
        if column not in reader.scales:
            raise InputError("The rubric has changed. Choose the criteria again.")
        try:
            if (score := reader.score(column, cell := line["cells"].get(header))) is not None:
                scores[column] = score
        except ValueError as error:
            raise InputError(
                f"Nothing was taken. {line['who']} has {quoted(cell)} under {quoted(header)}, {error}"
            ) from error
    return scores


def _waiting(sheet: SheetRow, directory: Directory[EssayRow]) -> WaitingSheet:
    headers: dict[str, list[str]] = {}
    unmatched = []
    for line in sheet.lines:
        for header, cell in line["cells"].items():
            headers[header] = [*headers.get(header, ()), str(cell)][:SAMPLES]
        if line["essay_id"] is None:
            unmatched.append(Unmatched(line["number"], line["who"], _offer(line, directory)))
    differing = [line["who"] for line in sheet.lines if line["essay_id"] and line["scores"]]
    return WaitingSheet(sheet.id, sheet.name, headers, unmatched, differing)


def _offer(line: SheetLine, directory: Directory[EssayRow]) -> str | None:
    found = directory.find(participant_number(line["who"]) or line["who"])
    best = {essay.id for degree, essay in found if degree == found[0][0] >= NEARLY}
    return best.pop() if len(best) == 1 else None
