"""Blackboard's zip: `{assignment}_{username}_attempt_{time}_{original name}`, and a receipt for each attempt."""

import re
from contextlib import suppress
from os.path import commonprefix

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.formats.documents import read_document
from rubricate.formats.documents.extraction import PARTLY_READ, Extraction
from rubricate.formats.documents.typed import read_typed
from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.submission import Attachment, Submission, last_attempt

_NAME = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(\.txt$|_)")
_STUDENT = re.compile(r"[^:\n]{1,30}: (.{0,200}) \(([^()\n]{1,100})\)\s*$", re.MULTILINE)
_NOTHING_TYPED = "There is no student submission text data for this assignment."


def submissions(entries: list[Entry]) -> list[Submission]:
    found: dict[str, dict[str, list[Attachment]]] = {}
    for entry in entries:
        if match := _NAME.match(entry.name):
            part = Attachment(entry, _read_typed if match[3] == ".txt" else None)
            time = f"{match[2][:10]}T{match[2][11:].replace('-', ':')}"
            found.setdefault(match[1], {}).setdefault(time, []).append(part)
    starts = [start.rpartition("/")[2] for start in found]
    assignment = commonprefix(starts).rpartition("_")[0] + "_"  # noqa: RUF071 (these are not paths)
    return [
        _latest(start.removeprefix(assignment), attempts)
        for start, attempts in zip(starts, found.values(), strict=True)
    ]


def _latest(username: str, attempts: dict[str, list[Attachment]]) -> Submission:
    extra = {"lms": "blackboard"}
    for receipt in (part.entry for part in attempts[max(attempts)] if part.reader):
        with suppress(InputError):  # it is flagged when its text is read
            if student := _STUDENT.match(_receipt(receipt)):
                extra["student"], username = student.groups()
    return last_attempt(username, attempts, extra)


def _receipt(entry: Entry) -> str:
    return read_document(entry.read(), ".txt", entry.place).text.replace("\r\n", "\n")


def _read_typed(entry: Entry) -> Extraction:
    _, heading, rest = _receipt(entry).partition("\nSubmission Field:")
    if not heading:
        message = f"{entry.place} is a receipt with no 'Submission Field:'. Check it for a typed essay."
        return Extraction("", (Flag(PARTLY_READ, message),))
    # The essay itself may have lines like these headings, so the last ones count.
    typed = rest.rsplit("\nFiles:\n", 1)[0].rsplit("\nComments:\n", 1)[0].strip()
    found = read_typed(typed, entry.place)
    return Extraction("") if found.text == _NOTHING_TYPED else found
