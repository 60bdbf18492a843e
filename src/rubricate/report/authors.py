"""Whose essay it is."""

from rubricate.result import Result


def author(result: Result) -> str:
    """The student's or group's name, where an LMS gave one."""
    return str(result.extra.get("student") or result.extra.get("group") or "") if result.extra.get("lms") else ""


def label(result: Result) -> str:
    name = author(result)
    return f"{name} ({result.id})" if name and name != result.id else result.id if result.id.strip() else "(no id)"
