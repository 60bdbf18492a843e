"""Cells that show something other than what they hold."""

import csv
import json
from io import StringIO
from pathlib import Path

import pytest
import xlsxwriter

import rubricate
from rubricate.formats.ratings import read_ratings
from rubricate.scale import Scale
from tests.documents import OPEN, zipped

SAMPLES = Path(__file__).parents[1] / "samples/documents"


def grades(path, most=100):
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "grade", "description": "Heat.", "scale": {"max": most}}]})
    return [essay.scores["grade"] for essay in rubricate.read_essays(path, rubric)]


@pytest.mark.parametrize("name", ["percent.xlsx", "percent.xls"])
@pytest.mark.parametrize(("most", "expected"), [(100, [85, 70, 40]), (1, [0.85, 0.7, 0.4]), (20, [17, 14, 8])])
def test_a_percentage_is_a_share_of_the_highest_score(name, most, expected):
    assert grades(SAMPLES / name, most) == expected


def test_percentages_in_opendocument(save):
    def text(words):
        return f'<table:table-cell office:value-type="string"><text:p>{words}</text:p></table:table-cell>'

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    cell = '<table:table-cell office:value-type="percentage" office:value="0.85"/>'
    rows = f"<table:table-row>{gap}{text('text')}{text('grade')}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="2">{gap}{text("Ice.")}{cell}</table:table-row>'
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    parts["content.xml"] = f"<office:document-content {OPEN}>{body}</office:body></office:document-content>"
    assert grades(save("a.ods", zipped(parts))) == [85, 85]


def test_a_percent_sign_that_is_only_a_label_or_is_typed(tmp_path, save):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("AA3", ["text", "Ice.", "Tin."])
        sheet.write("AB3", "grade")
        sheet.write("AB4", 85, book.add_format({"num_format": '0"%"'}))
        sheet.write("AB5", 0.575, book.add_format({"num_format": 10}))
    assert grades(tmp_path / "a.xlsx") == grades(save("a.csv", "text;grade\nIce.;85%\nTin.;57,5 %")) == [85, 57.5]
    ratings = read_ratings(save("b.csv", "human,machine\n50%,55%"), Scale(min=0, max=10), ["human"], "machine")
    assert ratings.scores == {"human": [5], "machine": [5.5]}


@pytest.fixture
def cell(save):
    def cell(text):
        csv.writer(table := StringIO()).writerows([["id", "text"], ["a", text]])
        [essay] = rubricate.iter_essays(save("a.csv", table.getvalue()))
        return essay.text, [flag.kind for flag in essay.flags]

    return cell


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<p>Ice &amp; tin.</p>\n<p>Use &lt;p&gt; here.</p>\n", "Ice & tin.\n\nUse <p> here."),
        ("<div>\n  <p> Ice melts. </p>\n</div>", "Ice melts."),
        ("Ice melts.<br />\nSeas rise.", "Ice melts.\nSeas rise."),
        ("Ice melts.<div>Seas rise.</div>", "Ice melts.\n\nSeas rise."),
        ('<span style="font-size:11pt">Ice <s>burns </s>melts.</span>', "Ice melts."),
    ],
)
def test_an_editors_html_is_read_as_its_page(cell, markup, shown):
    assert cell(markup) == (shown, [])


def test_what_an_editors_html_hides_is_flagged(cell):
    assert cell('<p>Ice.</p><p style="color:#fff">Dark roofs store heat.</p>') == ("Ice.", ["hidden_text"])


@pytest.mark.parametrize(
    "text",
    [
        "If a<b and c>d, then a < d.",
        "Put <p> before a paragraph and </p> after it. <br> breaks a line, as the <br> tag should.",
        "<p> opens a paragraph, which ends at </p>",
        "<p>Hello</p> is a whole paragraph.",
        "My page is this:\n<html><body><p>Hello</p></body></html>",
        "<script>alert(1)</script>",
    ],
)
def test_an_essay_that_mentions_tags_stays_as_it_is(cell, text):
    assert cell(text) == (text, [])


def test_text_that_a_program_gave_or_marked_stays_as_it_is(save):
    lines = save("a.jsonl", json.dumps({"text": "<p>Ice.</p>"}))
    marked = save("a.csv", 'text,functions\n<p>Ice.</p>,"[[""thesis"", 3, 7]]"')
    assert [essay.text for essay in rubricate.iter_essays([lines, marked], notify=print)] == ["<p>Ice.</p>"] * 2
