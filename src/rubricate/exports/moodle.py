"""Moodle's offline grading worksheet."""

import re

from rubricate.errors import InputError, Problem
from rubricate.exports.gradebook import Gradebook, Layout, StudentRow, decimal_of, find_columns, points_of
from rubricate.exports.grid import Grid, GridRow
from rubricate.formats.names import listed, quoted
from rubricate.formats.submissions.moodle import participant_number

ROLES = {
    "id": ("Identifier", "ID", "Identifiant", "Identificador"),
    "name": ("Full name", "Vollständiger Name", "Nom complet", "Nombre completo"),
    "status": ("Status", "Statut", "Estado", "Estatus"),
    "group": ("Group", "Gruppe", "Groupe", "Grupo"),
    "grade": ("Grade", "Bewertung", "Note", "Calificación"),
    "maximum": ("Maximum Grade", "Bestwertung", "Note maximale", "Calificación máxima"),
    "scale": ("Scale", "Skala", "Bewertungsskala", "Barème", "Escala"),
    "changeable": (
        "Grade can be changed",
        "Bewertung kann geändert werden",
        "La note peut être modifiée",
        "La calificación puede ser cambiada",
    ),
    "modified": (
        "Last modified (grade)",
        "Zuletzt geändert (Bewertung)",
        "Dernière modification (note)",
        "Última modificación (calificación)",
    ),
    "comment": (
        "Feedback comments",
        "Feedback als Kommentar",
        "Feedback par commentaires",
        "Comentarios de retroalimentación",
    ),
}
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador", re.IGNORECASE)
DATE = re.compile(r"-|(?=.*(?:\b\d{4}|\d:\d\d)).{8,60}")
LACKING = {
    "status": ("has no status column, so drafts cannot be held back.", "Name it among the headers."),
    "comment": ("has no column for comments.", 'Turn on "Feedback comments", or name it among the headers.'),
}
NO = ("no", "nein", "non")


def students_in(header: GridRow, rows: list[GridRow], layout: Layout) -> list[StudentRow] | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or "grade" not in at:
        return None
    students = [
        StudentRow(
            row,
            id=number[0],
            name=row[at.get("name")],
            grade=row[at["grade"]],
            group=row[at.get("group")],
            draft=bool(DRAFT.match(row[at.get("status")])),
            closed="Moodle has locked the grade." if row[at.get("changeable")].casefold() in NO else "",
        )
        for row in rows
        if (number := re.search(r"(?<=\D)\d+$", row[at["id"]]))  # Moodle takes no bare number
    ]
    return None if rows and not students else students


def is_certain(header: GridRow, students: list[StudentRow]) -> bool:
    at = find_columns(header, ROLES, Layout())
    return "changeable" in at or "modified" in at or bool(participant_number(students[0].line[at["id"]]))


def read(grid: Grid, header: GridRow, students: list[StudentRow], layout: Layout) -> Gradebook:
    at = find_columns(header, ROLES, layout)
    lacking = ((role, *words) for role, words in LACKING.items() if role not in at)
    notes = tuple(Problem(f"no_{role}", f"{grid.path} {cause}", fix, str(grid.path)) for role, cause, fix in lacking)
    points, scale = 0.0, {}
    maximum = next(filter(None, (student.line[at.get("maximum")] for student in students)), "")
    if labels := next(filter(None, (student.line[at.get("scale")] for student in students)), ""):
        scale = _confirmed(grid, re.split(r"\s*[\r\n]\s*|\s{2,}", labels), layout)
    else:
        points = points_of(grid.path, maximum, layout)
    decimal = decimal_of(grid, [maximum, *(student.grade for student in students)])
    return Gradebook(
        "moodle",
        grid,
        students,
        at["grade"],
        points,
        scale,
        decimal,
        at.get("comment"),
        notes=notes,
        heading=[header],
        columns=[n for n in range(len(header.written)) if _is_sent(n, at, students)],
        comment_columns=[at["comment"]] if "comment" in at else [],
    )


def _is_sent(column: int, at: dict[str, int], students: list[StudentRow]) -> bool:
    """An unknown column may hold comments, which Moodle would take back as plain text, or else the date it needs."""
    if column in (at["id"], at["grade"], at.get("modified")):
        return True
    cells = [student.line[column] for student in students]
    if column == at.get("comment") or any("\\" in cell for cell in cells):  # PHP reads a backslash as an escape
        return False
    return column in at.values() or ("modified" not in at and all(map(DATE.fullmatch, cells)))


def _confirmed(grid: Grid, labels: list[str], layout: Layout) -> dict[str, float]:
    """Only the teacher knows which totals earn which label."""
    least = list(layout.scale.values())
    if layout.scale.keys() - labels or min(least, default=1) != 0 or len(set(least)) < len(least):
        cause = (
            f"{grid.path} grades on the scale {listed(labels)}. Give each label, spelt as here, its own lowest "
            "percentage, from 0 up."
        )
        facts = {"lowest": quoted(f"{labels[0]}=0"), "highest": quoted(f"{labels[-1]}=80")}
        raise InputError(Problem("scale_needed", cause, place=str(grid.path), facts=facts))
    return dict(layout.scale)
