"""Alembic runs this inside the caller's transaction."""

from alembic import context

from rubricate.workspace.storage.tables import Base

context.configure(context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True)
context.run_migrations()
