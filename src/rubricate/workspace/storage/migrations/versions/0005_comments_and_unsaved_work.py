"""Comments on passages and their bank, work that is not saved yet, and what undoes a save or a change of rubric."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name in ("passages", "checkpoint", "displaced"):
        op.add_column("essays", sa.Column(name, sa.Text(), nullable=False, server_default="{}"))
    op.add_column("essays", sa.Column("reopened", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "unsaved",
        *_required(id=sa.Text, essay_id=sa.Text, tab=sa.Text, edits=sa.Text, created=sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_unsaved"),
        _child("unsaved", "essay"),
    )
    op.create_table(
        "undo",
        *_required(essay_id=sa.Text, rubric_version=sa.Integer, edits=sa.Text, typed=sa.Text),
        *_required(was_checked=sa.Boolean, was_reopened=sa.Boolean, was_read=sa.Boolean, was_blind=sa.Boolean),
        sa.PrimaryKeyConstraint("essay_id", name="pk_undo"),
        _child("undo", "essay"),
    )
    op.create_table(
        "bank",
        *_required(**dict.fromkeys(("id", "teacher_id", "key", "criterion", "words"), sa.Text), created=sa.DateTime),
        sa.Column("essay_id", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_bank"),
        _child("bank", "teacher"),
        _child("bank", "essay", "SET NULL"),
    )
    for table, column in (("unsaved", "essay_id"), ("bank", "teacher_id"), ("bank", "essay_id")):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _required(**columns: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind(), nullable=False) for name, kind in columns.items()]


def _child(table: str, parent: str, ondelete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [f"{parent}_id"], [f"{parent}s.id"], name=f"fk_{table}_{parent}_id", ondelete=ondelete
    )
