"""What a student has typed and not yet sent. Nobody else sees it, and nothing reads it."""

from dataclasses import dataclass

from rubricate.workspace.storage.columns import digest
from rubricate.workspace.storage.tables import MemberRow


@dataclass(frozen=True, slots=True)
class Keeping:
    """Whether the text was kept, and the version of whichever text is kept now."""

    kept: bool
    version: str


def version_of(typed: str) -> str:
    return digest(typed)


def keep_typed(student: MemberRow, text: str, seen: str) -> Keeping:
    """A window replaces only the version that it has `seen`, so one left open cannot wipe work done in another."""
    if kept := not student.typed or version_of(student.typed) in (seen, version_of(text)):
        student.typed = text
    return Keeping(kept, version_of(student.typed))
