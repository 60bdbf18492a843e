"""One essay from one document: the text that its writer sees on the page."""

from importlib import import_module

from rubricate.formats.documents.extraction import Extraction

# Each reader is imported on first use, with its library.
DOCUMENTS = {
    ".docx": "docx.read_docx",
    ".pdf": "pdf.read_pdf",
    ".odt": "odt.read_odt",
    ".html": "html.read_html",
    ".htm": "html.read_html",
    ".md": "html.read_markdown",
    ".markdown": "html.read_markdown",
    ".txt": "text.read_plain",
}


def read_document(data: bytes, suffix: str, place: str) -> Extraction:
    """`place` names the file in messages. An InputError says why it cannot be read."""
    module, reader = DOCUMENTS[suffix].split(".")
    reading: Extraction = getattr(import_module(f"{__name__}.{module}"), reader)(data, place)
    return reading
