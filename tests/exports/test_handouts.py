import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from python_calamine import CalamineWorkbook

from rubricate.essay import Flag, LabelledSpan
from rubricate.exports import (
    Consent,
    release,
    write_canvas_rubric,
    write_moodle_feedback,
    write_student_files,
    write_workbook,
)
from rubricate.feedback.advice import advise
from rubricate.report import write_report
from rubricate.result import Feedback, TopicResult

ADVICE = (Feedback("fix", "Say why.", "heat", 11, 21), Feedback("next", "Revise.", link="javascript:x"))
NAMED = {"lms": "moodle", "student": "Student_One"}


def test_a_student_sees_their_own_work_and_nothing_of_the_teachers(tmp_path, rubric, result):
    flags = (Flag("copied", "Secret.", 0, 4),)
    essay = result(
        "1", provisional=True, text="Seas warm. <i>swim\x01.", feedback=ADVICE, flags=flags, extra={"a": "Secret"}
    )
    write_student_files(tmp_path, [essay], rubric, consent=Consent(provisional=True, flagged=True))
    page = (tmp_path / "1 feedback.html").read_text(encoding="utf-8")
    document = docx.Document(tmp_path / "1 feedback.docx")
    comments = [comment.text for comment in document.comments]
    assert comments == ["Counts toward: Heat", "Heat: Say why."]
    assert "&lt;i&gt;" in page
    for shown in (page, " ".join([*(paragraph.text for paragraph in document.paragraphs), *comments])):
        assert all(word in shown for word in ("provisional", "Say why.", "Revise."))
        assert not any(word in shown for word in ("Secret", "Answer key", "javascript"))


def test_names_neither_collide_nor_lead_elsewhere(tmp_path, rubric, result):
    write_student_files(tmp_path, [result(id) for id in ("../a", "A", "a\\", "")], rubric, ("html",))
    assert len({path.name.casefold() for path in tmp_path.glob("*.html")}) == 4


def test_moodle_feedback(tmp_path, rubric, result):
    results = [result("1", extra=NAMED), result("2", provisional=True), result("group-3")]
    assert len(write_moodle_feedback(tmp_path / "a.zip", release(results, rubric))) == 1
    with ZipFile(tmp_path / "a.zip") as archive:
        assert archive.namelist() == ["Student One_1_assignsubmission_file_feedback.docx"]


def test_canvas_rubric(tmp_path, rubric, result):
    write_canvas_rubric(tmp_path / "a.csv", release([result("7", feedback=ADVICE)], rubric))
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines() == [
        "Student Id,Heat - Rating,Heat - Points,Heat - Comments,style - Rating,style - Points,style - Comments",
        "7,Full,2,\"Some or all of these scores and comments are a computer's suggestions, which your teacher has not "
        "checked.",
        '“Fish swim.” Heat: Say why.",,1,',
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_workbook(tmp_path, rubric, result):
    results = [result("007", provisional=True, extra=NAMED), result("=1+1", style=None, text="<r><</r>")]
    write_workbook(tmp_path / "a.xlsx", results, rubric)
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert book.get_sheet_by_name("Scores").to_python()[1:] == [
        ["007", "Student_One", 2, 1, 0.75, "Heat", "", 0, "", "", "style", "Heat", "", "The scores are provisional."],
        ["=1+1", "", 2, "", "", "", "", 0, "", "", "", "Heat", "", "No total: there is no score for style."],
    ]
    assert book.get_sheet_by_name("Evidence").to_python()[2][-2].strip() == "<r><</r>"


def test_the_workbooks_steps_count_from_one_and_its_feedback_wraps(tmp_path, rubric, result):
    essay = result(
        "1", extra={"First name": "Ada", "Surname": "Example"}, feedback=(Feedback("comment", "Hm."), *ADVICE)
    )
    write_workbook(tmp_path / "a.xlsx", [essay], rubric)
    rows = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_name("Feedback", load_merged_cells=False)
        .to_python()
    )
    assert [(row[1], row[6]) for row in rows[1:]] == [("Ada Example", step) for step in ("", 1, 2)]
    with ZipFile(tmp_path / "a.xlsx") as book:
        style = int(re.search(r'<c r="D2" s="(\d+)"', book.read("xl/worksheets/sheet3.xml").decode())[1])
        assert "wrapText" in book.read("xl/styles.xml").decode().partition("<cellXfs")[2].split("<xf ")[style + 1]


def test_the_class_report_names_the_student(tmp_path, rubric, result):
    write_report(tmp_path / "a.html", [result("1", extra=NAMED)], rubric)
    assert "Student_One (1)" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_one_command(run):
    Path("r.yaml").write_text("topics: [{id: heat, description: The sea warms.}]")
    Path("e.csv").write_text("id,text\n1,The sea warms a lot in summer.\n")
    Path("g.csv").write_text(
        "Student,ID,Section,Essay (9)\n Points Possible,,,10\nStudent One,1,A,\nStudent Two,2,A,\n"
    )
    call = ["assess", "e.csv", "--rubric", "r.yaml", "--encoder", "none", "--gradebook", "g.csv"]
    done = run(*call, "--accept", "provisional", "--accept", "flagged", "-o", "c.xlsx", "--student-files", "s.zip")
    assert "Student Two (2): No essay" in done.stderr
    assert "Student One,1,A,\n" not in Path("g-filled.csv").read_text()
    assert Path("c.xlsx").exists()
    assert run(*call, "--filled", "g.csv").exit_code == 2


def test_doubt_and_the_misconception_are_for_the_teacher_alone(tmp_path, rubric, result):
    found = TopicResult(0, confidence=0.41, misconceptions=(LabelledSpan(0, 10, "Secret error."),))
    essay = result("1", topics={"heat": found})
    essay = replace(essay, feedback=advise(rubric, essay))
    write_report(tmp_path / "a.html", [essay], rubric)
    write_student_files(tmp_path, [essay], rubric, ("html",), Consent(unproven=True))
    teacher, student = ((tmp_path / name).read_text(encoding="utf-8") for name in ("a.html", "1 feedback.html"))
    assert all(word in teacher and word not in student for word in ("Check this", "41%", "Secret error."))
    assert all(word in teacher and word in student for word in ("Start with these", "Take another look"))
