"""A class has students, who have attempts. Original files are kept, and score sheets can wait for the teacher."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from rubricate.people import name_in

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    students = _table(
        "students",
        "assignment",
        position=sa.Integer,
        **dict.fromkeys(("key", "name", "extra", "ids", "aliases", "typed"), sa.Text),
        **dict.fromkeys(("listed", "unsure", "undecided"), sa.Boolean),
    )
    _table("originals", "essay", name=sa.Text, digest=sa.Text, data=sa.LargeBinary)
    _table("sheets", "assignment", name=sa.Text, lines=sa.Text, created=sa.DateTime)
    op.execute("ALTER TABLE essays ADD COLUMN student_id TEXT CONSTRAINT fk_essays_student_id REFERENCES students (id)")
    op.create_index("ix_essays_student_id", "essays", ["student_id"])
    op.add_column("essays", sa.Column("counts", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("uploads", sa.Column("added", sa.Text(), nullable=False, server_default="[]"))
    essays = op.get_bind().execute(sa.text("SELECT id, assignment_id, position, key, name, extra FROM essays")).all()
    keys = {(essay.assignment_id, essay.key) for essay in essays}
    op.bulk_insert(students, [_student(essay, keys) for essay in essays])
    op.execute("UPDATE essays SET student_id = id")
    op.drop_column("essays", "name")


def _student(essay: sa.Row[Any], keys: set[tuple[str, str]]) -> dict[str, Any]:
    """Each essay is a student's. Whether "7 (2)" is 7 again is left for the teacher to say."""
    extra, id = json.loads(essay.extra), re.sub(r" \(\d+\)$", "", essay.key)
    second, lms = id != essay.key and (essay.assignment_id, id) in keys, extra.get("lms")
    return {
        "id": essay.id,
        "assignment_id": essay.assignment_id,
        "position": essay.position,
        "key": id if lms and not second else essay.key,
        "name": name_in(extra)[:200] or essay.name,
        "extra": json.dumps({name: extra[name] for name in ("lms", "group") if lms and name in extra}),
        "ids": json.dumps([f"{lms}:{id}"] if lms else []),
        "aliases": json.dumps(list(filter(None, [name_in(extra)]))),
        "typed": "",
        "listed": False,
        "unsure": second or None,
        "undecided": False,
    }


def _table(table: str, parent: str, **columns: Any) -> sa.Table:
    made = op.create_table(
        table,
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column(f"{parent}_id", sa.Text(), nullable=False),
        *(sa.Column(name, kind(), nullable=name == "unsure") for name, kind in columns.items()),
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(
            [f"{parent}_id"], [f"{parent}s.id"], name=f"fk_{table}_{parent}_id", ondelete="CASCADE"
        ),
    )
    op.create_index(f"ix_{table}_{parent}_id", table, [f"{parent}_id"])
    return made
