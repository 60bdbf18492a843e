"""Beside each suggestion, what the class's overview needs of it. An older one gets it when it is next made."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("suggestions", sa.Column("synopsis", sa.Text(), nullable=True))
