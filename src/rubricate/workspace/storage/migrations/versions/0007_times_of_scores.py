"""Each score has the time at which it was given, since an essay can be marked one criterion at a time."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("essays", sa.Column("scored_at", sa.Text(), nullable=False, server_default="{}"))
