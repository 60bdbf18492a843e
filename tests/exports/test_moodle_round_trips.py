"""From the files that Moodle 4.5 wrote, to what it would hold after the uploads."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from rubricate import exports
from rubricate.exports import Consent, Layout
from rubricate.formats.essays import read_essays
from tests.documents import zipped
from tests.exports.lms import Moodle, php_rows, table

FILES = Path(__file__).parent / "moodle-4.5"
GROUPS = {
    "groups": {"6": "Team A", "7": "R&D: Team_B"},
    "group-ampersand": {"8": "Owls", "9": "Foxes", "10": "Cats & Dogs"},
}
# Whose work each row's is, in the worksheet's order, by the number on its folder.
OWNERS = {"groups": ["6", "6", "7", "7", "0", "0"], "group-ampersand": ["8", "8", "9", "9", "10", "10"]}
SCALE = {"Not yet": 0, "Pass": 60, "Very good": 90}


def style(id):
    return int(id.removeprefix("group-")) % 3


@pytest.fixture
def scored(result):
    """The score follows from the folder's number, and the text names it, so that one in the wrong place shows."""

    def scored(download):
        essays = read_essays(download)
        return [result(e.id, style(e.id), text=f"Work of {e.id.split('-')[-1]}.", extra=e.extra) for e in essays]

    return scored


@pytest.fixture
def upload(tmp_path, rubric, scored):
    def upload(moodle, worksheet, results, layout=None, **consent):
        released = exports.release(results, rubric, exports.read_gradebook(worksheet, layout), Consent(**consent))
        left = [*released.omissions, *exports.write_gradebook(tmp_path / "filled.csv", released)]
        left += exports.write_moodle_feedback(tmp_path / "files.zip", released, ("html",))
        for sheet in tmp_path.glob("filled*"):
            moodle.upload_worksheet(sheet)
        moodle.files.clear()
        moodle.upload_files(tmp_path / "files.zip")
        return {omission.who: omission.problem.kind for omission in left}

    return upload


@pytest.mark.parametrize("replacing", [(), ("replace_grades",), ("replace_grades", "replace_comments")])
@pytest.mark.parametrize("folder", sorted(path.name for path in FILES.iterdir() if path.is_dir()))
def test_only_what_was_meant_changes(upload, scored, folder, replacing):
    worksheet = FILES / folder / "Grades.csv"
    moodle, before = (Moodle(worksheet, GROUPS.get(folder)) for _ in range(2))
    layout = Layout(scale=SCALE if folder == "scale" else {})
    upload(moodle, worksheet, scored(FILES / folder / "submissions.zip"), layout, **dict.fromkeys(replacing, True))
    for (id, row), owner in zip(moodle.rows.items(), OWNERS.get(folder, moodle.rows), strict=True):
        grade = list(SCALE)[style(owner)] if folder == "scale" else f"{50 + 25 * style(owner)}.00"
        going = not row["Status"].startswith("Draft") and (bool(replacing) or row["Grade"] in ("", grade))
        assert moodle.grades.get(id) == (grade if going else before.grades.get(id))
        if going and (id not in before.comments or "replace_comments" in replacing):
            assert f"Total: {2 + style(owner)} / 4" in moodle.comments[id]
        else:
            assert moodle.comments.get(id) == before.comments.get(id)
        assert (id in moodle.files) == (going and owner != "0")
        assert id not in moodle.files or f"Work of {owner}" in moodle.files[id]


def test_the_rules_would_catch_the_backslash():
    with pytest.raises(AssertionError, match="whole sheet"):
        php_rows(FILES / "backslash" / "Grades.csv")


def test_a_second_round_sends_nothing_and_leaves_no_old_sheet(tmp_path, upload, scored):
    moodle, results = Moodle(FILES / "individual" / "Grades.csv"), scored(FILES / "individual" / "submissions.zip")
    left = upload(moodle, FILES / "individual" / "Grades.csv", results, replace_grades=True)
    assert left == {"Flo Poe (4)": "draft", "Ed Roe (2)": "other_comment"}
    assert [row["Full name"] for row in table(tmp_path / "filled-grades-only.csv")] == ["Ed Roe"]
    moodle.download(tmp_path / "again.csv")
    assert upload(moodle, tmp_path / "again.csv", results, replace_grades=True) == left
    assert [table(path) for path in tmp_path.glob("filled*")] == [[]]


@pytest.mark.parametrize("folder", ["individual", "blind", *GROUPS])
def test_an_assignment_with_a_rubric_has_no_worksheet_and_takes_files(tmp_path, rubric, scored, folder):
    moodle = Moodle(FILES / folder / "Grades.csv", GROUPS.get(folder))
    released = exports.release(scored(FILES / folder / "submissions.zip"), rubric)
    left = exports.write_moodle_feedback(tmp_path / "files.zip", released, ("html",))
    moodle.upload_files(tmp_path / "files.zip")
    owners = dict(zip(moodle.rows, OWNERS.get(folder, moodle.rows), strict=True))
    assert all(f"Work of {owner}" in moodle.files[id] for id, owner in owners.items() if owner != "0")
    assert [omission.problem.kind for omission in left] == ["default_group"] * (folder == "groups")


