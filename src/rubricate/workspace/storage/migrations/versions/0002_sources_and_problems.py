"""Results say whose each part is, a withdrawal lasts, problems are data, and rounds that never end are counted."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("models", sa.Column("notes", sa.Text(), nullable=False, server_default="[]"))
    for id, *lists in _run("SELECT id, problems, notes FROM uploads").all():
        problems, notes = ([{"kind": "input", "cause": line} for line in json.loads(own)] for own in lists)
        _run("UPDATE uploads SET problems = :a, notes = :b WHERE id = :id", id=id, a=problems, b=notes)
    op.add_column("essays", sa.Column("withdrawn", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("releases", sa.Column("scores", sa.Text(), nullable=False, server_default="{}"))
    _name_sources()
    op.drop_column("releases", "by_teacher")
    _add_verdicts()


def _name_sources() -> None:
    """A release that is up to date, of an essay that was checked beside its suggestion, was all seen."""
    releases = _run(
        "SELECT r.essay_id, r.by_teacher, e.checked AND s.kept AND r.version = e.version FROM releases r "
        "JOIN essays e ON e.id = r.essay_id LEFT JOIN suggestions s ON s.essay_id = e.id"
    )
    for id, by_teacher, seen in releases.all():
        result = json.loads(_run("SELECT result FROM releases WHERE essay_id = :id", id).scalar())
        columns, rest = _columns(result), "checked" if seen else "unchecked"
        for column, found in columns.items():
            found["source"] = "teacher" if column in json.loads(by_teacher) else rest
        for found in result["topics"].values():
            found["evidence_source"] = rest
        for item in result["feedback"]:
            item["source"] = "teacher" if item["kind"] == "comment" else rest
        scores = {column: found["score"] for column, found in columns.items() if found["score"] is not None}
        _run("UPDATE releases SET result = :a, scores = :b WHERE essay_id = :id", id, a=result, b=scores)


def _add_verdicts() -> None:
    """A suggestion that is not kept came from the assignment's present model."""
    suggestions = _run(
        "SELECT e.id, m.agreement FROM suggestions s JOIN essays e ON e.id = s.essay_id "
        "JOIN models m ON m.assignment_id = e.assignment_id WHERE NOT s.kept"
    )
    for id, agreement in suggestions.all():
        result = json.loads(_run("SELECT result FROM suggestions WHERE essay_id = :id", id).scalar())
        for column, found in _columns(result).items():
            found["verdict"] = json.loads(agreement).get(column, {}).get("verdict")
        _run("UPDATE suggestions SET result = :a WHERE essay_id = :id", id, a=result)


def _columns(result: dict[str, Any]) -> dict[str, Any]:
    return {**result["topics"], "organization": result["organization"]}


def _run(statement: str, id: str = "", **values: object) -> Any:
    dumped = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    return op.get_bind().execute(sa.text(statement), {"id": id, **dumped})
