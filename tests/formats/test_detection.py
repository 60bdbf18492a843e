from io import BytesIO

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import rubricate
from rubricate.formats.detection import FileKind, kind_at, kind_of
from tests.documents import docx, lines, odt, paragraph, pdf, zipped

PROSE = b"BMW made engines for aircraft before it made cars, and " * 3


def workbook():
    with xlsxwriter.Workbook(data := BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["text", "Ice."])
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
        ("grades.xls", b"<table><tr><td>id", "WORKBOOK"),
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


@pytest.mark.parametrize("name", ["work", "work.docx", "work.csv", "work.zip", "work.xls"])
@pytest.mark.parametrize(
    "data",
    [docx(paragraph("Ice.")), pdf(lines("Ice.")), workbook(), zipped({"ada.pdf": docx(paragraph("Ice."))})],
    ids=["docx", "pdf", "workbook", "zip"],
)
def test_a_file_is_read_as_what_it_is(save, name, data):
    assert [essay.text for essay in rubricate.read_essays(save(name, data))] == ["Ice."]


def test_a_class_of_files_with_wrong_names(save):
    files = {
        "A. Lopez": docx(paragraph("Ice.")),
        "ben.docx": zipped({"essay.txt": "Tin."}),
        "cy.docx": zipped({"Index/Document.iwa": "x"}),
        "di.pdf": b"\x89PNG\r\n\x1a\n\x00",
    }
    ada, ben, cy, di = rubricate.iter_essays(save("class", zipped(files)))
    assert [(essay.id, essay.text) for essay in (ada, ben)] == [("A. Lopez", "Ice."), ("ben", "Tin.")]
    assert "is an Apple Pages document, which cannot be read. Ask for it as DOCX" in cy.flags[0].message
    assert "di.pdf is a photo" in di.flags[0].message
