"""A submission's files, read and joined into one essay, with a flag for whatever was joined or left out."""

from collections.abc import Iterator

from rubricate.errors import InputError, Notify, Problem
from rubricate.essay import Flag
from rubricate.formats.detection import FileKind
from rubricate.formats.documents import READERS, limits, read_document
from rubricate.formats.documents.extraction import PARTLY_READ, Extraction
from rubricate.formats.rows import UNREADABLE, UNSUPPORTED
from rubricate.formats.submissions.entries import Entry, opened
from rubricate.formats.submissions.submission import SEVERAL_FILES, Attachment, Submission

_FIXES = {
    FileKind.DOC: "Open it in Word, and save it as DOCX.",
    FileKind.PAGES: "Ask for it as DOCX or PDF: in Pages, choose File, then Export To.",
    FileKind.LOCKED: "Ask for it again with no password.",
    FileKind.PHOTO: "Ask for the typed work, or run text recognition (OCR) on it.",
    FileKind.ARCHIVE: "Unpack it, and give the files in it.",
    FileKind.SLIDES: "Save it as PDF.",
}
_SHEETS = (FileKind.DELIMITED, FileKind.JSONL, FileKind.PARQUET, FileKind.WORKBOOK)


def read_submission(submission: Submission, notify: Notify) -> Extraction:
    texts: dict[str, str] = {}
    places: list[str] = []
    flags = list(submission.flags)
    length = 0
    for entry, reading in (pair for part in submission.parts for pair in _readings(part)):
        flags += reading.flags
        for note in reading.notes:
            notify(note)
        words = "".join(reading.text.split())
        if words and words not in texts:  # the same essay, handed in as DOCX and as PDF, counts once
            length += len(reading.text)
            if length > limits.MOST_CHARACTERS:
                message = f"{entry.place} takes one essay over {limits.MOST_CHARACTERS:,} characters. Check its files."
                return Extraction("", (Flag(UNREADABLE, message),))
            texts[words] = reading.text
        if words:
            places.append(entry.name)
    if not texts:
        return Extraction("", tuple(sorted(flags, key=lambda flag: flag.kind not in (UNREADABLE, UNSUPPORTED))))
    flags = [Flag(PARTLY_READ, flag.message) if flag.kind in (UNREADABLE, UNSUPPORTED) else flag for flag in flags]
    if len(texts) > 1:
        message = f"{submission.id} handed in several texts, which were read as one essay: {', '.join(places)}."
        flags.append(Flag(SEVERAL_FILES, f"{message} Check that they belong together."))
    elif len(places) > 1:
        cause = f"{submission.id} handed in the same text more than once, and it counts once: {', '.join(places)}."
        notify(Problem("same_text", cause))
    return Extraction("\n\n".join(texts.values()), tuple(flags))


def _readings(part: Attachment) -> Iterator[tuple[Entry, Extraction]]:
    entry = part.entry
    try:
        if part.reader:
            yield entry, part.reader(entry)
        elif (kind := entry.kind) is FileKind.ZIP:
            with opened(entry, f"{entry.name}/") as inside:
                for file in inside:
                    yield from _readings(Attachment(file))
        elif kind in READERS:
            yield entry, read_document(entry.read(), kind.suffixes[0], entry.place)
        else:
            yield entry, Extraction("", (Flag(UNSUPPORTED, f"{entry.place} {_why_not(kind)}"),))
    except InputError as error:
        yield entry, Extraction("", (Flag(UNREADABLE, str(error)),))


def _why_not(kind: FileKind) -> str:
    if kind in _SHEETS:
        return "is a table among essays. To read its rows, give its own path."
    if kind is FileKind.LINK:
        return "is a link, and holds no essay. Open it and download the document."
    return f"is {kind.noun}, which cannot be read. {_FIXES.get(kind, 'Save an essay as DOCX, PDF or plain text.')}"
