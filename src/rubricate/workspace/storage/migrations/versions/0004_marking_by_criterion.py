"""Each criterion's groups are kept, and so are the pairs whose scores the teacher has let stand."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    numbers = dict.fromkeys(("round", "cluster", "position"), sa.Integer)
    _table("placements", ["essay_id"], stamp=sa.Text, **numbers, excerpt=sa.Text)
    _table("accepted_pairs", ["essay_id", "other_id"], scores=sa.Text)


def _table(table: str, essays: list[str], **columns: Any) -> None:
    op.create_table(
        table,
        *(sa.Column(name, sa.Text(), nullable=False) for name in (*essays, "key")),
        *(sa.Column(name, kind(), nullable=False) for name, kind in columns.items()),
        sa.PrimaryKeyConstraint(*essays, "key", name=f"pk_{table}"),
        *(sa.ForeignKeyConstraint([id], ["essays.id"], name=f"fk_{table}_{id}", ondelete="CASCADE") for id in essays),
    )
