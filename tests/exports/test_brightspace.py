"""Brightspace's sheet, which is made up here, and matches by name."""

from pathlib import Path

import pytest

from rubricate.errors import InputError
from tests.documents import zipped

HEAT = "Heat Points Grade <Numeric MaxPoints:10 Weight:5 Category:Essays>"
QUIZ = "Quiz Points Grade <PassFail MaxPoints:2>"
SHEET = f"""OrgDefinedId,Username,Last Name,First Name,{QUIZ},{HEAT},End-of-Line Indicator
#301,#ada,Example,Ada,2,,#
#302,#bo,O'Neil,Bó,,,#
#303,#cy1,Li,Cy,,,#
#304,#cy2,Li,Cy,,,#
"""
ASSIGNMENT = {"assignment": "Heat"}


def graded(filled):
    return [line.split(",")[0] for line in filled.splitlines()[1:]]


@pytest.mark.parametrize(
    ("id", "extra", "unasked", "confirmed"),
    [
        ("301", {"lms": "brightspace", "student": "Ada Example"}, ["#301"], ["#301"]),
        ("bo", {}, ["#302"], ["#302"]),
        ("9", {"lms": "brightspace", "student": "Cy Li", "sheet_id": "304"}, ["#304"], ["#304"]),
        ("9", {"lms": "brightspace", "student": "Bo ONeil"}, [], ["#302"]),
        ("301", {"lms": "brightspace", "student": "Bo ONeil"}, [], ["#302"]),
        ("301", {"lms": "brightspace", "student": "Ada Other"}, [], ["#301"]),
        ("301", {"lms": "brightspace", "student": "Di Ng"}, [], []),
        ("9", {"lms": "brightspace", "student": "Cy Li"}, [], []),
        ("late/example_ada", {}, [], ["#301"]),
        ("row-2", {"First name": "Ada", "Last name": "Example"}, [], ["#301"]),
    ],
)
def test_a_name_is_only_offered(fill, result, id, extra, unasked, confirmed):
    filled, left = fill(SHEET, [result(id, extra=extra)], ASSIGNMENT)
    assert graded(filled) == unasked
    assert any("→" in who for who in left) == (unasked != confirmed)
    assert graded(fill(SHEET, [result(id, extra=extra)], ASSIGNMENT, names=True)[0]) == confirmed


def test_a_name_never_takes_a_row_that_an_id_has(fill, result):
    filled, _ = fill(SHEET, [result("Ada Example", 0), result("301")], ASSIGNMENT, names=True)
    assert filled == f"OrgDefinedId,Username,{HEAT},End-of-Line Indicator\n#301,#ada,7.50,#\n"


def test_an_item_that_is_passed_or_failed(fill, result):
    with pytest.raises(InputError, match="passed or failed"):
        fill(SHEET, [result("302")], {"assignment": "Quiz"})
    assert fill(SHEET, [result("302")], {"assignment": "Quiz", "scale": {"pass": 70}})[0].endswith("#bo,2.00,#\n")


def test_from_the_command_line(run):
    attempts = {
        "301-55 - Ada Example - Mar 2, 2026 915 AM/a.txt": "Ice.",
        "9-55 - Bo ONeil - Mar 2, 2026 930 AM/a.txt": "Tin.",
    }
    Path("d2l.zip").write_bytes(zipped(attempts | {"index.html": "<p>Here is my essay.</p>"}))
    Path("d2l.csv").write_text(SHEET, encoding="utf-8")
    Path("r.yaml").write_text("topics: [{id: heat, description: The sea warms.}]")
    Path("s.csv").write_text("id,heat\n301,1\n9,2\n")
    call = ["assess", "d2l.zip", "--rubric", "r.yaml", "--encoder", "none", "--scores", "s.csv"]
    call += ["--gradebook", "d2l.csv", "--assignment", "Heat"]
    assert all(words in run(*call).stderr for words in ("Bo ONeil (9) → Bó O'Neil (302)", "--accept names"))
    assert graded(Path("d2l-filled.csv").read_text()) == ["#301"]
    run(*call, "--accept", "names")
    assert Path("d2l-filled.csv").read_text().endswith("#301,#ada,5.00,#\n#302,#bo,10.00,#\n")
