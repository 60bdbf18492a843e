"""Every sheet here is made up."""

import pytest

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.exports import read_gradebook, release, students_in, write_gradebook
from rubricate.result import Feedback

MOODLE = "Identifier,Status,Group,Grade,Maximum Grade,Grade can be changed,Feedback comments\r\n"
ROW = "Participant 1,Submitted,Team_A,,10,Yes,\r\n"
COMMENT = (
    '"<p>Heat: 2 / 2 (Full)<br>style (Reads well): 1 / 2<br>Total: 3 / 4 (75%, not checked)</p><p>Some or all of '
    'these scores and comments are a computer&#x27;s suggestions, which your teacher has not checked.</p>"'
)
CANVAS = 'Student,ID,Section,Essay (9)\n{}    Points Possible,,,10.00\n"One, Student",7001,A,{}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "header",
    [
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Feedback als Kommentar",
        "Identifiant;Nom complet;Statut;Note;Note maximale;Feedback par commentaires",
        "Identificador;Nombre completo;Estado;Calificación;Calificación máxima;Comentarios de retroalimentación",
    ],
)
@pytest.mark.filterwarnings("ignore:.*not in UTF-8")
def test_a_row_that_changes_keeps_its_form(fill, result, header, encoding):
    sheet = header + '\r\nTeilnehmer/in1;"Student One";"a\n""b""";{};"10,00";{}\r\n'
    other = "Teilnehmer/in2;Student Two;;;10,00;"
    filled, left = fill(sheet.format("", "") + other, [result("1"), result("3")], encoding=encoding)
    assert filled == sheet.format('"7,50"', COMMENT)
    assert list(left) == ["3", "Student Two (2)"]


@pytest.mark.parametrize(
    ("row", "changes", "why", "consent"),
    [
        (ROW, {"provisional": True}, "provisional", "provisional"),
        (ROW, {"flags": (Flag("off_topic", "Off topic."),)}, "Off topic", "flagged"),
        (ROW.replace("Submitted", "Draft (not submitted)"), {}, "draft", "drafts"),
        (ROW.replace(",,", ",0,"), {}, "different grade", "replace_grades"),
        (ROW.replace("Yes", "No"), {}, "locked", None),
        (ROW, {"style": None}, "no score for style", None),
        (ROW, {"text": ""}, "could not be scored", None),
        (ROW + ROW, {}, "more than once", None),
    ],
)
def test_held_back(fill, result, row, changes, why, consent):
    filled, left = fill(MOODLE + row, [result("1", **changes)])
    assert filled == MOODLE.replace(",Feedback comments", "")
    assert why in left["1"]
    if consent:
        assert ",7.50," in fill(MOODLE + row, [result("1", **changes)], **{consent: True})[0]


def test_a_comment_is_kept(fill, result):
    sheet = MOODLE + ROW.replace("Yes,", "Yes,Mine")
    assert fill(sheet, [result("1")])[0].endswith("changed\r\nParticipant 1,Submitted,Team_A,7.50,10,Yes\r\n")
    assert COMMENT in fill(sheet, [result("1")], replace_comments=True)[0]


def test_groups_join_by_name_and_two_essays_are_never_resolved(fill, result):
    sheet = MOODLE + ROW + ROW.replace("1,", "2,")
    group = result("group-1", extra={"lms": "moodle", "group": "Team A"})
    assert fill(sheet, [group])[0].count("7.50") == 2
    filled, left = fill(sheet, [group, result("2")])
    assert filled.count("7.50") == 1
    assert "one of 2" in left["2"]


def test_another_lms_does_not_match(fill, result):
    assert "Participant" not in fill(MOODLE + ROW, [result("1", extra={"lms": "canvas"})])[0]


def test_a_number_with_another_students_name_is_only_offered(fill, result):
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\nParticipant 1,Ada Example,,,10,\n"
    essay = result("1", extra={"lms": "moodle", "student": "Owls"})
    assert list(fill(sheet, [essay])[1]) == ["Owls (1) → Ada Example (1)"]
    assert "7.50" in fill(sheet, [essay], names=True)[0]


def test_a_scale_is_the_teachers_to_map(fill, result):
    sheet = 'Identifier,Status,Grade,Scale,Feedback comments\nParticipant 1,,,"Fail\nPass\nVery good",'
    with pytest.raises(InputError, match="'Fail', 'Pass', 'Very good'"):
        fill(sheet, [result("1")])
    assert ",Pass," in fill(sheet, [result("1")], {"scale": {"Fail": 0, "Pass": 75, "Very good": 90}})[0]


