from rubricate import Rubric
from rubricate.workspace import File
from tests.documents import moodle_zip

RUBRIC = Rubric.from_dict({"topics": [{"id": "shade", "description": "Trees give shade."}]})
ZIP = moodle_zip(("Zoë O’Test_11", "a.html", "<p>Trees give shade.<script>1</script>"), ("Ben Sample_12", "b.pdf", "?"))


def test_a_late_essay_and_scores_by_name_reach_the_right_students(workspace, teacher, page):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", RUBRIC).id)
    here = f"/assignments/{work.id}"
    page.goto(f"{here}/class")
    page.get_by_label("A pasted list").fill("O'Test, Zoe\nSample, Ben\n<b>Cy</b> Absent")
    page.get_by_role("button", name="Add students").click()
    page.get_by_text("Added 3 students.").wait_for()
    work.intake.upload([ZIP, File("Ben Sample.txt", b"Leaves block the sun.")])
    page.goto(here)
    page.get_by_role("link", name="3 questions").click()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_text("2 of 3 handed in").wait_for()
    assert "Absent" in page.get_by_role("row").filter(has_text="Not handed in").inner_text()

    work.intake.upload([File("marks.csv", b"First,Last,Mine\nBen,Sample,2\nZoe,OTest,1")])
    page.reload()
    page.get_by_label("The criterion for Mine").select_option("shade")
    page.get_by_role("button", name="Take the scores").click()
    page.get_by_text("Scores were taken for 2 essays.").wait_for()
    assert {entry.key: entry.total for entry in work.reviews.entries()} == {"11": 0.5, "12": 1}

    page.goto(here)
    for typed in ("zoë o’test", "ben sample", "Sample, Ben"):
        page.get_by_label("Find a student").fill(typed)
        assert page.locator("#scores tbody tr:visible").count() == 1


def test_an_original_is_only_ever_a_download(client, workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", RUBRIC).id)
    essay_id = next(own.essay_id for own in work.intake.upload([ZIP]).arrivals if own.key == "11")
    here = f"/assignments/{work.id}/essays/{essay_id}"
    link = f"{here}/originals/{next(iter(work.originals.names(essay_id)))}"
    assert link in client.get(here).text
    file = client.get(link)
    assert (file.headers["content-type"], "<script>" in file.text) == ("application/octet-stream", True)
    assert file.headers["content-disposition"] == "attachment; filename*=UTF-8''a.html"


def test_deleting_an_assignment_names_those_that_learn_from_it(client, workspace, teacher):
    assignments = workspace.assignments(teacher)
    first = assignments.create("Heat", RUBRIC)
    assignments.reuse("Period four", assignments.reuse("Period three", first.id).id)
    assignments.create("Unrelated", RUBRIC)
    page = client.get(f"/assignments/{first.id}/delete").text
    assert [title in page for title in ("Period three", "Period four", "Unrelated")] == [True, True, False]
