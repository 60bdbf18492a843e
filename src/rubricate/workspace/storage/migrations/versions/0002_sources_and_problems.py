"""Problems are kept as data, and an assignment counts the rounds that killed its worker."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("assignments", sa.Column("notes", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("models", sa.Column("notes", sa.Text(), nullable=False, server_default="[]"))
    for id, *lists in _run("SELECT id, problems, notes FROM uploads").all():
        problems, notes = ([{"kind": "input", "cause": line} for line in json.loads(own)] for own in lists)
        _run("UPDATE uploads SET problems = :a, notes = :b WHERE id = :id", id=id, a=problems, b=notes)


def _run(statement: str, id: str = "", **values: object) -> Any:
    dumped = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    return op.get_bind().execute(sa.text(statement), {"id": id, **dumped})
