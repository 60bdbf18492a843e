"""Values as a browser shows them and sends them back."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rubricate.files import UNWRITABLE
from rubricate.scale import STORED

Part = TypeVar("Part", bound=BaseModel)


def as_typed(text: str | None) -> str:
    return UNWRITABLE.sub("\ufffd", re.sub(r"\r\n?", "\n", text or "")).strip()


def one_line(text: str | None) -> str:
    return " ".join(as_typed(text).split())


def one_to_a_line(texts: Iterable[str]) -> str:
    return "\n".join(map(one_line, texts))


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def figure(value: float) -> str:
    """Exact, with no exponent."""
    return f"{Decimal(repr(float(value))).normalize():zf}"


def original(kind: type[Part], text: str) -> Part | None:
    """What the fields were filled from, which travels with them."""
    try:
        return kind.model_validate_json(text, context=STORED)
    except ValidationError:
        return None


def changes(typed: Mapping[str, Any], untouched: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in typed.items() if value != untouched[key]}
