import random
from contextlib import suppress

import pytest

from rubricate import Essay
from rubricate.report.authors import author
from rubricate.workspace import ConflictError, File, InputError, Marks, NotFoundError
from rubricate.workspace.roster.lists import listed_in_text
from rubricate.workspace.storage.backup import back_up, restore
from tests.documents import moodle_zip

ADA, BEN = "Ada Example_11", "Ben Sample_12"
FIRST = moodle_zip((ADA, "a.txt", "Roads get hot."), (BEN, "scan.pdf", "%PDF-1.4 broken"))
SECOND = moodle_zip((ADA, "a.txt", "Roofs get hot."), (BEN, "scan.pdf", "%PDF-1.4 broken"))
FULL = Marks({"plants": 1, "surfaces": 2})


def counting(work):
    return {(result.id, author(result)): result.text for result in work.reviews.results()}


def member(work, name):
    (found,) = (own for own in work.roster.all() if own.name == name)
    return found


def mark(work, name):
    (entry,) = (own for own in work.reviews.entries() if own.name == name)
    return work.reviews.save(entry.id, entry.version, FULL)


def confirm(work):
    work.roster.answer({doubt.student.id: doubt.candidates[0].id for doubt in work.roster.doubts() if doubt.likely})


def test_a_file_named_after_a_student_is_offered_and_then_gets_their_grade(empty):
    late = File("Sample_Ben essay.txt", b"Trees cool.")
    empty.intake.upload([FIRST])
    empty.intake.upload([late])
    (doubt,) = empty.roster.doubts()
    assert ([own.name for own in doubt.candidates], doubt.likely, empty.get().questions) == (["Ben Sample"], True, 1)
    assert counting(empty)["12", "Ben Sample"] == ""
    for _ in range(2):
        empty.roster.answer({doubt.student.id: doubt.candidates[0].id})
        empty.intake.upload([FIRST, late])
        assert counting(empty) == {("11", "Ada Example"): "Roads get hot.", ("12", "Ben Sample"): "Trees cool."}
    assert {result.extra["lms"] for result in empty.reviews.results()} == {"moodle"}
    assert (empty.get().questions, empty.get().essays, len(member(empty, "Ben Sample").attempts)) == (0, 2, 2)


def test_a_file_with_no_name_is_asked_about_only_where_the_class_is_known(empty):
    empty.intake.upload([File(f"essay {n}.txt", b"Roads %d." % n) for n in (1, 10)])
    assert not empty.roster.doubts()
    empty.roster.paste("Ada Example\nBen Sample")
    one, ten = empty.roster.doubts()
    empty.roster.answer({one.student.id: member(empty, "Ben Sample").id, ten.student.id: None})
    assert {own.name: own.handed_in for own in empty.roster.all()} == {"Ada Example": 0, "Ben Sample": 1, "essay 10": 1}
    assert empty.get().questions == 0


def test_deleting_the_old_attempt_and_uploading_again_doubles_nobody(empty):
    empty.intake.upload([FIRST])
    empty.intake.upload([SECOND])
    mark(empty, "Ada Example")
    empty.delete_essay(member(empty, "Ada Example").attempts[0].essay_id)
    assert [arrival.outcome for arrival in empty.intake.upload([SECOND]).arrivals] == ["unchanged", "unreadable"]
    assert {entry.key: entry.total for entry in empty.reviews.entries(every_attempt=True)} == {"11": 0.75, "12": None}


def test_a_newer_attempt_waits_beside_marked_work_and_the_link_follows_the_student(workspace, empty):
    empty.intake.upload([FIRST])
    old = mark(empty, "Ada Example")
    empty.releases.publish()
    student = workspace.student(empty.releases.issue_links([old.id])[0].token)
    assert empty.intake.upload([SECOND]).arrivals[0].outcome == "aside"
    assert (empty.get().questions, counting(empty)["11", "Ada Example"]) == (1, "Roads get hot.")
    empty.roster.count(member(empty, "Ada Example").attempts[1].essay_id)
    assert (empty.get().questions, student.page().result.text) == (0, "Roads get hot.")
    mark(empty, "Ada Example")
    empty.releases.publish()
    assert [link.name for link in empty.releases.issue_links()] == ["Ben Sample"]
    empty.delete_essay(old.id)
    empty.roster.rename(old.student_id, "Ada Renamed")
    assert (student.page().result.text, author(student.page().result)) == ("Roofs get hot.", "Ada Renamed")