def test_unknown_headers_can_be_named(fill, result):
    sheet = "Nummer,Status,Cijfer,Feedback comments\nDeelnemer 1,,,"
    with pytest.raises(InputError, match="name them"):
        fill(sheet, [result("1")])
    assert ",15.00," in fill(sheet, [result("1")], {"headers": {"id": "Nummer", "grade": "Cijfer"}, "points": 20})[0]


def test_quoted_text_stays_text(fill, result):
    essay = result("1", text="<b>x;=1\\ <=2", feedback=(Feedback("fix", "Say more.", "heat", 0, 12),))
    assert "“&lt;b&gt;x;<wbr>=1&#92; &lt;<wbr>=2” Heat: Say more." in fill(MOODLE + ROW, [essay])[0]


@pytest.mark.parametrize("posting", ["", ",,,Manual Posting\n"])
def test_canvas_extra_rows_are_not_students(fill, result, posting):
    assert fill(CANVAS.format(posting, ""), [result("7001")]) == (CANVAS.format("", "7.50"), {})


def test_excused_stays_excused(fill, result):
    assert "7001" not in fill(CANVAS.format("", "EX"), [result("7001")], replace_grades=True)[0]


def test_blackboard(fill, result):
    sheet = '"Username"\t"A [Total Pts: 5 Score] |1"\t"B [Total Pts: 20 Score] |2"\n"s_1"\t"4"\t"{}"\n'
    with pytest.raises(InputError, match="title or id"):
        fill(sheet, [])
    filled, _ = fill(sheet.format("Needs Grading"), [result("s_1")], {"assignment": "b"}, "utf-16")
    assert filled == '"Username"\t"B [Total Pts: 20 Score] |2"\n"s_1"\t"15.00"\n'


def test_blackboards_comments_belong_to_the_column_before_them(fill, result):
    sheet = "Username,A [Total Pts: 5 Score] |1,B [Total Pts: 4 Score] |2,Feedback to Learner,Feedback Format\ns,,,,\n"
    assert fill(sheet, [result("s")], {"assignment": "A"})[0] == "Username,A [Total Pts: 5 Score] |1\ns,3.75\n"
    assert fill(sheet, [result("s")], {"assignment": "B"})[0].endswith(f"s,3.00,{COMMENT},HTML\n")


def test_in_another_language_the_dates_go_back_and_unknown_text_does_not(fill, result):
    sheet = 'Nummer,Status,Cijfer,Tekst,Gewijzigd,Feedback comments\nDeelnemer 1,,,"a\\"", b","2 mei 2026, 9:15",\n'
    filled, _ = fill(sheet, [result("1")], {"headers": {"id": "Nummer", "grade": "Cijfer"}, "points": 4})
    assert (
        filled == f'Nummer,Status,Cijfer,Gewijzigd,Feedback comments\nDeelnemer 1,,3.00,"2 mei 2026, 9:15",{COMMENT}\n'
    )


def test_a_teachers_comment_keeps_its_lines(fill, result):
    essay = result("1", feedback=(Feedback("comment", "Good.\r\n\r\n- one\n- two", source="teacher"),))
    assert "<p>Good.<br><br>- one<br>- two</p>" in fill(MOODLE + ROW, [essay])[0]


@pytest.mark.parametrize(
    ("sheet", "found"),
    [
        ("Identifier,Full name,Grade,Scale\nParticipant 7,Ada Example,,A  B\n", ("moodle", [("7", "Ada Example")])),
        (
            'Student,ID,Section,A (1),B (2)\n Points Possible,,,,\n"Example, Ada",7,A,,\n"Student, Test",8,A,,\n',
            ("canvas", [("7", "Example, Ada")]),
        ),
        ("Last Name\tUsername\tA |1\tB |2\nExample\tada\t\t\n", ("blackboard", [("ada", "Example")])),
        ("Username,Last Name,End-of-Line Indicator\n#ada,Example,#\n", ("brightspace", [("ada", "Example")])),
        ("id,name,grade\ns1,Ada Example,7\n", None),
        ("Student,ID,Section\nAda Example,1,A\n", None),
        ("\0\1\2\0\0\0\3", None),
        ("", None),
    ],
)
def test_the_students_of_any_sheet(tmp_path, sheet, found):
    (path := tmp_path / "in.csv").write_text(sheet)
    listed = students_in(path)
    assert (listed and (listed[0], [(student.id, student.name) for student in listed[1]])) == found


def test_the_sheet_is_never_overwritten(tmp_path, rubric):
    (path := tmp_path / "in.csv").write_text(CANVAS.format("", ""))
    with pytest.raises(InputError, match="would be lost"):
        write_gradebook(path, release([], rubric, read_gradebook(path)))
