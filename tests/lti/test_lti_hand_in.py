"""Handing in, and the class list."""

import io

import docx
import pytest
from fastapi import Response
from fastapi.responses import JSONResponse

from rubricate import Essay
from rubricate.lti import services
from rubricate.workspace import ConflictError
from tests.lti.lms import LEARNER, TEACHER
from tests.lti.visitor import said


def names(lesson):
    return sorted(student.name for student in lesson.work.roster.all())


def word_file(text):
    (document := docx.Document()).add_paragraph(text)
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_the_latest_version_counts_and_a_second_click_adds_none(lesson):
    student, desk = lesson.desk("s1")
    for text in ("First <b>words</b>.", "First <b>words</b>.", "Second words.", "First <b>words</b>."):
        page = student.post(desk.url, text=text)
    assert ("Your essay has arrived" in page.text, "<b>words" in page.text) == (True, False)
    (member,) = lesson.work.roster.all()
    assert [attempt.counts for attempt in member.attempts] == [False, False, True]


def test_a_file_is_read_and_kept_and_a_wrong_one_is_refused_at_once(lesson):
    student, desk = lesson.desk("s1")
    for name, data in (
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(99)),
        ("cut.docx", word_file("Words.")[:300]),
        ("empty.txt", b""),
    ):
        page = student.post(desk.url, files={"files": (name, data)})
        assert (page.status_code, "No writing could be read" in page.text, "scratch" in page.text) == (422, True, False)
    assert "is empty" in said(student.post(desk.url, text=" "))
    assert not lesson.work.reviews.entries()
    data = word_file("Trees give shade.")
    assert "mine.docx" in student.post(desk.url, files={"files": ("mine.docx", data)}).text
    essay = lesson.work.reviews.get(lesson.essay("s1").id)
    (original,) = lesson.work.originals.names(essay.id)
    assert (essay.name, essay.result.text, lesson.work.originals.get(essay.id, original).data) == (
        "Student One",
        "Trees give shade.",
        data,
    )


def test_only_a_signed_in_student_may_send_a_large_file(lesson):
    student, desk = lesson.desk("s1")
    large = {"files": ("large.docx", word_file("Trees give shade.") + bytes(6_000_000))}
    assert student.post(desk.url, files=large).status_code in (200, 422)
    assert lesson.desk("s2")[0].post(desk.url, files=large).status_code == 413


def test_a_new_version_never_displaces_the_teachers_marks(lesson):
    lesson.hand_in("s1")
    lesson.score("s1", 3)
    assert "decides which one counts" in said(lesson.hand_in("s1", "A later version.")[1])
    assert (lesson.essay("s1").total, lesson.work.get().questions) == (0.75, 1)
    lesson.work.releases.publish()
    student, feedback = lesson.desk("s1")
    assert "are for an earlier version" in student.get(f"{feedback.url}/essay").text
    assert "There is a later version" in lesson.teacher.get(f"{lesson.here}/lms").text
    lesson.work.roster.count(lesson.work.roster.all()[0].attempts[1].essay_id)
    assert "Another attempt is released Withdraw" in said(lesson.teacher.get(f"{lesson.here}/students"))


def test_what_is_typed_is_kept_and_comes_back_when_it_is_refused(lesson):
    student, desk = lesson.desk("s1")
    student.post(f"{desk.url}/typed", text="Half a thought")
    assert not student.post(f"{desk.url}/typed", text="From a window that was left open").json()["kept"]
    lesson.work.roster.drop_absent()
    assert "Half a thought" in student.post(desk.url, files={"files": ("wrong.txt", b"A shopping list.")}).text
    assert "Half a thought" not in lesson.desk("s2")[1].text
    lesson.teacher.post(f"{lesson.here}/lms/hand-in", closed="true")
    late = student.post(desk.url, text="A late essay.")
    assert (late.status_code, "not taking any more" in late.text, "A late essay." in late.text) == (409, True, True)
    lesson.teacher.post(f"{lesson.here}/lms/hand-in", closed="false")
    assert "has arrived" in student.post(desk.url, text="A late essay.").text


def test_feedback_and_drafts_are_there_once_released(lesson, workspace):
    lesson.hand_in("s1"), lesson.hand_in("s2")
    lesson.score("s1", 3, "Quokka!")
    student, desk = lesson.desk("s1")
    home = str(desk.url).removesuffix("/essay")
    assert "Quokka" not in desk.text + student.get(home).text
    lesson.work.releases.publish(), lesson.work.update(draft_limit=1), workspace.work()
    assert ["Quokka" in lesson.desk(user)[1].text for user in ("s1", "s2")] == [True, False]
    assert "cannot be replaced" in said(student.post(desk.url, text="Other words."))
    assert student.post(f"{home}/drafts", text="Trees give a great deal of cool shade.").status_code == 200
    assert student.post(f"{home}/drafts", text="Yet more shade.").status_code == 429
    assert (lesson.essay("s1").drafts, lesson.essay("s1").total) == (1, 0.75)


