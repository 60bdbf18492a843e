"""Whose essay it is."""

import re

from rubricate.people import name_in
from rubricate.result import Result


def author(result: Result) -> str:
    """The student's name, from an LMS or a sheet. Outside an LMS, a "group" is one to check for fairness."""
    return name_in(result.extra) or (str(result.extra.get("group") or "") if result.extra.get("lms") else "")


def label(result: Result) -> str:
    name = author(result)
    return f"{name} ({result.id})" if name and name != result.id else result.id if result.id.strip() else "(no id)"


def plain_id(id: str) -> str:
    """Without the " (2)" that tells a repeated id apart."""
    return re.sub(r" \(\d+\)$", "", id).strip()
