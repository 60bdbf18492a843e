import io
import re
from zipfile import ZipFile

import pytest

from rubricate.essay import Essay, Flag
from rubricate.rubric import Rubric
from rubricate.workspace import File, Marks

RUBRIC = {"topics": [{"id": "heat", "title": "Heat", "description": "Warm water stresses coral."}]}
ESSAYS = b"id,text,heat\n1,Warm water is hard on coral and turns it white.,2\n2,Fish live on reefs and eat there.,\n"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\n"
    "Participant 1,Student One,Submitted for grading,,10.00,Yes,\n"
    "Participant 2,Student Two,Submitted for grading,,10.00,Yes,\n"
)
PAGES = ("", "/uploads", "/rubric", "/students", "/export", "/settings", "/delete")


@pytest.fixture
def work(workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("<i>Reef</i>", Rubric.from_dict(RUBRIC)).id)
    work.intake.upload([File("essays.csv", ESSAYS)])
    return work


@pytest.fixture
def here(work):
    return f"/assignments/{work.id}"


def test_an_assignment_is_reused_or_made_from_the_example(client, workspace, teacher, work):
    assert "Now add the essays" in client.post("/new/reuse", data={"title": "Reused", "earlier": work.id}).text
    assert "model-written" in client.post("/new/example").text
    assert workspace.assignments(teacher).all()[0].essays


def test_pages_show_before_the_first_pass_and_escape_text(client, here):
    for path in ("/", *(here + page for page in PAGES)):
        answer = client.get(path)
        assert answer.status_code == 200
        assert "<i>Reef" not in answer.text
    for file in ("scores.xlsx", "feedback.zip", "report.html"):
        assert f"Reef%20i%20{file}" in client.get(f"{here}/export/{file}").headers["Content-Disposition"]


def test_only_checked_essays_become_grades_unless_asked(client, workspace, work, here):
    workspace.work()

    def send(**data):
        return client.post(f"{here}/export", data=data | {"points": ""}, files={"sheet": ("Grades.csv", WORKSHEET)})

    assert "Grades for 1 student" in send(allow=["provisional", "flagged"]).text
    assert "You have not checked it" in send(allow=["provisional", "flagged"]).text
    assert "Grades for 2 students" in send(allow=["provisional", "flagged", "unchecked"]).text
    assert "--accept" not in send().text
    filled = send(download="on", allow=["flagged"]).text.splitlines()
    assert filled[1].startswith("Participant 1,Student One,Submitted for grading,10")
    assert not filled[2:]
    assert len(ZipFile(io.BytesIO(send(download="on", kind="moodle", allow=["flagged"]).content)).namelist()) == 1
    assert send(scale="Pass").status_code == 422


def test_releasing_links_and_drafts(client, stranger, workspace, work, here):
    workspace.work()
    link = re.search(r'value="(http://127.0.0.1/s/[^"]+)"', client.post(f"{here}/students/links").text)[1]
    assert "released for 1 essay" in client.post(f"{here}/students/release").text
    assert "Warm water is hard" in stranger.get(link).text
    client.post(f"{here}/students/drafts", data={"limit": 2})
    assert work.get().draft_limit == 2
    client.post(f"{here}/students/revoke", data={"essay": work.reviews.entries()[0].id})
    assert stranger.get(link).status_code == 404
    assert [entry.linked for entry in work.reviews.entries()] == [False, True]


def test_deleting_needs_confirmation(client, work, here):
    student = f"{here}/essays/{work.reviews.entries()[0].id}"
    for path in (student, here):
        assert client.post(f"{path}/delete").status_code == 422
        assert client.post(f"{path}/delete", data={"sure": "on"}).status_code == 200
        assert client.get(f"{path}/delete").status_code == 404


def test_the_browser_settles_a_column_without_choosing_the_file_again(page, workspace, work, here):
    prose = "Warm water is hard on coral and makes it lose the algae that feed it every day."
    sheet = f"id,Why does it bleach?,What would you do?\n7,{prose},Second. {prose}\n".encode()
    page.goto(f"{here}/uploads")
    page.set_input_files("[name=files]", {"name": "form.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_role("button", name="Add essays").click()
    page.get_by_role("button", name="What would you do?").click()
    page.get_by_text("Added: 1").wait_for()
    assert work.reviews.results()[-1].text.startswith("Second.")
    workspace.work()
    page.get_by_role("link", name="See the suggestions").click()
    page.wait_for_selector("#scores")
    assert (page.locator("td.shade-4 .own").count(), page.locator("td a .suggested").count()) == (1, 2)


def test_the_pages_pass_axe_and_fit_a_phone(page, workspace, work, here):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="The check needs axe.").Axe()
    workspace.work()
    entry = work.reviews.entries()[0]
    work.reviews.save(entry.id, entry.version, Marks({"heat": 1}))
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/new", "/account", "/sign-in", *(here + each for each in PAGES)):
        page.goto(path)
        assert not [found["id"] for found in axe.run(page).response["violations"]], path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_an_unreadable_essay_that_the_teacher_scored_gets_its_grade(client, workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(
        assignments.create("Heat", Rubric.from_dict({"topics": [{"id": "sun", "description": "Sun."}]})).id
    )
    work.intake.add([Essay("1", "", flags=(Flag("unreadable", "It is a scan."),))])
    (essay,) = work.reviews.entries()
    work.reviews.save(essay.id, essay.version, Marks({"sun": 2}))
    page = client.post(f"/assignments/{work.id}/export", files={"sheet": ("Grades.csv", WORKSHEET)})
    assert "Grades for 1 student" in page.text


def test_the_notes_from_training_are_shown(client, workspace, teacher):
    rubric = Rubric.from_dict({"topics": [{"id": "heat", "description": "Warm water stresses coral."}]})
    here = f"/assignments/{workspace.assignments(teacher).create('Reef', rubric).id}"
    client.post(f"{here}/uploads", files={"files": ("a.csv", b"id,text\nAda,Warm water is bad.\nBo, \n")})
    workspace.work()
    learning = client.get(f"{here}/learning").text
    assert all(words in learning for words in ("Not learning from essay Bo.", "No scores, or all the same, for heat"))
