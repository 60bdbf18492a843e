"""From a made-up download to what Canvas would hold after the imports."""

import pytest

from rubricate import exports
from rubricate.errors import InputError
from rubricate.exports import Consent, Layout
from rubricate.formats.essays import read_essays
from rubricate.result import Feedback
from rubricate.rubric import Rubric
from tests.documents import zipped
from tests.exports.lms import Canvas, table

SHEET = """Student,ID,SIS Login ID,Section,Note,Quiz (8),{title} (9),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,{points},(read only)
"Example, Ada",42,ada,A,,1.00,{},20.00
"O'Neil, Bó",1234,bo,A,,,{},
"Sample, Cy",7,cy,A,,3.00,{},60.00
"""
WORK = {"exampleada_42_1234_1_essay.txt": 1, "oneilbó_LATE_1234_1235_essay.txt": 0}
SINCE = {("42", "8"): 5.0, ("1234", "8"): 4.0, ("7", "9"): 2.0}  # given after the export


@pytest.fixture
def release(tmp_path, rubric, result):
    def release(work=WORK, grades=("", "", ""), points="10.00", title="Essay", rubric=rubric, layout=None, **consent):
        (tmp_path / "a.zip").write_bytes(zipped({name: str(style) for name, style in work.items()}))
        (tmp_path / "in.csv").write_text(SHEET.format(*grades, points=points, title=title), encoding="utf-8")
        results = [result(own.id, int(own.text), extra=own.extra) for own in read_essays(tmp_path / "a.zip")]
        book = exports.read_gradebook(tmp_path / "in.csv", Layout("9", **layout or {}))
        return exports.release(results, rubric, book, Consent(**consent))

    return release


@pytest.fixture
def imported(tmp_path):
    def imported(released, **settings):
        exports.write_gradebook(tmp_path / "out.csv", released)
        canvas = Canvas(SINCE, **settings)
        canvas.import_gradebook(tmp_path / "out.csv")
        assert SINCE.items() <= canvas.scores.items()
        assert list(canvas.points) == ["9"]
        return {student: score for (student, own), score in canvas.scores.items() if (student, own) not in SINCE}

    return imported


@pytest.mark.parametrize("title", ["Essay", "Essay Final Grade"])
def test_grades_given_since_the_export_stay(release, imported, title):
    released = release(title=title)
    assert imported(released) == {"42": 7.5, "1234": 5}
    assert [omission.who for omission in released.omissions] == ["Sample, Cy (7)"]


def test_complete_or_incomplete(tmp_path, release, imported):
    for grades in (("", "complete", ""), ("10.00", "0.00", "")):
        with pytest.raises(InputError, match="any score above 0 complete"):
            release(grades=grades)
    assert imported(release(grades=("", "0.00", "10.00"), layout={"points": 10})) == {"42": 7.5}
    layout = {"scale": {"Complete": 60}}
    assert imported(release(layout=layout), pass_or_fail=True) == {"42": "complete", "1234": "incomplete"}
    assert not imported(release(grades=("complete", "complete", ""), layout=layout), pass_or_fail=True)
    exports.write_gradebook(tmp_path / "out.csv", release(points="0.00", layout=layout))
    assert [row["Essay (9)"] for row in table(tmp_path / "out.csv")] == ["0.00", "complete", "incomplete"]
    with pytest.raises(InputError, match="no scale but"):
        release(layout={"scale": {"B": 0, "A": 80}})


def test_a_group_is_announced_or_graded_whole(tmp_path, release, imported):
    work = {"teamo1_42_1_essay.txt": 1}
    assert imported(released := release(work)) == {"42": 7.5}
    assert released.omissions[0].problem.kind == "canvas_group"
    (path := tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,group_name\nA,42,Team O'1\nB,1234,Team O'1\nC,7,\n"
    )
    layout = {"groups": exports.read_canvas_groups(path)}
    assert imported(release(work, layout=layout)) == {"42": 7.5, "1234": 7.5}
    assert imported(release(layout=layout)) == {"42": 7.5, "1234": 5}  # each handed in their own
    with pytest.raises(InputError, match="Course Roster"):
        exports.read_canvas_groups(tmp_path / "in.csv")


@pytest.mark.parametrize(
    ("weight", "points", "grades", "consent", "after"),
    [
        (1, "4.00", ("", "", ""), {}, {"42": 3, "1234": 2}),
        (1, "4.00", ("1.00", "", ""), {}, {"1234": 2}),
        (1, "4.00", ("3.00", "", ""), {}, {"1234": 2}),
        (1, "4.00", ("3.00", "1.00", ""), {"replace_grades": True}, {"42": 3, "1234": 2}),
        (4, "10.00", ("", "", ""), {}, {"42": 9, "1234": 8}),
        (1, "10.00", ("7.50", "", ""), {}, {}),
        (4, "4.00", ("", "", ""), {"replace_grades": True}, {}),
        (4, "4.00", ("", "", ""), {"sums": True}, {"42": 3, "1234": 2}),
    ],
)
def test_a_rubrics_sum_is_the_grade(tmp_path, rubric, release, weight, points, grades, consent, after):
    heat, style = rubric.model_dump(exclude_defaults=True)["topics"]
    weighted = Rubric.from_dict({"topics": [heat | {"weight": weight}, style]})
    released, canvas = release(grades=grades, points=points, rubric=weighted, **consent), Canvas({})
    left = exports.write_canvas_rubric(tmp_path / "rubric.csv", released)
    canvas.import_rubric(tmp_path / "rubric.csv")
    assert {student: score for (student, _), score in canvas.scores.items()} == after
    assert len(left) + len(after) == len(released.grades)


def test_a_group_is_still_seen_once_the_class_list_has_named_its_member(fill, result):
    extra = {"lms": "canvas", "student": "Ada Example", "sheet_id": "42"}
    sheet, layout = SHEET.format("", "", "", points=4, title="Essay"), {"assignment": "9"}
    for file, announced in (("owls_42_1_a.txt", True), ("exampleada_42_1_a.txt", False), ("late.docx", False)):
        _, left = fill(sheet, [result("42", extra=extra | {"files": [file]})], layout)
        assert ("The others in Ada Example (42)" in left) == announced


def test_the_teachers_comment_goes_with_the_first_criterion(tmp_path, rubric, result):
    essay = result("7", feedback=(Feedback("comment", "Good.\nGo on.", source="teacher"),))
    exports.write_canvas_rubric(tmp_path / "a.csv", exports.release([essay], rubric))
    (row,) = table(tmp_path / "a.csv")
    assert (row["Heat - Comments"][-12:], row["style - Comments"]) == ("Good.\nGo on.", "")
