import csv
import io
import json
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricate.essay import Flag, Span
from rubricate.formats.results import STANDING, CsvWriter, JsonLinesWriter
from rubricate.result import OrganizationResult, Paragraph, Result, Sentence, TopicResult
from rubricate.rubric import Rubric

RESULT = Result(
    id="e1",
    text="Heat rises. Café.",
    topics={"energy": TopicResult(2.0, 1.83, True, (Span(0, 11), Span(12, 17)))},
    sentences=(Sentence(0, 11, None, {"energy": 0.91}),),
    paragraphs=(Paragraph(0, 17, None),),
    organization=OrganizationResult(),
    total=2 / 3,
    flags=(Flag("bad_score", "Correct it."),),
    feedback=(),
    extra={},
)


def written(suffix, rubric, *results):
    stream = io.StringIO(newline="")
    writer = (CsvWriter if suffix == ".csv" else JsonLinesWriter)(stream, rubric)
    for result in results:
        writer.write(result)
    return stream.getvalue()


def table(rubric, *results, delimiter=","):
    bom, *text = written(".csv", rubric, *results).encode().decode()
    assert bom == "\ufeff"
    return list(csv.reader(io.StringIO("".join(text), newline=""), delimiter=delimiter))


def test_a_json_line_is_the_result_with_whole_scores(energy):
    line = written(".jsonl", energy, RESULT)
    assert json.loads(line) == json.loads(json.dumps(asdict(RESULT)))
    assert '"score": 2,' in line


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text() | st.text(st.sampled_from("a\n\r\u2028\u2029\x85\ud800🌋")))
def test_any_text_takes_one_line(energy, text):
    [line] = written(".jsonl", energy, replace(RESULT, text=text)).encode().decode().splitlines()
    assert json.loads(line)["text"] == text


def test_a_csv_row_has_scores_and_evidence(energy):
    assert table(energy, RESULT) == [
        [
            "id",
            "energy",
            "total",
            "provisional",
            "flags",
            "energy evidence",
            "priority",
            "energy confidence",
            "misconceptions",
            "feedback",
            *STANDING,
            "other",
        ],
        [
            "e1",
            "2",
            "0.6667",
            "energy",
            "bad_score: Correct it.",
            "Heat rises.\nCafé.",
            "0",
            "",
            "",
            "",
            "",
            "energy",
            "",
            "Flagged: Correct it.",
            "",
        ],
    ]


def test_a_csv_with_no_results_has_its_header():
    rubric = Rubric.from_dict({"organization": {"scale": {"max": 4}}})
    assert table(rubric) == [
        ["id", "organization", "total", "provisional", "flags", "priority", "misconceptions", "feedback", *STANDING]
    ]


def test_extra_cells_are_neither_lost_nor_confused_with_ours(energy):
    header, *rows = table(energy, replace(RESULT, extra={"Total": 9, "other": [1]}), replace(RESULT, extra={"x": "é"}))
    assert header[-3:] == ["Total (2)", "other", "other (2)"]
    assert [row[-3:] for row in rows] == [["9", "[1]", ""], ["", "", '{"x": "é"}']]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", " +A1", "-A1", "@SUM(A1)", "\t=A1", "a;=A1;b", "a\n=A1", 'a;"=A1'])
def test_nothing_becomes_a_formula(energy, text, delimiter):
    topics = {"energy": TopicResult(1, 1, False, (Span(0, len(text)),))}
    result = replace(RESULT, id=text, text=text, topics=topics, extra={text: text})
    cells = [cell for row in table(energy, result, delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_cell_holds_only_what_a_spreadsheet_can(energy):
    _, row = table(energy, replace(RESULT, id="a\ud800\x00", extra={"long": "🌋" * 20_000}))
    assert row[0] == "a\ufffd\ufffd"
    assert len(row[-2].encode("utf-16-le")) <= 2 * 32_767
    assert "[cut" in row[-2]
