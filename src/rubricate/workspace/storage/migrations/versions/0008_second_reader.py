"""What a second reader has still to read, how well it agrees, where it differs, and whether it may read drafts."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("reading", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("assignments", sa.Column("reads_drafts", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("models", sa.Column("reader_agreement", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("suggestions", sa.Column("disputed", sa.Boolean(), nullable=False, server_default=sa.false()))
