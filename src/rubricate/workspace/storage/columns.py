"""What a column holds: types that behave alike in SQLite and PostgreSQL, names that people type, and secrets."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, Text, TypeDecorator

from rubricate.errors import InputError, Problem
from rubricate.files import UNWRITABLE
from rubricate.text.document import tidy

LONGEST_NAME = 200


def storable(text: str) -> str:
    """The same length, so that offsets hold, without the characters that a database or a page refuses."""
    return UNWRITABLE.sub("\ufffd", text)


def now() -> datetime:
    return datetime.now(UTC)


class Words(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Json(TypeDecorator[Any]):
    """Takes records too, and gives them back as dictionaries."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else storable(json.dumps(value, default=_plain, ensure_ascii=False))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        if value in ("[]", "{}"):  # as most are
            return [] if value == "[]" else {}
        return None if value is None else json.loads(value)


class Problems(Json):
    cache_ok = True

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return value and [Problem(**own) for own in json.loads(value)]


class Moment(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def _plain(value: Any) -> Any:
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return dict(value) if isinstance(value, Mapping) else str(value)


def checked_name(given: str, what: str) -> str:
    if not 0 < len(name := tidy(given)) <= LONGEST_NAME:
        raise InputError(f"Give {what} of 1 to {LONGEST_NAME} characters.")
    return name


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(text: str) -> str:
    """A token is too long to guess, so a fast hash is enough to keep it."""
    return hashlib.sha256(storable(text).encode()).hexdigest()


NO_TEXT = digest("")
