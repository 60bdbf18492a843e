"""What is shown once is not lost, or made twice, by a second click or a reload."""

import pytest

from rubricate import Essay, Rubric
from rubricate.workspace import Marks, NotFoundError
from rubricate.workspace.marking.fields import FieldEdit
from rubricate.workspace.marking.unsaved import BrowserTab
from tests.serving import wait_until

ANSWER = "Trees give shade and cool the air around them."
RUBRIC = Rubric.from_dict(
    {
        "topics": [
            {"id": "shade", "description": ANSWER},
            {"id": "roads", "description": "Dark roads absorb the sunlight."},
        ]
    }
)


@pytest.fixture
def work(workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", RUBRIC).id)
    work.intake.add([Essay(f"e{n}", f"I went to city number {n} last summer.") for n in range(40)])
    return work


@pytest.fixture
def asked(page):
    """The dialogs that came up. Each is dismissed."""
    seen = []
    page.on("dialog", lambda dialog: (seen.append(dialog.message), dialog.dismiss()))
    return seen


def shown(page):
    page.wait_for_selector("input.secret")
    return [field.input_value().rpartition("/")[2] for field in page.locator("input.secret").all()]


def test_links_survive_a_double_click_and_a_reload(workspace, work, page, asked):
    page.goto(here := f"/assignments/{work.id}/students")
    page.get_by_role("button", name="Make link: e0", exact=True).dblclick()
    (first,) = shown(page)
    page.reload()
    assert (shown(page), workspace.student(first).page().name) == ([first], "e0")
    page.goto(here)
    page.get_by_role("button", name="Revoke link: e0").click()
    assert ("will stop working" in asked.pop(), workspace.student(first).page().name) == (True, "e0")
    page.get_by_label("Replace the links").check()
    page.get_by_role("button", name="Make links").click()
    renewed = shown(page)
    work.releases.revoke_links([work.reviews.entries()[0].id])
    page.reload()
    assert (shown(page), workspace.student(renewed[1]).page().name, asked) == (renewed[1:], "e1", [])
    for dead in (first, renewed[0]):
        with pytest.raises(NotFoundError):
            workspace.student(dead)


def test_a_reload_makes_no_second_token_and_a_session_outlasts_the_browser(workspace, teacher, page, asked):
    page.goto("/account")
    page.get_by_label("What is it for?").fill("Script")
    page.get_by_role("button", name="Make a token").click()
    first = shown(page)
    page.reload()
    assert (shown(page), len(workspace.accounts.api_tokens(teacher)), asked) == (first, 1, [])
    assert workspace.accounts.by_api_token(first[0]) == teacher
    assert all(cookie["expires"] > 0 for cookie in page.context.cookies())


def test_the_class_table_has_no_rows_out_of_sight_and_shows_short_answers(work, page):
    page.goto(f"/assignments/{work.id}")
    assert page.locator(".scroller").evaluate("box => box.scrollHeight - box.clientHeight") == 0
    assert "city number 39" in page.inner_text("#scores")


def test_a_draft_is_kept_as_it_is_typed_and_its_page_stands_by_the_teacher(workspace, work, page, asked):
    workspace.work()
    entry = work.reviews.entries()[0]
    work.reviews.save(entry.id, entry.version, Marks({"shade": 0, "roads": 0}, feedback={"roads": "Think of tar."}))
    work.update(draft_limit=2)
    work.releases.publish()
    page.goto(f"/s/{work.releases.issue_links([entry.id])[0].token}/drafts")
    page.fill("textarea", pasted := f"I went away. So {ANSWER.lower()}")
    page.get_by_text("Saved.").wait_for()
    page.reload()
    assert page.input_value("textarea") == pasted
    page.click("button.primary")
    page.get_by_text("repeats the rubric").wait_for()
    page.fill("textarea", "I went away. It rained all week.")
    page.click("button.primary")
    page.wait_for_selector("#standing")
    said = page.inner_text("main")
    assert ("Think of tar." in said, "give shade" in said, "absorb" in said) == (True, False, False)
    assert ["Point 1" in item for item in page.locator("#standing li").all_inner_texts()] == [True]
    assert (len(work.drafts(entry.id)), asked) == (1, [])


@pytest.fixture
def drafts_page(workspace, work):
    workspace.work()
    entry = work.reviews.entries()[0]
    work.reviews.save(entry.id, entry.version, Marks({"shade": 0, "roads": 0}))
    work.update(draft_limit=2)
    work.releases.publish()
    token = work.releases.issue_links([entry.id])[0].token
    return f"/s/{token}/drafts", lambda: workspace.student(token).page().typed


def test_a_window_left_open_does_not_wipe_the_draft_typed_in_another(page, drafts_page):
    (address, kept), forgotten = drafts_page, page.context.new_page()
    forgotten.goto(address)
    page.goto(address)
    for text in ("An hour", "An hour of work."):
        page.fill("textarea", text)
        page.get_by_text("Saved.").wait_for()
    forgotten.fill("textarea", "x")
    forgotten.get_by_text("in another window").wait_for()
    assert kept() == "An hour of work."
    forgotten.fill("textarea", "A fresh start.")
    forgotten.get_by_role("button", name="Save this text in its place").click()
    forgotten.get_by_text("Saved.").wait_for()
    assert kept() == "A fresh start."


def test_a_draft_whose_answer_was_lost_is_not_taken_for_another_windows(page, drafts_page):
    address, kept = drafts_page
    page.goto(address)
    page.route("**/typed", lambda route: (route.fetch(), route.abort()), times=1)
    page.fill("textarea", "One.")
    page.get_by_text("Not saved yet").wait_for()
    assert kept() == "One."
    page.fill("textarea", "One. Two.")
    page.wait_for_selector("#draft:not([data-unsaved])")
    assert kept() == "One. Two."


def test_a_draft_pasted_before_the_script_has_come_is_kept(page, drafts_page):
    (address, kept), held = drafts_page, []
    page.route("**/draft.js", lambda route: held.append(route))
    page.goto(address, wait_until="commit")
    page.fill("textarea", "Pasted at once.")
    wait_until(lambda: page.title() and held)  # a call to the page lets its events through
    held[0].continue_()
    page.get_by_text("Saved.").wait_for()
    assert kept() == "Pasted at once."


def test_unsaved_marks_are_named_before_they_would_be_left_behind(client, work):
    entry = work.reviews.entries()[0]
    work.editing.keep(entry.id, BrowserTab("tab"), {"comment": FieldEdit(None, "Half a tho")})
    assert all(
        "not saved, and will" in client.get(f"/assignments/{work.id}/{page}").text for page in ("students", "export")
    )
    assert work.roster.get(entry.student_id).attempts[0].marked
