"""The grid in a browser. The clipboard's samples are model-written, in the markup of Word and of Google Docs."""

from pathlib import Path

import pytest

from rubricate import read_rubric
from rubricate.rubric import Rubric

SAMPLES = Path(__file__).parents[1] / "samples"
WEB_PAGE = """<h1>Essay rubric</h1><table>
<tr><th>Criteria<th>Excellent<br>4 points<th>Poor<br>1 point
<tr><th>Thesis<td><p>Takes a side.<p>Covers the writer\u2019s topics.<td><p>Vague.
<tr><th>Style<td><ul><li>Lively.</ul><td>Flat.</table>"""
PASTED = [
    ("Thesis", {"Excellent": 4, "Poor": 1}, {4: "Takes a side.\nCovers the writer\u2019s topics.", 1: "Vague."}),
    ("Style", {"Excellent": 4, "Poor": 1}, {4: "Lively.", 1: "Flat."}),
]


def copy(page, source):
    """Onto Chromium's own clipboard: by selecting a page, or as a program that offers its own HTML does."""
    other = page.context.new_page()
    other.set_content(WEB_PAGE)
    if source != "web page":
        other.evaluate(
            """html => addEventListener("copy", (event) => {
              event.preventDefault();
              event.clipboardData.setData("text/html", html);
              event.clipboardData.setData("text/plain", "Not this.");
            })""",
            (SAMPLES / "clipboard" / f"{source}.html").read_text("utf-8"),
        )
    other.keyboard.press("ControlOrMeta+A")
    other.keyboard.press("ControlOrMeta+C")
    other.close()


def grid(rubric):
    return [(topic.title, topic.levels, topic.descriptors) for topic in rubric.topics]


def save(page):
    page.get_by_role("button", name="Save the rubric").click()
    page.get_by_text("The rubric is saved.").wait_for()


@pytest.fixture
def work(page, workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Online", read_rubric(SAMPLES / "rubrics" / "english-grid.csv")).id)
    page.set_default_timeout(15_000)
    page.goto(f"/assignments/{work.id}/rubric")
    return work


@pytest.mark.parametrize("source", ["web page", "word", "google-docs"])
def test_a_copied_table_opens_in_the_grid(page, workspace, teacher, source):
    copy(page, source)
    page.goto("/new?way=paste")
    page.get_by_label("The rubric").press("ControlOrMeta+V")
    page.get_by_text("not saved yet").wait_for()
    assert not workspace.assignments(teacher).all()
    page.get_by_label("Title of the assignment").fill("Pasted")
    page.get_by_role("button", name="Create the assignment").click()
    page.wait_for_url("**/uploads")
    assert grid(workspace.assignments(teacher).all()[0].rubric) == PASTED


def test_a_file_or_a_paste_replaces_the_grid_of_an_assignment(page, work):
    before = work.get().rubric
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Replace the grid").click()
    page.set_input_files("#rubric-file", {"name": "r.pdf", "mimeType": "", "buffer": b"%PDF-1.7\n"})
    page.get_by_text("r.pdf is a PDF").wait_for()
    page.set_input_files("#rubric-file", SAMPLES / "rubrics" / "unnumbered-level.xlsx")
    page.get_by_text("1 for 'Not yet'").wait_for()
    copy(page, "web page")
    page.get_by_label("Name of criterion 1").press("ControlOrMeta+V")
    page.get_by_label("Style: Poor (1)").wait_for()
    assert work.get().rubric == before
    save(page)
    assert (grid(work.get().rubric), work.get().rubric.prompt) == (PASTED, before.prompt)


def test_the_grid_is_reshaped_by_keyboard(page, work):
    def press(name, then):
        page.get_by_role("button", name=name).press("Enter")
        page.locator(f"#{then}:focus").wait_for()

    def write(*texts):
        for text in texts:
            page.keyboard.type(text)
            page.keyboard.press("Tab")

    page.on("dialog", lambda dialog: dialog.accept())
    press("Remove the level Approaching", "add-level-0")
    press("Add a level", "level-0-3")
    write("Missing", "0\n")
    press("Down Thesis/Claim", "down-1")
    press("Remove Reasoning", "title-1")
    press("Add a criterion", "title-6")
    write("Spelling", "", "4", "No slips.")
    page.locator("option:checked", has_text="Automatic (a skill: spelling)").wait_for(state="attached")
    page.get_by_text("40% of the grade").wait_for()
    press("Own levels for Spelling", "level-1-0")
    write("", "8")
    save(page)
    first, second, *_, last = work.get().rubric.topics
    assert (first.title, second.id, first.scale.levels) == ("Evidence", "thesis_claim", (0, 1, 3, 4))
    assert (last.id, last.weight, last.descriptors) == ("spelling", 4, {8: "No slips."})


def test_a_refused_grid_is_not_left_without_asking_and_suits_a_phone(page, work):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="The check needs axe.").Axe()
    page.get_by_label("Weight of Style").fill("heavy")
    page.get_by_role("button", name="Save the rubric").click()
    page.get_by_text("The weight of “Style” is “heavy”").wait_for()
    page.get_by_text("Examples and feedback").first.click()
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 740})
        assert not [found["id"] for found in axe.run(page).response["violations"]]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Overview").click(no_wait_after=True)
    assert (asked.value.type, page.get_by_label("Weight of Style").input_value()) == ("beforeunload", "heavy")


def test_a_grid_with_more_fields_than_a_form_may_send(page, workspace, teacher):
    rest = {"description": "Heat rises.", "levels": {"Missing": 0}}
    topics = [{"id": f"t{n}", "scale": {"max": 4 + n % 2, "step": 1}, **rest} for n in range(35)]
    made = workspace.assignments(teacher).create("Long", Rubric.from_dict({"topics": topics}))
    page.goto(f"/assignments/{made.id}/rubric")
    assert page.locator("#editor [name]").count() > 1000
    save(page)
    assert workspace.assignments(teacher).open(made.id).get().version == made.version
