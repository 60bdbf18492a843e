"""What one student handed in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rubricate.essay import Flag
from rubricate.formats.documents.extraction import Extraction
from rubricate.formats.submissions.entries import Entry

SEVERAL_FILES = "several_files"
SEVERAL_ATTEMPTS = "several_attempts"


@dataclass(frozen=True, slots=True)
class Attachment:
    """`reader` is for a file that the LMS wrote, or one whose reading has begun."""

    entry: Entry
    reader: Callable[[Entry], Extraction] | None = None


@dataclass(slots=True)
class Submission:
    """`passed_over` holds the files of earlier attempts."""

    id: str
    parts: list[Attachment] = field(default_factory=list)
    extra: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    passed_over: tuple[Entry, ...] = ()

    @property
    def aliases(self) -> list[str]:
        """What a score sheet may call it, the surest first."""
        entries = [part.entry for part in self.parts]
        names = [name for entry in entries for name in (entry.name, entry.stem)]
        return [self.id] * bool(self.extra) + names + [name.rpartition("/")[2] for name in names]


def last_attempt(id: str, attempts: Mapping[str, list[Attachment]], extra: Mapping[str, str]) -> Submission:
    """`attempts` are by their time in ISO form. If one has none, all are read, since any could be the last."""
    if "" in attempts:
        return Submission(id, [part for parts in attempts.values() for part in parts], extra)
    last = max(attempts)
    submission = Submission(id, attempts[last], {**extra, "submitted": last})
    if earlier := tuple(part.entry for time, parts in attempts.items() if time != last for part in parts):
        names = ", ".join(entry.name for entry in earlier)
        message = f"{id} made {len(attempts)} attempts, and the last was read. Not read: {names}."
        submission.flags, submission.passed_over = (Flag(SEVERAL_ATTEMPTS, message),), earlier
    return submission