@pytest.mark.parametrize(("work", "sheet"), [("group-ampersand", "existing-comments"), ("scale", "individual")])
def test_another_assignments_worksheet_gets_nothing(tmp_path, upload, scored, work, sheet):
    """Not even where a group's number is a participant's, or the teacher accepts names."""
    (worksheet := tmp_path / "Grades.csv").write_bytes(
        (FILES / sheet / "Grades.csv").read_bytes().replace(b"Participant 3", b"Participant 8")
    )
    moodle = Moodle(worksheet)
    upload(moodle, worksheet, scored(FILES / work / "submissions.zip"), replace_grades=True, names=True)
    assert (moodle.grades, moodle.files) == (Moodle(worksheet).grades, {})


def test_a_member_with_work_of_their_own_gets_that_grade(rubric, scored, result):
    book = exports.read_gradebook(FILES / "groups" / "Grades.csv")
    member = next(student for student in book.students if student.group == "Team A")
    own = result(member.id, extra={"lms": "moodle", "student": member.name, "group": member.group})
    grades = exports.release(
        [*scored(FILES / "groups" / "submissions.zip"), own], rubric, book, Consent(unproven=True)
    ).grades
    assert [grade.result.id for grade in grades if grade.id == member.id] == [member.id]
    assert "group-6" in [grade.result.id for grade in grades]


def test_a_groups_file_waits_for_all_its_members(tmp_path, upload, scored):
    moodle = Moodle(FILES / "groups" / "Grades.csv", GROUPS["groups"])
    moodle.grades["16"] = "1.00"
    moodle.download(tmp_path / "Grades.csv")
    left = upload(moodle, tmp_path / "Grades.csv", scored(FILES / "groups" / "submissions.zip"))
    assert (left["Ana García (15)"], moodle.grades["15"], moodle.grades["16"]) == ("group_divided", "50.00", "1.00")
    assert set(moodle.files) == {"17", "18"}


def test_a_result_for_each_member_gives_one_file_for_the_group(upload, scored):
    worksheet = FILES / "group-ampersand" / "Grades.csv"
    moodle = Moodle(worksheet, GROUPS["group-ampersand"])
    work = {own.id: own for own in scored(FILES / "group-ampersand" / "submissions.zip")}
    results = [
        replace(work[owner], id=id, extra=work[owner].extra | {"student": row["Full name"], "group": row["Group"]})
        for (id, row), owner in zip(moodle.rows.items(), OWNERS["group-ampersand"], strict=True)
    ]
    assert not upload(moodle, worksheet, results)
    assert moodle.files.keys() == moodle.grades.keys() == moodle.rows.keys()


def test_a_group_whose_number_is_a_participants_is_still_the_group(upload, result):
    moodle = Moodle(FILES / "group-ampersand" / "Grades.csv", {"19": "Owls"})
    extra = {"lms": "moodle", "sheet_id": "19", "group": "Foxes", "files": ["Owls_19_assignsubmission_file/a.txt"]}
    upload(moodle, FILES / "group-ampersand" / "Grades.csv", [result("19", extra=extra)])
    assert moodle.grades.keys() == moodle.files.keys() == {"22", "23"}


def test_a_members_number_is_never_sent_as_a_groups(upload, result):
    moodle = Moodle(FILES / "groups" / "Grades.csv", GROUPS["groups"])
    assert upload(moodle, FILES / "groups" / "Grades.csv", [result("15")])["Ana García (15)"] == "no_group_id"
    assert (moodle.grades, moodle.files) == ({"15": "75.00"}, {})


@pytest.mark.parametrize(
    ("groups", "filed", "graded"),
    [
        (("A&B", "AB"), "Aamp;B_7", 1),
        (("A&B", "AB"), "AB_7", 2),
        (("<1> 'a'/\"b\"", "1 ab"), "lt;1gt; ab_7", 1),
        (("A&B", "C"), "AB_7", 1),
        (("Team A", "Team B"), "Team B-Bo_2", 2),
        (("Team_A", "Team A"), "Team A_1", None),
    ],
)
def test_groups_are_told_apart_or_left(tmp_path, fill, scored, groups, filed, graded):
    (tmp_path / "a.zip").write_bytes(zipped({f"{filed}_assignsubmission_file/a.txt": "Ice."}))
    one, two = (name.replace('"', '""') for name in groups)
    sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback comments\n"
    sheet += f'Participant 1,Al,,"{one}",,4,\nParticipant 2,Bo,,"{two}",,4,\n'
    filled, _ = fill(sheet, scored(tmp_path / "a.zip"))
    assert [n for n in (1, 2) if f"Participant {n}" in filled] == [graded] * bool(graded)


def test_from_the_command_line(run):
    shutil.copytree(FILES / "individual", "in")
    Path("r.yaml").write_text("topics: [{id: heat, description: Dark roofs store heat.}]")
    Path("s.csv").write_text("id,heat\n" + "".join(f"{n},1\n" for n in range(1, 7)))
    call = ["assess", "in/submissions.zip", "--rubric", "r.yaml", "--encoder", "none", "--scores", "s.csv"]
    call += ["--gradebook", "in/Grades.csv", "--replace", "grades", "--moodle-feedback", "f.zip"]
    said, moodle = run(*call).stderr, Moodle(Path("in/Grades.csv"))
    steps = [line.split()[1].rstrip(":") for line in said.partition("To upload:\n")[2].splitlines()[:3]]
    assert steps == ["in/Grades-filled.csv", "in/Grades-filled-grades-only.csv", "f.zip"]
    for sheet in steps[:2]:
        moodle.upload_worksheet(Path(sheet))
    assert (moodle.grades, moodle.comments["2"][:13]) == (dict.fromkeys("12356", "50.00"), "<b>Good work.")
    assert run(*call, "--canvas-rubric", steps[1]).exit_code == 2
