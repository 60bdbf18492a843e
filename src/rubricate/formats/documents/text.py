"""Plain text, with its line ends untouched."""

from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import Extraction


def read_plain(data: bytes, place: str) -> Extraction:
    limits.within(len(data), limits.MOST_MARKUP_BYTES, "bytes", place)
    plain = Extraction.decoded(data, place)
    limits.within(len(plain.text), limits.MOST_CHARACTERS, "characters", place)
    return plain
