"""Work inside an LMS: platforms, keys, courses, activities, and grades on their way back."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

TEXT, TIME, FLAG, COUNT = sa.Text, sa.DateTime, sa.Boolean, sa.Integer


def upgrade() -> None:
    op.add_column("teachers", sa.Column("in_lms", FLAG(), nullable=False, server_default=sa.false()))
    op.add_column("tokens", sa.Column("courses", TEXT(), nullable=False, server_default="[]"))
    _table(
        "platforms",
        "id",
        texts="issuer client_id auth_url token_url keys_url audience addresses deployments",
        required={"removed": FLAG},
        unique="issuer client_id",
    )
    _table("keys", "id", texts="public private", optional={"replaced": TIME})
    _table("tickets", "digest", texts="holder data", required={"expires": TIME}, indexed="holder expires")
    _table(
        "identities",
        "platform_id user",
        texts="teacher_id",
        parents={"platform_id": "platforms", "teacher_id": "teachers"},
        indexed="teacher_id",
    )
    _table(
        "courses",
        "id",
        texts="platform_id context title roster_url",
        parents={"id": "teachers", "platform_id": "platforms"},
        unique="platform_id context",
        indexed="platform_id",
    )
    _table(
        "teaching",
        "course_id teacher_id user",
        required={"seen": TIME, "enrolled": FLAG},
        parents={"course_id": "courses", "teacher_id": "teachers"},
    )
    _table(
        "activities",
        "id",
        texts="course_id assignment_id line_item scopes roster_problem",
        required={"closed": FLAG, "chosen": TIME, "asked": COUNT, "roster_tries": COUNT},
        optional={"link": TEXT, "due": TIME, "roster_due": TIME},
        parents={"course_id": "courses", "assignment_id": "assignments"},
        unique="course_id link",
        indexed="course_id assignment_id due",
    )
    _table(
        "deliveries",
        "activity_id user",
        texts="essay_id grade problem ours",
        required={"decided": TIME, "tries": COUNT},
        optional={"released": TIME, "due": TIME, "found": sa.Double, "taken": TIME},
        parents={"activity_id": "activities", "essay_id": "essays"},
        indexed="essay_id",
    )


def _table(
    name: str,
    key: str,
    *,
    texts: str = "",
    required: dict[str, Any] | None = None,
    optional: dict[str, Any] | None = None,
    parents: dict[str, str] | None = None,
    unique: str = "",
    indexed: str = "",
) -> None:
    required = dict.fromkeys([*key.split(), *texts.split()], TEXT) | (required or {})
    op.create_table(
        name,
        *(sa.Column(column, kind(), nullable=False) for column, kind in required.items()),
        *(sa.Column(column, kind()) for column, kind in (optional or {}).items()),
        sa.PrimaryKeyConstraint(*key.split(), name=f"pk_{name}"),
        *(
            sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=f"fk_{name}_{column}", ondelete="CASCADE")
            for column, parent in (parents or {}).items()
        ),
        *([sa.UniqueConstraint(*unique.split(), name=f"uq_{name}_{unique.split()[0]}")] if unique else []),
    )
    for column in indexed.split():
        op.create_index(f"ix_{name}_{column}", name, [column])
