"""Brightspace's download: `{user id}-{folder id} - {name} - {date}`, as a folder or a prefix, for each attempt."""

import re
from datetime import datetime

from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.submission import Attachment, Submission, last_attempt

_NAME = re.compile(
    r"(?:^|(?<=/))(?P<id>[0-9]+)-(?P<folder>[0-9]+) - (?P<name>[^/]+?) - "
    r"(?P<date>(?:(?! - )[^/]){0,40}?20[0-9]{2}(?:(?! - )[^/]){3,25})(?:/| - )"
)
_DATE = re.compile(r"(.*?)\b(20\d\d)\b(-\d\d-\d\d)?\D+(\d{1,2}?)[ h:._]*(\d\d)(?!\d)\s*(?:([ap])\.? ?m\.?)?\s*")
# As they begin in English, Spanish, French, German and Dutch.
_MONTHS = "jan|ene f[eé][bv] m[aä]a?r|mrt a[pbv]r ma[yi]|mei jui?n jui?l aug|ago|ao[uû] sep o[ck]t nov d[eéi][cz]"


def submissions(entries: list[Entry]) -> list[Submission]:
    found: dict[tuple[str, str, str], dict[str, list[Attachment]]] = {}
    names: dict[str, str] = {}
    for entry in entries:
        if match := _NAME.search(entry.name[:1000]):
            names[match["id"]] = match["name"]
            attempts = found.setdefault((entry.name[: match.start()], match["folder"], match["id"]), {})
            attempts.setdefault(_time(match["date"]), []).append(Attachment(entry))
    return [
        last_attempt(id, attempts, {"lms": "brightspace", "student": names[id]})
        for (_, _, id), attempts in found.items()
    ]


def without_index(entries: list[Entry]) -> list[Entry]:
    """Beside the attempts lies a page that lists them, with the students' notes."""
    folders = {entry.name[: match.start()] for entry in entries if (match := _NAME.search(entry.name[:1000]))}
    indexes = {f"{folder}index.html" for folder in folders}
    return [entry for entry in entries if entry.name not in indexes]


def _time(date: str) -> str:
    """In ISO form, from "Mar 2, 2026 915 AM" and the like. Blank if it is not clear."""
    if not (match := _DATE.fullmatch(date.casefold())):
        return ""
    before, year, after, hour, minute, half = match.groups()
    months = [n for n, start in enumerate(_MONTHS.split(), 1) if re.search(rf"\b(?:{start})", before)]
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    try:
        month, day = map(int, after.split("-")[1:] if after else (*months, *re.findall(r"\d+", before)))
        return datetime(int(year), month, day, hours, int(minute)).isoformat() if after or months else ""
    except ValueError:
        return ""
