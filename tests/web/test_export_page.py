"""The Export page, with the files that Moodle 4.5 wrote and made-up ones from Canvas."""

from pathlib import Path

import pytest

from rubricate.rubric import Rubric
from rubricate.workspace import File, Marks
from tests.documents import zipped
from tests.exports.lms import Moodle

FILES = Path(__file__).parents[1] / "exports" / "moodle-4.5"


@pytest.fixture
def export(workspace, teacher, client):
    """Makes a function that sends the form, for a download whose essays the teacher has all given half marks."""

    def export(download, **files):
        assignments = workspace.assignments(teacher)
        rubric = Rubric.from_dict({"topics": [{"id": "sun", "description": "Sun."}]})
        work = assignments.open(assignments.create("Heat", rubric).id)
        work.intake.upload([File("submissions.zip", download)])
        for essay in work.reviews.entries():
            work.reviews.save(essay.id, essay.version, Marks({"sun": 1}))
        named = {name: (f"{name}.csv", data) for name, data in files.items()}
        return lambda **data: client.post(f"/assignments/{work.id}/export", data=data, files=named)

    return export


def test_two_sheets_keep_a_comment(tmp_path, export):
    worksheet = FILES / "individual" / "Grades.csv"
    send = export((FILES / "individual" / "submissions.zip").read_bytes(), sheet=worksheet.read_bytes())
    moodle = Moodle(worksheet)
    assert "Download 2 of 2" in send(allow="replace_grades").text
    for download in ("on", "second"):
        (tmp_path / "sheet.csv").write_bytes(send(allow="replace_grades", download=download).content)
        moodle.upload_worksheet(tmp_path / "sheet.csv")
    assert (moodle.grades, moodle.comments["2"][:13]) == (dict.fromkeys("12356", "50.00"), "<b>Good work.")
    assert send(download="second").status_code == 422


@pytest.mark.parametrize("sheet", [True, False])
def test_group_files_reach_their_own_group(tmp_path, export, sheet):
    worksheet = FILES / "group-ampersand" / "Grades.csv"
    files = {"sheet": worksheet.read_bytes()} if sheet else {}
    send = export((FILES / "group-ampersand" / "submissions.zip").read_bytes(), **files)
    (tmp_path / "files.zip").write_bytes(send(kind="moodle", download="on").content)
    moodle = Moodle(worksheet, {"8": "Owls", "9": "Foxes", "10": "Cats & Dogs"})
    moodle.upload_files(tmp_path / "files.zip")
    assert moodle.files.keys() == moodle.rows.keys()


def test_canvas_groups_and_names(export):
    download = zipped({"owls_1_7_a.txt": "Ice floats.", "Cy Li.txt": "Tin bends."})
    sheet = 'Student,ID,Section,Essay (9)\n Points Possible,,,10\nAl A,1,A,\nBo B,2,A,\n"Li, Cy",3,A,\n'
    assert all(words in export(download, sheet=sheet)().text for words in ("only one member", "Matched by name"))
    send = export(download, sheet=sheet, groups="canvas_user_id,group_name\n1,Owls\n2,Owls\n")
    assert [send(download="on", allow=allow).text.count("5.00") for allow in ([], ["names"])] == [2, 3]
