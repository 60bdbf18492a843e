"""Canvas's submissions zip: `{name}[_LATE]_{user id}_{attachment id}_{original name}`."""

import re
from collections import defaultdict

from rubricate.errors import InputError
from rubricate.formats.documents.extraction import Extraction
from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.submission import Attachment, Submission

_ID, _PAGE = r"(?P<id>[1-9][0-9]*)", r"(?P<page>text|link)\.html"
_REST = rf"_(?:{_PAGE}|[1-9][0-9]*_.+)"
_WORDS = r"(?:(?!_[0-9]+_)[^\sA-Z.])*?"  # Canvas lets no name hold a number between underscores
# The first two numbers are the ids, as Canvas itself reads them, unless the name is shown to end in one, as in team_2.
_NAMES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:LATE_)?anon_(?P<name>)(?P<id>[A-Za-z0-9]{{5}}){_REST}",
        rf"(?P<name>{_WORDS}(?:_[0-9]+)?)_LATE_{_ID}{_REST}",
        rf"(?P<name>{_WORDS}_[0-9]+)_{_ID}_{_PAGE}",
        rf"(?P<name>{_WORDS})(?:_late)?_{_ID}{_REST}",
    )
]
_NUMBERED = re.compile(rf"(?P<name>{_WORDS}_[0-9]+)(?:_LATE)?_{_ID}{_REST}")


def submissions(entries: list[Entry]) -> list[Submission]:
    found: dict[tuple[str, str], Submission] = {}
    names: dict[str, str] = {}
    for entry, match in _readings(entries).items():
        id, name = match["id"], match["name"]
        if names.setdefault(id, name) != name:
            return []  # the number is something else, such as a year
        extra = {"lms": "canvas"} | ({"student": name} if name else {})
        submission = found.setdefault((entry.name.removesuffix(entry.base), id), Submission(id, [], extra))
        submission.parts.append(Attachment(entry, {"text": _read_typed, "link": _refuse_link}.get(match["page"])))
    # People name files in this way too, so it takes a whole download to be sure.
    most = 2 * sum(len(submission.parts) for submission in found.values()) >= len(entries)
    return list(found.values()) if most and (len(found) > 1 or any(entry.depth for entry in entries)) else []


def _readings(entries: list[Entry]) -> dict[Entry, re.Match[str]]:
    """Names that differ only in a last number, such as team_1 and team_2, show that it is part of them."""
    readings: dict[Entry, re.Match[str]] = {}
    series: dict[str, dict[Entry, re.Match[str]]] = defaultdict(dict)
    for entry in entries:
        if match := next(filter(None, (name.fullmatch(entry.base[:1000]) for name in _NAMES)), None):
            readings[entry] = match
            if numbered := _NUMBERED.fullmatch(match[0]):
                series[numbered["name"].rpartition("_")[0]][entry] = numbered
    for own in series.values():
        if len({match["name"] for match in own.values()}) > 1:
            readings |= own
    return readings


def _read_typed(entry: Entry) -> Extraction:
    from rubricate.formats.documents.html import read_html

    return read_html(entry.read(), entry.place, skip_heading=True)


def _refuse_link(entry: Entry) -> Extraction:
    raise InputError(f"{entry.place} is a link, and holds no essay. Open it and download the document.")
