"""The key that rubricate signs with, and the key set that an LMS checks it by."""

from datetime import timedelta
from typing import Any

from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration
from sqlalchemy import delete, or_, select, update

from rubricate.lti.platforms import Platform
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import KeyRow

BITS = 2048
OVERLAP = timedelta(hours=1)  # far longer than anything that a replaced key has signed is good for


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    def rotate(self) -> None:
        private, public = generate_key_pair(BITS)
        with self._store.writing() as db:
            db.execute(delete(KeyRow).where(KeyRow.replaced < now() - OVERLAP))
            db.execute(update(KeyRow).filter_by(replaced=None).values(replaced=now(), private=""))
            db.add(KeyRow(public=public, private=private))
        self._store.scrub()

    def current(self) -> KeyRow:
        """The first is made when it is first needed."""
        with self._store.reading() as db:
            if row := db.scalar(select(KeyRow).filter_by(replaced=None).order_by(KeyRow.id)):
                return row
        self.rotate()
        return self.current()

    def published(self) -> dict[str, Any]:
        with self._store.reading() as db:
            recent = or_(KeyRow.replaced.is_(None), KeyRow.replaced > now() - OVERLAP)
            return {"keys": [Registration.get_jwk(key) for key in db.scalars(select(KeyRow.public).where(recent))]}

    def signing_for(self, platform: Platform) -> Registration:
        key = self.current()
        return registration_of(platform).set_tool_private_key(key.private).set_tool_public_key(key.public)


def registration_of(platform: Platform) -> Registration:
    """A platform as the library knows it."""
    named = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    return (
        named.set_auth_login_url(platform.auth_url)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
    )
