"""Plain text, with its line ends untouched."""

from rubricate.files import decode
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import Extraction


def read_plain(data: bytes, place: str) -> Extraction:
    limits.within(len(data), limits.MOST_MARKUP_BYTES, "bytes", place)
    text = decode(data, place)
    limits.within(len(text), limits.MOST_CHARACTERS, "characters", place)
    return Extraction(text)
