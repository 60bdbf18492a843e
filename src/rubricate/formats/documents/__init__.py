"""One essay from one document: the text that its writer sees on the page."""

from importlib import import_module

from rubricate.formats.capped import capped
from rubricate.formats.documents.extraction import Extraction
from rubricate.formats.documents.limits import too_costly

# Each reader is imported on first use, with its library.
DOCUMENTS = {
    ".docx": "docx.read_docx",
    ".pdf": "pdf.read_pdf",
    ".odt": "odt.read_odt",
    ".html": "html.read_html",
    ".htm": "html.read_html",
    ".md": "html.read_markdown",
    ".markdown": "html.read_markdown",
    ".txt": "extraction.read_plain",
}


def read_document(data: bytes, suffix: str, place: str) -> Extraction:
    """`place` names the file in messages. An InputError says why it cannot be read."""
    return capped(too_costly(place), extract, data, suffix, place)


def extract(data: bytes, suffix: str, place: str) -> Extraction:
    module, reader = DOCUMENTS[suffix].split(".")
    extraction: Extraction = getattr(import_module(f"{__name__}.{module}"), reader)(data, place)
    return extraction
