"""Secrets that stand for something for a short while. Only their digests are kept."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from rubricate.workspace.storage.columns import digest, now
from rubricate.workspace.storage.tables import TicketRow


class Tickets:
    """Of one kind. A secret of another kind opens nothing here."""

    def __init__(self, kind: str, lifetime: timedelta) -> None:
        self._kind, self._lifetime = kind, lifetime

    def add(self, db: Session, secret: str, data: Mapping[str, Any], holder: str = "") -> None:
        """The commit fails if this secret has one already."""
        db.execute(delete(TicketRow).where(TicketRow.expires < now()))
        expires = now() + self._lifetime
        db.add(TicketRow(digest=self._digest(secret), holder=self._digest(holder), data=dict(data), expires=expires))

    def get(self, db: Session, secret: str) -> dict[str, Any] | None:
        return db.scalar(select(TicketRow.data).filter_by(digest=self._digest(secret)).where(TicketRow.expires > now()))

    def take(self, db: Session, secret: str) -> dict[str, Any] | None:
        used = delete(TicketRow).filter_by(digest=self._digest(secret)).where(TicketRow.expires > now())
        return db.scalar(used.returning(TicketRow.data))

    def held_by(self, db: Session, holder: str) -> list[TicketRow]:
        return list(db.scalars(select(TicketRow).filter_by(holder=self._digest(holder))))

    def _digest(self, secret: str) -> str:
        return digest(f"{self._kind} {secret}")
