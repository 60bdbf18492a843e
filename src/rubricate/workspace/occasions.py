"""Links and tokens are stored as digests, and so can be shown only when made. A form sent twice must not lose them."""

import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.workspace.storage.columns import digest, new_token, now, storable
from rubricate.workspace.storage.scope import take_turn
from rubricate.workspace.storage.tables import TokenRow

SESSION_LIFETIME = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Occasion:
    """One click. The same `seed`, which is a secret and is never stored, gives the same tokens again."""

    seed: str = field(default_factory=new_token, repr=False)

    def token(self, purpose: str) -> str:
        signature = hmac.digest(storable(self.seed).encode(), purpose.encode(), "sha256")
        return urlsafe_b64encode(signature).decode().rstrip("=")

    def is_new(self, db: Session, teacher_id: str) -> bool:
        """True once, so that a repeat makes nothing, and brings back nothing that was revoked since."""
        take_turn(db, teacher_id)
        mark = digest(self.token("used"))
        if db.scalar(select(TokenRow.id).filter_by(digest=mark)):
            return False
        db.add(
            TokenRow(teacher_id=teacher_id, kind="occasion", digest=mark, label="", expires=now() + SESSION_LIFETIME)
        )
        return True