def test_a_moved_essay_is_out_of_reach_of_the_old_link(workspace, empty):
    empty.intake.upload([FIRST])
    essay = mark(empty, "Ada Example")
    empty.releases.publish()
    student = workspace.student(empty.releases.issue_links([essay.id])[0].token)
    empty.roster.move(essay.id, member(empty, "Ben Sample").id)
    with pytest.raises(NotFoundError):
        student.page()
    empty.intake.upload([FIRST])
    assert counting(empty) == {("12", "Ben Sample"): "Roads get hot."}
    assert (member(empty, "Ada Example").handed_in, empty.get().released) == (False, 0)


def test_an_essay_with_drafts_is_not_moved(workspace, work, ids):
    workspace.work()
    mark(work, "e0")
    work.releases.publish()
    work.update(draft_limit=1)
    workspace.student(work.releases.issue_links(ids[:1])[0].token).submit("My private second thoughts.")
    with pytest.raises(ConflictError, match="drafts"):
        work.roster.move(ids[0], name="Someone Else")
    assert len(work.roster.all()) == 4


@pytest.mark.parametrize("header", ["First name,Last name,text", "Class,Room,text"])
def test_a_row_inserted_in_a_sheet_adds_one_student(empty, header):
    rows = ["Ada,Example,Yes.", "Ben,Sample,Yes.", "Cy,Test,No."]
    for lines in (rows, ["Di,Model,Perhaps.", *rows], ["Di,Model,Perhaps.", *rows]):
        empty.intake.upload([File("class.csv", "\n".join([header, *lines]).encode())])
    assert [result.text for result in empty.reviews.results()] == ["Yes.", "Yes.", "No.", "Perhaps."]
    assert ("Ada Example" in [entry.name for entry in empty.reviews.entries()]) == header.startswith("First")
    assert empty.get().questions == 0


def test_two_classes_that_number_from_one_are_not_each_others_attempts(empty):
    empty.roster.paste("Ada Example\t1001")
    empty.intake.add([Essay("1001", "Roads."), Essay("1001", "Roofs.", extra={"name": "Ben Sample"})])
    assert counting(empty) == {("1001", "Ada Example"): "Roads.", ("1001 (2)", "Ben Sample"): "Roofs."}


def test_a_class_is_used_again_and_moodles_numbers_are_not(assignments, empty, rubric):
    empty.intake.upload([FIRST])
    empty.intake.upload([File("Grades.csv", WORKSHEET.encode())])
    assert [(own.key, own.handed_in) for own in empty.roster.all()] == [("11", True), ("12", True), ("13", False)]
    later = assignments.open(assignments.create("Later", rubric).id)
    assert [later.roster.copy(empty.id) for _ in range(2)] == [3, 0]
    later.intake.upload([moodle_zip(("Ben Sample_11", "a.txt", "Roads."), ("Ada Example_44", "a.txt", "Roofs."))])
    confirm(later)
    assert counting(later) == {("11", "Ben Sample"): "Roads.", ("44", "Ada Example"): "Roofs."}
    assert [own.name for own in later.roster.all() if not own.handed_in] == ["Cy Test"]


WORKSHEET = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n" + "".join(
    f"Participant {n},{name},Submitted for grading,,10.00,-\n"
    for n, name in enumerate(("Ada Example", "Ben Sample", "Cy Test"), 11)
)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("1. Ada Example\n\n2) Sample, Ben\r\n", [("Ada Example", ""), ("Sample, Ben", "")]),
        ("Ada Example, Ben Sample, Cy Test", [("Ada Example", ""), ("Ben Sample", ""), ("Cy Test", "")]),
        (
            '"Ada Example" <a@example.org>; Ben Sample (s1002)',
            [("Ada Example", "a@example.org"), ("Ben Sample", "s1002")],
        ),
        ("Last name\tFirst name\tID\tHouse\nExample\tAda\t1001\tRed", [("Ada Example", "1001")]),
        ("1\tAda\tExample\n2\tBen\tSample", [("Ada Example", ""), ("Ben Sample", "")]),
        ("Class 9\nFirst name,Last name,Email\nAda,Example,a@example.org", [("Ada Example", "a@example.org")]),
        ("Sam Lee, lee@example.org\nJo Lee, lee@example.org", [("Sam Lee", ""), ("Jo Lee", "")]),
        ("Ada Example 9B-2026\nBen Sample 9B-2026", [("Ada Example", ""), ("Ben Sample", "")]),
        ("Student One\nStudent Two", [("Student One", ""), ("Student Two", "")]),
    ],
)
def test_pasted_lists(text, people):
    assert [(own.name, own.key) for own in listed_in_text(text)] == people


