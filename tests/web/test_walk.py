"""The whole path in Chromium, for the teacher and a student, with the real background worker."""

import csv
import zipfile

import pytest

SHEET = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments\r\n"
NAMES = ["One", "Two", "Three", "Four", "Five", "Six", "Seven"]
BLIND = 5
COMMENT = "A clear plan for our town."


@pytest.fixture
def moodle(tmp_path, new_essays):
    submissions, worksheet = tmp_path / "submissions.zip", tmp_path / "Grades.csv"
    with zipfile.ZipFile(submissions, "w") as archive, worksheet.open("w", newline="") as sheet:
        sheet.write(SHEET)
        for number, (name, essay) in enumerate(zip(NAMES, new_essays, strict=False), 1):
            archive.writestr(f"Student {name}_{number}_assignsubmission_file/essay.txt", essay.text)
            sheet.write(f"Participant {number},Student {name},Submitted for grading,,14.00,Yes,\r\n")
    return submissions, worksheet


@pytest.fixture
def audit():
    """Fails on a serious finding of axe, or if the page scrolls sideways on a phone."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="The walk needs axe.").Axe()

    def audit(page, landmark):
        page.wait_for_selector(landmark)
        page.wait_for_load_state()
        found = axe.run(page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], node["html"]) for each in serious for node in each["nodes"]], page.url
        wide = page.viewport_size
        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, page.url
        page.set_viewport_size(wide)

    return audit


def test_from_a_moodle_zip_to_the_filled_worksheet(page, browser, workspace, example, moodle, audit):
    def tab(name):
        page.get_by_label("This assignment").get_by_role("link", name=name).click()

    def press(name):
        page.get_by_role("button", name=name).click()

    def key(name):
        with page.expect_navigation():
            page.keyboard.press(name)
        return page.inner_text("h1")

    submissions, worksheet = moodle
    workspace.start_worker()
    audit(page, "h1")
    page.goto("/new?way=import")
    audit(page, "[name=file]")
    page.fill("[name=title]", "Why cities are hot")
    page.set_input_files("[name=file]", example / "rubric.yaml")
    press("Continue")
    audit(page, ".rubric-grid")
    press("Create the assignment")
    tab("Add essays")
    page.set_input_files("[name=files]", submissions)
    press("Add essays")
    audit(page, "text=Student Seven")
    tab("Overview")
    page.wait_for_selector("#scores em.suggested")
    audit(page, "#scores")

    tab("Review")
    audit(page, "mark")
    first = page.inner_text("h1")
    assert "Provisional" in page.inner_text("#topic-1")
    page.keyboard.type(f"222103.5c{COMMENT}")
    second = key("Control+Enter")
    assert key("b") == first != second
    assert page.locator(".criterion.mine").count() == 6
    assert key("s") == second
    page.keyboard.type("aaaaa4")
    key("Enter")

    tab("Learning")
    press("Score a few essays blind")
    audit(page, "text=Blind scoring")
    for _ in range(BLIND - 1):  # not the essay that came up next, with its suggestions
        assert not page.locator("mark, .suggested").count()
        page.keyboard.type("212123")
        key("Enter")
    audit(page, "text=The blind test is over")
    assert "too few to judge" in page.inner_text("#blind")
    with page.expect_navigation():
        page.click("text=Go on reviewing")
    page.keyboard.type("212123")
    key("Enter")
    audit(page, "text=Every essay is checked")

    tab("Release")
    page.fill("[name=limit]", "1")
    press("Save")
    audit(page, ".notice.done")
    press("Make links")
    audit(page, "input.secret")
    link = page.get_by_label(f"Link for {first}").input_value()
    with browser.new_context() as home:
        student = home.new_page()
        student.goto(link)
        audit(student, "text=not ready yet")
        tab("Release")
        press("Release feedback")
        page.wait_for_selector(".notice.done")
        student.reload()
        audit(student, f"text={COMMENT}")
        assert "10.5 / 14" in student.inner_text("main")
        student.click("text=Try another draft")
        audit(student, "textarea")
        student.fill("textarea", student.input_value("textarea") + "\n\nTall buildings block the wind and trap heat.")
        student.click("button.primary")
        audit(student, "mark.added")
        assert "not your teacher's grade" in student.inner_text("main")
        page.reload()
        page.click("text=1 draft")
        audit(page, "mark.added")
        tab("Release")
        page.once("dialog", lambda dialog: dialog.accept())
        press(f"Revoke link: {first}")
        page.get_by_role("button", name=f"Make link: {first}").wait_for()
        student.reload()
        audit(student, "text=Ask your teacher")

    tab("Export")
    audit(page, "#grades")
    page.set_input_files("[name=sheet]", worksheet)
    page.click("#grades button.primary")
    audit(page, "[data-download]")
    with page.expect_download() as download:
        page.click("[data-download]")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Full name"]: row for row in csv.DictReader(file)}
    assert float(rows[first]["Grade"]) == 10.5
    assert COMMENT in rows[first]["Feedback comments"]
    assert [float(row["Grade"]) for name, row in rows.items() if name not in (first, second)] == [11] * BLIND
