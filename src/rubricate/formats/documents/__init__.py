"""One essay from one document: the text that its writer sees on the page."""

from importlib import import_module

from rubricate.errors import InputError
from rubricate.formats.capped import capped
from rubricate.formats.detection import FileKind
from rubricate.formats.documents.extraction import Extraction
from rubricate.formats.documents.limits import too_costly

# Each reader is imported on first use, with its library.
READERS = {
    FileKind.DOCX: "docx.read_docx",
    FileKind.PDF: "pdf.read_pdf",
    FileKind.ODT: "odt.read_odt",
    FileKind.RTF: "rtf.read_rtf",
    FileKind.HTML: "html.read_html",
    FileKind.MARKDOWN: "html.read_markdown",
    FileKind.TEXT: "extraction.read_plain",
}
DOCUMENTS = {suffix: reader for kind, reader in READERS.items() for suffix in kind.suffixes}


def read_document(data: bytes, suffix: str, place: str) -> Extraction:
    """`place` names the file in messages. An InputError says why it cannot be read."""
    try:
        return capped(too_costly(place), extract, data, suffix, place)
    except RuntimeError as error:  # whatever a library makes of an odd file, it must not cost the rest of the class
        raise InputError(f"{place} could not be read. Open it, and save it again as DOCX or PDF.") from error


def extract(data: bytes, suffix: str, place: str) -> Extraction:
    module, reader = DOCUMENTS[suffix].split(".")
    extraction: Extraction = getattr(import_module(f"{__name__}.{module}"), reader)(data, place)
    return extraction
