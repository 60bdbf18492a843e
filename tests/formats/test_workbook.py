import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.formats.essays import iter_essays, read_essays
from rubricate.formats.rubrics import read_rubric

HEADER = ["ID", "Text", "Energy"]


def book(path, **sheets):
    """A tuple is a formula and its result."""
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm", "strings_to_formulas": False}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write_formula(y, x, cell[0], None, cell[1])
                    else:
                        sheet.write(y, x, cell)
    return path


def test_a_sheet_as_people_lay_it_out(tmp_path, energy):
    rows = [[], ["", "Spring"], ["", *HEADER], ["", 7, "Ice.", ("=5/2", 2.5)], [], ["", "007", "Sea.", "full"]]
    essays = read_essays(book(tmp_path / "a.xlsx", one=rows), energy)
    assert essays == [Essay("7", "Ice.", {"energy": 2.5}), Essay("007", "Sea.", {"energy": 3})]


def test_every_sheet_is_read_or_named(tmp_path):
    path = book(tmp_path / "a.xlsx", notes=[["Spring"]], A=[["text"], ["Ice."]], B=[["text"], ["Sea."]], blank=[])
    with pytest.warns(RubricateWarning, match="Left out: .*sheet 'notes'"):
        assert read_essays(path) == [Essay("a-A-2", "Ice."), Essay("a-B-2", "Sea.")]


def test_a_class_list_is_no_score_sheet(tmp_path, save, energy):
    path = book(tmp_path / "s.xlsx", roster=[["id", "group"], ["a", 1]], marks=[["id", "energy"], ["a", 2]])
    with pytest.warns(RubricateWarning, match="'roster': it has no score column"):
        assert read_essays(save("a.txt", "Ice."), energy, scores=path)[0].scores == {"energy": 2}


def test_what_the_spreadsheet_spoiled_is_named(tmp_path, energy):
    rows = [HEADER, [date(2026, 3, 4), "Ice.", ("=1/0", "#DIV/0!")], ["b", ("=x", "#NAME?"), ("=1+1", 0)]]
    with pytest.warns(RubricateWarning) as notes:
        a, b = iter_essays(book(tmp_path / "a.xlsx", one=rows), energy)
    assert (a.id, a.flags[0].kind, b.text, b.flags[0].kind) == ("2026-03-04", "bad_score", "", "unreadable")
    assert "formula in C3" in str(notes[0].message)
    assert "the id is a date" in str(notes[1].message)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match=r"too large.*stray cell"):
        read_essays(tmp_path / "a.xlsx")


def test_open_document(tmp_path):
    cell = '<table:table-cell office:value-type="string">{}</table:table-cell>'
    rows = (cell.format(text) for text in ("<text:p>text</text:p>", "<text:p>Ice.</text:p><text:p>Sea.</text:p>"))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<content><table:table table:name="A">{table}</table:table></content>')
    assert read_essays(tmp_path / "a.ods") == [Essay("a-2", "Ice.\nSea.")]


def test_text_named_xls_is_read_and_a_damaged_workbook_is_not(save):
    assert read_essays(save("a.xls", "id\ttext\na\tIce.\n".encode("utf-16"))) == [Essay("a", "Ice.")]
    with pytest.raises(InputError, match=r"a\.xlsx is damaged"):
        read_essays(save("a.xlsx", b"PK\x03\x04cut"))


def test_a_rubric_with_its_header_in_two_rows(tmp_path):
    path = book(tmp_path / "r.xlsx", one=[["Criteria", "Good", "Weak"], ["", 3, 1], ["Claim", "Clear.", "Vague."]])
    [topic] = read_rubric(path).topics
    assert (topic.title, topic.levels, topic.description) == ("Claim", {"Good": 3, "Weak": 1}, "Clear.")


@settings(derandomize=True, max_examples=4, deadline=None, database=None)
@given(st.lists(st.text(' \t\r\n,"=<&aé🌋'), min_size=20, max_size=30))
def test_text_comes_back_exactly(tmp_path_factory, texts):
    path = book(tmp_path_factory.getbasetemp() / "exact.xlsx", one=[("id", "text"), *map(list, enumerate(texts))])
    assert [essay.text for essay in read_essays(path)] == texts