def test_the_class_list_follows_a_paged_roster(lesson, lms):
    for n in range(90):
        lms.enrol("bio", str(n), "Same Name", "Learner")
    lms.people["bio"]["away"] = {"name": "Away", "roles": [LEARNER], "status": "Inactive"}
    lms.enrol("bio", "t2", "Teacher Two", TEACHER)
    lesson.desk("t2")
    lms.people["bio"]["t2"]["roles"] = ["Learner"]  # as Moodle lists a teacher who cannot edit
    lesson.carry()
    assert (lms.calls.count("members"), len(names(lesson)), lesson.work.get().questions) == (3, 93, 0)
    lesson.hand_in("s1")
    lms.people["bio"] = {user: own for user, own in lms.people["bio"].items() if user in ("t1", "s2")}
    lesson.teacher.post(f"{lesson.here}/lms/roster"), lesson.carry()
    assert names(lesson) == ["Student One", "Student Two"]


def test_ids_may_be_numbers_and_names_may_be_withheld(lesson, lms):
    lms.faults["members"].append(JSONResponse({"members": [{"user_id": 5, "roles": ["Learner"]}]}))
    lesson.carry()
    assert names(lesson) == ["lms-5"]
    lms.enrol("bio", "5", "Student Five", LEARNER)
    lesson.desk("5")
    assert names(lesson) == ["Student Five"]


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (lambda lms: Response(status_code=403), "answered 403"),
        (lambda lms: Response(status_code=302, headers={"Location": f"{lms.address}/keys"}), "does not follow"),
        (lambda lms: Response(bytes(11_000_000)), "over 10 MB"),
        (lambda lms: Response("<h1>Upgrading</h1>"), "other than LTI"),
        (lambda lms: JSONResponse([1]), "not what LTI prescribes"),
        (
            lambda lms: JSONResponse(
                {}, headers={"Link": f"<{lms.address.replace('localhost', '127.0.0.1')}/keys>; rel=next"}
            ),
            "not among its registered addresses",
        ),
    ],
)
def test_a_roster_that_fails_says_why_and_changes_nothing(answer, problem, lesson, lms):
    lesson.desk("s1")
    lms.faults["members"].append(answer(lms))
    lesson.carry()
    assert problem in said(lesson.teacher.get(f"{lesson.here}/lms"))
    assert (names(lesson), lms.calls.count("keys")) == (["Student One"], 1)


def test_a_roster_that_never_ends_or_never_answers_is_given_up(lesson, lms, monkeypatch):
    monkeypatch.setattr(services, "MOST_PAGES", 3)
    lms.faults["members"] += [
        JSONResponse({}, headers={"Link": f'<{lms.address}/courses/bio/members>; rel="next"'})
    ] * 4
    lesson.carry()
    assert "over 3 pages" in said(lesson.teacher.get(f"{lesson.here}/lms"))
    with monkeypatch.context() as slow:
        slow.setattr("rubricate.lti.fetching.SECONDS", 0.05), slow.setattr(lms, "delay", 1)
        lesson.carry(later=True)
    assert "did not answer" in said(lesson.teacher.get(f"{lesson.here}/lms"))
    lesson.carry(later=True)
    assert len(names(lesson)) == 3


def test_an_uploaded_essay_reaches_a_student_only_once_the_teacher_says_whose_it_is(lesson):
    lesson.carry()
    lesson.work.intake.add(
        [Essay("paper", "A Quokka in the shade.", scores={"shade": 2}, extra={"student": "Student One"})]
    )
    lesson.work.releases.publish(), lesson.carry()
    assert ("Quokka" in lesson.desk("s1")[1].text, lesson.book) == (False, {})
    assert "Not in the LMS: 1" in said(lesson.teacher.get(f"{lesson.here}/lms"))
    (doubt,) = lesson.work.roster.doubts()
    lesson.work.roster.answer({doubt.student.id: doubt.candidates[0].id}), lesson.carry()
    assert ("Quokka" in lesson.desk("s1")[1].text, lesson.book) == (True, {"s1": 2})
    one, other, _ = lesson.work.roster.all()
    with pytest.raises(ConflictError, match="The LMS has"):
        lesson.work.roster.answer({one.id: other.id})
