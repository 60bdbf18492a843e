"""What a file really is. Its content decides, and its name settles only what the content leaves open."""

import re
from contextlib import suppress
from enum import Enum
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import filetype

from rubricate.errors import InputError
from rubricate.files import explained


class FileKind(Enum):
    """`noun` names it in a message, as in "essay.pdf is a photo". `suffixes` are those that it is saved with."""

    DOCX = "a Word document", ".docx .docm .dotx"
    PDF = "a PDF", ".pdf"
    ODT = "an OpenDocument text", ".odt .ott"
    RTF = "a rich text document", ".rtf"
    HTML = "a web page", ".html .htm .xhtml"
    MARKDOWN = "a Markdown text", ".md .markdown"
    TEXT = "plain text", ".txt .text"
    DELIMITED = "a table", ".csv .tsv"
    JSONL = "a table in JSON Lines", ".jsonl .ndjson"
    PARQUET = "a Parquet table", ".parquet"
    WORKBOOK = "a spreadsheet", ".xlsx .xlsm .xls .ods"
    ZIP = "a zip", ".zip"
    DOC = "a Word document in the old format", ".doc"
    PAGES = "an Apple Pages document", ".pages"
    NUMBERS = "an Apple Numbers spreadsheet", ".numbers"
    SLIDES = "a presentation", ".pptx .ppt .odp .key"
    LOCKED = "a file with a password", ""
    PHOTO = "a photo", ".jpg .jpeg .png .heic .gif .webp .tif .tiff .bmp"
    RECORDING = "a recording", ".mp3 .m4a .wav .mp4 .mov .webm"
    ARCHIVE = "an archive that is not a zip", ".rar .7z .gz .tar"
    LINK = "a link", ".gdoc .gsheet .url .webloc .lnk"
    OTHER_TEXT = "a text file of another kind", ".yaml .yml .json .xml"
    UNKNOWN = "a file of an unknown kind", ""

    def __init__(self, noun: str, suffixes: str) -> None:
        self.noun, self.suffixes = noun, tuple(suffixes.split())


_NAMED = {suffix: kind for kind in FileKind for suffix in kind.suffixes}
_TEXTUAL = ("HTML", "MARKDOWN", "TEXT", "DELIMITED", "JSONL", "LINK", "OTHER_TEXT")
_HEAD = 8192  # bytes
_FEWEST_WORDS = 20  # in text that is named as something else; fewer are what is left of a damaged file
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")
_PAGE = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body|meta|table)\b")
_BY_PART = {
    "xl/workbook.xml": FileKind.WORKBOOK,
    "xl/workbook.bin": FileKind.WORKBOOK,
    "ppt/presentation.xml": FileKind.SLIDES,
    "EncryptedPackage": FileKind.LOCKED,
    "WordDocument": FileKind.DOC,
    "Workbook": FileKind.WORKBOOK,
    "Book": FileKind.WORKBOOK,
    "PowerPoint Document": FileKind.SLIDES,
}
_BY_MIMETYPE = {b"text": FileKind.ODT, b"spreadsheet": FileKind.WORKBOOK, b"presentation": FileKind.SLIDES}


def kind_of(data: bytes, name: str = "") -> FileKind:
    """A file too damaged to tell is taken for what its name says, so that its reader can say what is wrong."""
    return _kind(BytesIO(data), name)


def kind_at(path: Path) -> FileKind:
    """Like `kind_of`, without reading the whole file. A pipe is known by its name, since it can be read only once."""
    if not path.is_file():
        return _NAMED.get(path.suffix.lower(), FileKind.UNKNOWN)
    with explained(path, "read"), path.open("rb") as file:
        return _kind(file, path.name)


def suffix_of(name: str) -> str:
    """What follows the dot in "J. Smith" or "draft 1.2" is no suffix."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if suffix in _NAMED or re.fullmatch(r"\.[a-z][a-z0-9]{0,7}", suffix) else ""


def _kind(file: BinaryIO, name: str) -> FileKind:
    head, suffix = file.read(_HEAD), suffix_of(name)
    named = _NAMED.get(suffix, FileKind.UNKNOWN)
    found = filetype.guess_extension(head.lstrip(b"\xef\xbb\xbf \r\n")) if head else None
    if found in ("pdf", "rtf"):
        return _NAMED[f".{found}"]
    if named is FileKind.PDF and b"%PDF-" in head:
        return named
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _text(head.decode("utf-16", "replace"), suffix)
    if head.startswith(b"PAR1\x15"):
        return FileKind.PARQUET
    if not _BINARY.search(head):  # or an essay that begins with "BMW" would be a bitmap
        return _text(head.decode("utf-8-sig", "replace"), suffix)
    if head.startswith(b"PK"):
        return _zipped(file, named)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound(file) or named
    if filetype.is_image(head):
        return FileKind.PHOTO
    if filetype.is_audio(head) or filetype.is_video(head):
        return FileKind.RECORDING
    return _NAMED.get(f".{found}", named)


def _text(start: str, suffix: str) -> FileKind:
    named = _NAMED.get(suffix, FileKind.OTHER_TEXT if suffix else FileKind.TEXT)
    if suffix and named.name in _TEXTUAL:
        return named
    if _PAGE.match(start):  # some programs save a sheet as a page, and it must not become one essay
        return named if named is FileKind.WORKBOOK else FileKind.HTML
    if named is FileKind.WORKBOOK and start:  # Blackboard names its tab-separated text .xls
        return FileKind.DELIMITED
    is_prose = len(start.split()) >= _FEWEST_WORDS and not start.lstrip().startswith(("<", "{", "MIME-Version"))
    return FileKind.TEXT if is_prose else named if suffix else FileKind.OTHER_TEXT


def _zipped(file: BinaryIO, named: FileKind) -> FileKind:
    """Word, OpenDocument and Apple's formats are zips, told apart by the names of their parts."""
    from rubricate.formats.documents.archive import open_zip, unpack  # whose package imports this module

    with suppress(InputError), open_zip(file, "") as archive:
        names = set(archive.namelist())
        if any(re.fullmatch(r"word/document\d*\.xml", name) for name in names):
            return FileKind.DOCX
        if "Index/Document.iwa" in names:
            return named if named in (FileKind.NUMBERS, FileKind.SLIDES) else FileKind.PAGES
        if "content.xml" in names:
            stated = unpack(archive, archive.getinfo("mimetype"), "", 200) if "mimetype" in names else b"text"
            return _BY_MIMETYPE.get(stated.rpartition(b".")[2].strip().removesuffix(b"-template"), FileKind.UNKNOWN)
        if known := [kind for part, kind in _BY_PART.items() if "/" in part and part in names]:
            return known[0]
        is_package = "[Content_Types].xml" in names or "META-INF/container.xml" in names or named is FileKind.PAGES
        return FileKind.ZIP if not is_package else FileKind.UNKNOWN if named is FileKind.ZIP else named
    return FileKind.ZIP if named is FileKind.UNKNOWN else named


def _compound(file: BinaryIO) -> FileKind | None:
    """Office's formats from before 2007, and any of its files that has a password."""
    import olefile

    with suppress(Exception):  # the library lets every kind of error through
        streams = olefile.OleFileIO(file)
        return next((kind for part, kind in _BY_PART.items() if streams.exists(part)), None)
    return None
