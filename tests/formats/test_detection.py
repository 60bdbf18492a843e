from io import BytesIO

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rubricate.formats.detection import FileKind, kind_at, kind_of
from tests.documents import docx, lines, odt, pdf, zipped

PROSE = b"BMW made engines for aircraft before it made cars, and " * 3


def workbook():
    with xlsxwriter.Workbook(data := BytesIO()) as book:
        book.add_worksheet().write(0, 0, "id")
    return data.getvalue()


@pytest.mark.parametrize("name", ["essay", "J. Smith", "essay.pdf", "essay.DOCX", "essay.zip", "essay.doc"])
@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (docx(""), "DOCX"),
        (odt(""), "ODT"),
        (pdf(lines("Ice.")), "PDF"),
        (rb"{\rtf1 Ice.}", "RTF"),
        (b"<!DOCTYPE html><p>Ice.", "HTML"),
        (PROSE, "TEXT"),
        (PROSE.decode().encode("utf-16"), "TEXT"),
        (workbook(), "WORKBOOK"),
        (zipped({"essay.docx": docx("")}), "ZIP"),
        (zipped({"Index/Document.iwa": "x", "preview.jpg": "x"}), "PAGES"),
        (zipped({"ppt/presentation.xml": "x"}), "SLIDES"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00", "PHOTO"),
        (b"Rar!\x1a\x07\x00", "ARCHIVE"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_content_decides(save, name, data, kind):
    assert kind_of(data, name) is kind_at(save(name, data)) is FileKind[kind]


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("grades.xls", b"id\tscore\n", "DELIMITED"),
        ("essay.txt", b"<html> begins a page.", "TEXT"),
        ("rubric.yaml", PROSE, "OTHER_TEXT"),
        ("essay.docx", docx("")[:50], "DOCX"),
        ("essay.docx", b"not a document", "DOCX"),
        ("essay.pdf", b"", "PDF"),
        ("essay", b"\x00\x01", "UNKNOWN"),
    ],
)
def test_the_name_settles_the_rest(name, data, kind):
    assert kind_of(data, name) is FileKind[kind]


@given(st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"\xff\xfe", b"RIFF"]), st.binary())
def test_any_bytes_have_a_kind(start, rest):
    assert kind_of(start + rest).noun
