"""A teacher can overrule a flag, and a blind test knows what they have seen and what the model had said."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("essays", sa.Column("overruled", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("essays", sa.Column("opened", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("suggestions", sa.Column("sealed", sa.Boolean(), nullable=False, server_default=sa.false()))