def test_the_wrong_thing_is_no_class_list(empty):
    for wrong in (lambda: empty.roster.paste("Roads get hot in the sun. " * 9), lambda: empty.roster.upload(FIRST)):
        with pytest.raises(InputError):
            wrong()
    assert [empty.roster.paste("Ada Example\nAda Example") for _ in range(2)] == [2, 0]


def test_scores_by_name_and_under_other_headers_wait_for_the_teacher(empty):
    empty.intake.upload([moodle_zip((ADA, "a.txt", "Roads."), ("Zoë O'Test_12", "b.txt", "Trees."))])
    empty.intake.upload(
        [File("marks.csv", 'Student,Period,Roads,plants\n"O’Test, Zoe",1,2,1\nAda Example,1,7,0'.encode())]
    )
    assert not any(review.marks.scores for review in empty.reviews.all())
    (sheet,) = empty.sheets.all()
    owners = {row.number: row.offer for row in sheet.unmatched}
    with pytest.raises(InputError, match="Ada Example has '7'"):
        empty.sheets.apply(sheet.id, {"Roads": "surfaces"}, owners)
    assert list(sheet.headers) == ["Roads"]
    empty.intake.upload([File("marks.csv", 'Student,Roads,plants\n"O’Test, Zoe",2,1\nAda Example,1,0'.encode())])
    (sheet,) = empty.sheets.all()
    assert empty.sheets.apply(sheet.id, {"Roads": "surfaces"}, owners) == (2, 0)
    assert ([entry.total for entry in empty.reviews.entries()], empty.get().questions) == ([0.25, 0.75], 0)


def test_a_corrected_score_leaves_no_error_and_replaces_another_only_when_asked(empty):
    def upload(score):
        return empty.intake.upload([File("class.csv", b"id,text,plants,surfaces\ne1,Trees cool.,%d,1" % score)])

    assert "'7'" in upload(7).problems[0].cause
    assert not upload(2).problems
    assert [(entry.flags, entry.checked) for entry in empty.reviews.entries()] == [((), True)]
    upload(0)
    assert empty.reviews.all()[0].marks.scores["plants"] == 2
    empty.sheets.apply(empty.sheets.all()[0].id, {}, {}, overrule=True)
    assert empty.reviews.all()[0].marks.scores["plants"] == 0


def test_originals_are_backed_up_and_deleted_with_their_student(workspace, empty, stored, tmp_path):
    for _ in range(2):
        empty.intake.upload([FIRST, File("marks.csv", b'name,plants\n"Sample, Ben",1')])
    back_up(workspace.store, tmp_path / "backup")
    restore(workspace.store, tmp_path / "backup", replace=True)
    ben = member(empty, "Ben Sample")
    (id,) = empty.originals.names(essay_id := ben.attempts[0].essay_id)
    assert empty.originals.get(essay_id, id) == File("scan.pdf", b"%PDF-1.4 broken")
    empty.delete_student(ben.id)
    assert not any(trace in stored() for trace in ("Sample", "PDF-1.4", "scan.pdf"))


def test_whatever_the_order_each_student_has_one_attempt_that_counts_and_no_text_is_lost(empty):
    draw, texts = random.Random(3), set()
    for turn in range(60):
        students, essays = empty.roster.all(), empty.reviews.entries(every_attempt=True)
        match draw.randrange(6) if essays else 0:
            case 0 | 1:
                texts.add(text := f"Essay {turn}.")
                number = draw.randrange(4)
                file = File(f"Person {number}.txt", text.encode())
                empty.intake.upload([draw.choice([file, moodle_zip((f"Person {number}_{number}", "a.txt", text))])] * 2)
            case 2:
                with suppress(ConflictError):
                    empty.roster.answer({draw.choice(students).id: draw.choice([None, *(own.id for own in students)])})
            case 3:
                empty.roster.move(draw.choice(essays).id, draw.choice(students).id)
            case 4:
                empty.roster.count(draw.choice(essays).id)
            case 5:
                empty.reviews.save((entry := draw.choice(essays)).id, entry.version, FULL)
        assert all(sum(own.counts for own in row.attempts) == bool(row.attempts) for row in empty.roster.all())
    kept = [empty.reviews.get(entry.id).result.text for entry in empty.reviews.entries(every_attempt=True)]
    assert sorted(kept) == sorted(texts)


@pytest.mark.parametrize("order", [1, -1])
def test_a_groups_number_is_not_taken_for_a_students(empty, order):
    sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n"
    sheet += "Participant 8,Ada Example,,Larks,,10,-\nParticipant 9,Ben Sample,,Cats&Owls,,10,-\n"
    for file in [moodle_zip(("Catsamp;Owls_8", "a.txt", "Roads.")), File("Grades.csv", sheet.encode())][::order] * 2:
        empty.intake.upload([file])
    assert {own.key: own.handed_in for own in empty.roster.all()} == {"group-8": True, "8": False, "9": True}
    assert empty.get().questions == 0


