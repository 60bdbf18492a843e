"""Moodle's offline grading worksheet."""

import re

from rubricate.errors import InputError, Problem
from rubricate.exports.gradebook import Gradebook, Layout, StudentRow, decimal_of, find_columns, points_of
from rubricate.exports.grid import Grid, GridRow
from rubricate.formats.names import listed, quoted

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
    "comment": (
        "Feedback comments",
        "Feedback als Kommentar",
        "Feedback par commentaires",
        "Comentarios de retroalimentación",
    ),
}
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador", re.IGNORECASE)
LACKING = {
    "status": ("has no status column, so drafts cannot be held back.", "Name it among the headers."),
    "comment": ("has no column for comments.", 'Turn on "Feedback comments", or name it among the headers.'),
}
NO = ("no", "nein", "non")


def read(grid: Grid, header: GridRow, rows: list[GridRow], layout: Layout) -> Gradebook | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or "grade" not in at:
        return None
    lacking = ((role, *words) for role, words in LACKING.items() if role not in at)
    notes = tuple(Problem(f"no_{role}", f"{grid.path} {cause}", fix, str(grid.path)) for role, cause, fix in lacking)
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
        if (number := re.search(r"(?<!\d)\d+$", row[at["id"]]))
    ]
    points, scale = 0.0, {}
    maximum = next(filter(None, (student.line[at.get("maximum")] for student in students)), "")
    if labels := next(filter(None, (student.line[at.get("scale")] for student in students)), ""):
        scale = _confirmed(grid, re.split(r"\s*[\r\n]\s*|\s{2,}", labels), layout)
    elif students:
        points = points_of(grid.path, maximum, layout)
    decimal = decimal_of(grid, [maximum, *(student.grade for student in students)])
    return Gradebook("moodle", grid, students, at["grade"], points, scale, decimal, at.get("comment"), notes=notes)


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
