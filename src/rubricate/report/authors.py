"""Whose essay it is."""

import re
from collections.abc import Mapping
from typing import Any

from rubricate.people import name_in
from rubricate.result import Result


def author(result: Result) -> str:
    return _author_in(result.extra)


def label(result: Result) -> str:
    return label_of(result.id, result.extra)


def label_of(id: str, extra: Mapping[str, Any]) -> str:
    name = _author_in(extra)
    return f"{name} ({id})" if name and name != id else id if id.strip() else "(no id)"


def _author_in(extra: Mapping[str, Any]) -> str:
    """The student's name, from an LMS or a sheet. Outside an LMS, a "group" is one to check for fairness."""
    return name_in(extra) or (str(extra.get("group") or "") if extra.get("lms") else "")


def plain_id(id: str) -> str:
    """Without the " (2)" that tells a repeated id apart."""
    return re.sub(r" \(\d+\)$", "", id).strip()