def test_a_worksheets_typed_essays_are_used_only_where_the_zip_has_none(empty):
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Online text,Last modified (grade),plants\n"
    sheet += "Participant 11,Ada Example,,,10,Roads  get hot!,-,2\nParticipant 12,Ben Sample,,,10,,-,\n"
    sheet += "Participant 13,Cy Test,,,10,Trees cool us.,-,1\n"
    for _ in range(2):
        empty.intake.upload([File("Grades.csv", sheet.encode()), moodle_zip((ADA, "a.txt", "Roads get hot."))])
    assert counting(empty) == {("11", "Ada Example"): "Roads get hot.", ("13", "Cy Test"): "Trees cool us."}
    assert [review.marks.scores for review in empty.reviews.all()] == [{"plants": 2}, {"plants": 1}]
    assert ([len(own.attempts) for own in empty.roster.all()], empty.get().questions) == ([1, 0, 1], 0)


def test_a_file_of_the_same_name_does_not_fill_anothers_unreadable_essay(empty):
    empty.roster.paste("Ada Example\nBen Sample")
    empty.intake.upload([File("essay.pdf", b"%PDF-1.4 broken"), File("Ben Sample.txt", b"Roads.")])
    empty.roster.answer({member(empty, "essay").id: member(empty, "Ada Example").id})
    empty.intake.upload([File("essay.txt", b"Trees.")])
    assert counting(empty)["Ada Example", ""] == ""


def test_another_assignments_numbers_are_not_trusted_and_its_upload_can_be_taken_back(empty):
    empty.intake.upload([FIRST, File("Grades.csv", WORKSHEET.encode())])
    before = counting(empty)
    wrong = empty.intake.upload([moodle_zip(("Yan Else_12", "a.txt", "Other."), ("Ada Example_11", "a.txt", "Again."))])
    assert ("Yan Else" in wrong.problems[0].cause, counting(empty)["12", "Ben Sample"]) == (True, "")
    assert [empty.take_back(wrong.id) for _ in range(2)] == [(2, 0), (0, 0)]
    assert (counting(empty), len(empty.roster.all()), empty.get().questions) == (before, 3, 0)
    assert (empty.roster.drop_absent(), len(empty.roster.all())) == (1, 2)


def test_a_wrong_confirmation_is_mended_by_a_move_and_two_lms_students_stay_two(empty):
    empty.roster.paste("Ada Example\nBen Sample\nCy Test")
    ada, ben, cy = empty.roster.all()
    empty.intake.upload([FIRST])
    first, second = (doubt.student for doubt in empty.roster.doubts())
    assert [empty.roster.answer({first.id: cy.id, second.id: ben.id}) for _ in range(2)] == [2, 0]
    empty.roster.move(first.attempts[0].essay_id, ada.id)
    empty.intake.upload([File("Grades.csv", WORKSHEET.encode())])
    confirm(empty)
    with pytest.raises(ConflictError, match="two students"):
        empty.roster.answer({ada.id: ben.id})
    empty.roster.rename(ben.id, "Benjamin Else")
    assert empty.roster.paste("Ben Sample") == 0
    assert [(own.key, own.handed_in) for own in empty.roster.all()] == [("11", True), ("12", True), ("13", False)]


def test_an_unreadable_attempt_does_not_displace_one_that_was_read(empty):
    empty.intake.upload([FIRST])
    empty.intake.upload([moodle_zip((ADA, "a.pdf", "%PDF-1.4 broken"))])
    assert (counting(empty)["11", "Ada Example"], empty.get().questions) == ("Roads get hot.", 1)


def test_rows_that_are_early_misnamed_or_namesakes_wait(empty):
    empty.intake.upload([File("early.csv", b"id,plants\nParticipant 11,2")])
    empty.intake.upload([FIRST, File("marks.csv", b"id,Name,surfaces\n12,Ada Example,1\n7,Sam Lee,0\n7,Sam Lee,2")])
    ada = empty.reviews.entries()[0].id
    early, marks = empty.sheets.all()
    assert [row.offer for row in (*early.unmatched, *marks.unmatched)] == [ada, ada, None, None]
    with pytest.raises(InputError, match="no scores"):
        empty.sheets.apply(early.id, {}, {})
    empty.intake.upload([SECOND])
    empty.sheets.apply(early.id, {}, {0: ada})
    assert empty.reviews.all()[0].marks.scores == {"plants": 2}
    assert member(empty, "Ada Example").undecided
