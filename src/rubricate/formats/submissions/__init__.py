"""Who handed in which files, in a folder or a zip."""

from collections.abc import Iterator
from contextlib import ExitStack

from rubricate.errors import InputError
from rubricate.formats.detection import FileKind
from rubricate.formats.submissions import blackboard, brightspace, canvas, moodle
from rubricate.formats.submissions.entries import Entry, opened
from rubricate.formats.submissions.submission import Attachment, Submission


def find_submissions(entries: list[Entry]) -> Iterator[Submission]:
    """Each can be read until the next is asked for. A file that no LMS named is a submission by itself."""
    owners: dict[Entry, Submission] = {}
    entries = brightspace.without_index(entries)
    for lms in (moodle, brightspace, blackboard, canvas):
        for submission in lms.submissions([entry for entry in entries if entry not in owners]):
            files = (*(part.entry for part in submission.parts), *submission.passed_over)
            owners |= dict.fromkeys(files, submission)
    for entry in entries:
        if entry in owners:
            if entry is owners[entry].parts[0].entry:
                yield owners[entry]
        elif (entry.suffix == ".zip" or (len(entries) == 1 and entry.path)) and entry.kind is FileKind.ZIP:
            yield from _in_zip(entry, "" if len(entries) == 1 and entry.path else f"{entry.stem}/")
        else:
            yield Submission(entry.stem, [Attachment(entry)])


def _in_zip(entry: Entry, prefix: str) -> Iterator[Submission]:
    with ExitStack() as stack:
        try:
            inside = stack.enter_context(opened(entry, prefix))
        except InputError:
            yield Submission(entry.stem, [Attachment(entry)])  # reading it fails in the same way, and flags it
        else:
            yield from find_submissions(inside)
