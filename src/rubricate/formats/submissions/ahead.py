"""Reading the next documents while the present one is used, so that every reading process has work."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from rubricate.errors import InputError
from rubricate.formats.capped import MOST_IDLE
from rubricate.formats.documents import READERS, read_document
from rubricate.formats.rows import Row
from rubricate.formats.submissions.submission import Attachment, Submission
from rubricate.runtime import cores

AHEAD = 3  # files that are held at once


def read_ahead(items: Iterable[Row | Submission]) -> Iterator[Row | Submission]:
    """The same items in the same order. One that is not a single document goes on before its zip can be closed."""
    waiting: deque[Row | Submission] = deque()
    pool = ThreadPoolExecutor(min(cores(), MOST_IDLE))
    try:
        for item in items:
            begun = _begun(item, pool) if isinstance(item, Submission) else None
            waiting.append(begun or item)
            while len(waiting) > (AHEAD if begun else 0):
                yield waiting.popleft()
    except InputError:
        yield from waiting
        raise
    else:
        yield from waiting
    finally:
        pool.shutdown(wait=False)


def _begun(submission: Submission, pool: Executor) -> Submission | None:
    """It holds its file, and so needs the zip no more."""
    if len(submission.parts) != 1 or submission.passed_over or submission.parts[0].reader:
        return None
    entry = submission.parts[0].entry
    with suppress(InputError):  # reading it in its turn fails in the same way, and flags it
        if (kind := entry.kind) in READERS:
            data = entry.read()
            reading = pool.submit(read_document, data, kind.suffixes[0], entry.place)
            return replace(
                submission, parts=[Attachment(replace(entry, read=lambda: data), lambda _: reading.result())]
            )
    return None
