"""Moodle's "Download all submissions": `{name}_{number}_assignsubmission_{kind}`, as a folder or a prefix."""

import re

from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.submission import Attachment, Submission

_NAME = re.compile(r"(?:^|(?<=/))([^/]+?)(?:_([0-9]+)|_)?_assignsubmission_[a-z]+[_/]")
_PARTICIPANT = r"(?:participante?|teilnehmer(?:/?in|_in| in)?|deelnemer|partecipante)"
_GROUP = re.compile(r"(?i)\b(?:groupe?|grupp?[eo]|groep|team|équipe|equipo)(?![^\W\d])")


def submissions(entries: list[Entry]) -> list[Submission]:
    found: dict[tuple[str, str, str], list[Attachment]] = {}
    for entry in entries:
        if "_assignsubmission_" in entry.name and (match := _NAME.search(entry.name[:1000])):
            found.setdefault((entry.name[: match.start()], match[1], match[2] or ""), []).append(Attachment(entry))
    # Only its name tells a group from a student, but an assignment is either all groups or all students.
    named = sum(bool(_GROUP.search(name)) for _, name, _ in found)
    groups = 2 * named >= len(found) or not all(number for _, _, number in found)
    return [_submission(name, number, parts, groups) for (_, name, number), parts in found.items()]


def participant_number(identifier: str) -> str | None:
    """The 7 of a worksheet's "Participant 7"."""
    match = re.fullmatch(rf"(?i){_PARTICIPANT}\s*([0-9]+)", identifier)
    return match[1] if match else None


def owner_of(file: str) -> tuple[str, str] | None:
    """The name and the number that Moodle filed it under. The default group's number is blank."""
    match = _NAME.search(file[:1000])
    return (_name(match[1]), match[2] or "") if match else None


def _name(written: str) -> str:
    """Blank under blind marking."""
    return "" if re.fullmatch(f"(?i){_PARTICIPANT} ?", written) else written


def _submission(name: str, number: str, parts: list[Attachment], group: bool) -> Submission:
    if group:
        return Submission(f"group-{number or 0}", parts, {"lms": "moodle", "group": name})
    return Submission(number, parts, {"lms": "moodle"} | ({"student": name} if _name(name) else {}))
