"""Canvas's submissions zip: `{name}[_LATE]_{user id}_{attachment id}_{original name}`."""

import re

from rubricate.errors import InputError
from rubricate.formats.documents.extraction import Extraction
from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.submission import Attachment, Submission

_REST = r"_(?:(?P<page>text|link)\.html|[1-9][0-9]*_.+)"
# A name can end in a number, as in team_2, so the surer readings come first.
_NAMES = [
    re.compile(start + _REST)
    for start in (
        r"(?:LATE_)?anon_(?P<name>)(?P<id>[A-Za-z0-9]{5})",
        r"(?P<name>[^\sA-Z.]*?)_LATE_(?P<id>[1-9][0-9]*)",
        r"(?P<name>[^\sA-Z.]*?)(?:_late)?_(?P<id>[1-9][0-9]{2,})",
        r"(?P<name>[^\sA-Z.]*?)(?:_late)?_(?P<id>[1-9][0-9]*)",
    )
]


def submissions(entries: list[Entry]) -> list[Submission]:
    found: dict[tuple[str, str], Submission] = {}
    names: dict[str, str] = {}
    for entry in entries:
        if match := next(filter(None, (name.fullmatch(entry.base[:1000]) for name in _NAMES)), None):
            id, name = match["id"], match["name"]
            if names.setdefault(id, name) != name:
                return []  # the number is something else, such as a year
            extra = {"lms": "canvas"} | ({"student": name} if name else {})
            submission = found.setdefault((entry.name.removesuffix(entry.base), id), Submission(id, [], extra))
            submission.parts.append(Attachment(entry, {"text": _read_typed, "link": _refuse_link}.get(match["page"])))
    # People name files in this way too, so it takes a whole download to be sure.
    most = 2 * sum(len(submission.parts) for submission in found.values()) >= len(entries)
    return list(found.values()) if most and (len(found) > 1 or any(entry.depth for entry in entries)) else []


def _read_typed(entry: Entry) -> Extraction:
    from rubricate.formats.documents.html import read_html

    return read_html(entry.read(), entry.place, skip_heading=True)


def _refuse_link(entry: Entry) -> Extraction:
    raise InputError(f"{entry.place} is a link, and holds no essay. Open it and download the document.")
