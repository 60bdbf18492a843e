"""Secrets that are too long to guess, so that a fast hash is enough to keep them."""

import hashlib
import secrets

from rubricate.workspace.columns import storable


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(text: str) -> str:
    return hashlib.sha256(storable(text).encode()).hexdigest()
