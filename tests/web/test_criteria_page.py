"""Marking by criterion and the check of consistency, in a browser. Any dialog of the browser's own fails a test."""

import random

import pytest

from benchmarks.marking import Press, by_criterion, by_keys, by_mouse, by_opening
from rubricate import Essay, Rubric
from rubricate.workspace import Marks

expect = pytest.importorskip("playwright.sync_api", reason="The browser tests need playwright.").expect

GAP = {"id": "gap", "description": "The open switch makes a gap in the circuit."}
EFFORT = {"id": "effort", "description": "Effort.", "manual": True, "scale": {"min": 1, "max": 3, "step": 0.5}}
ANSWERS = [
    "The open switch makes a gap in the circuit.",
    "the open switch makes a gap in the circuit",
    "An open switch leaves a gap in the circuit, so it is broken.",
    "There is a gap in the circuit when the switch is open.",
    "I like <b>lamps</b>.",
    "My uncle sells bread.",
]
SAVING = "**/criteria/scores"


@pytest.fixture
def work(workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Bulbs", Rubric.from_dict({"topics": [GAP, EFFORT]})).id)
    work.intake.add([Essay(f"s{n}", text) for n, text in enumerate(ANSWERS)])
    workspace.work()
    return work


@pytest.fixture
def tab(page, work):
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.accept()))
    page.goto(f"/assignments/{work.id}/criteria")
    yield page
    assert not dialogs


@pytest.fixture
def first(work):
    """The essays of the first group."""
    ids = [answer.essay.id for answer in work.criteria.groups(1).groups[0]]
    assert len(ids) >= 3
    return ids


def scores(work, ids):
    return [work.reviews.get(id).marks.scores.get("gap") for id in ids]


def press(tab, keys, said):
    for key in keys:
        tab.keyboard.press(key)
    expect(tab.locator("#said")).to_contain_text(said)


@pytest.mark.parametrize("method", [by_keys, by_mouse, by_opening])
def test_the_steps_that_the_benchmark_counts_enter_every_score(method, tab, work):
    draw = random.Random(1).choice
    truth = {f"s{n}": {"gap": draw([0, 1, 2]), "effort": draw([1, 2.5, 3])} for n in range(len(ANSWERS))}
    for step in list(by_criterion(work, truth, method)):
        leaves = tab.evaluate("document.activeElement.id") == "onward" if isinstance(step, Press) else step.leaves
        if leaves:
            with tab.expect_navigation():
                tab.keyboard.press(step.key) if isinstance(step, Press) else tab.click(step.selector)
        elif isinstance(step, Press):
            tab.keyboard.press(step.key)
        else:
            tab.click(step.selector)
            expect(tab.locator("dialog[open]")).to_have_count(int(method is by_opening))
    expect(tab.locator("#said")).to_contain_text("Saved")
    assert {review.key: review.marks.scores for review in work.reviews.all() if review.checked} == truth


def test_a_second_click_spares_those_pulled_out_and_undo_outlasts_a_visit_elsewhere(tab, work, workspace, first):
    expect(tab.locator("#content")).to_contain_text("I like <b>lamps</b>.")
    expect(tab.locator(".tally")).to_have_text("0 of 6 answers scored")
    order = tab.locator(".whose").all_inner_texts()
    tab.keyboard.press("b")
    two = tab.locator('.group footer button[value="2"]').first
    two.dblclick()
    expect(tab.locator("#said")).to_contain_text("Saved: 2")
    two.click()
    expect(tab.locator("#said")).to_contain_text("pulled out")
    assert scores(work, first[:3]) == [2, None, 2]
    workspace.work()
    tab.keyboard.press("Shift+B")
    tab.click("text=Open on the Review page")
    tab.go_back()
    assert tab.locator(".whose").all_inner_texts() == order
    press(tab, "7", "not on the scale")
    press(tab, "u", "Undone")
    assert scores(work, first[:3]) == [None] * 3


def test_scores_from_another_tab_outlast_a_group_score_and_its_undoing(tab, work, first):
    for id, score in zip(first, (0, 2), strict=False):
        work.reviews.save(id, work.reviews.get(id).version, Marks({"gap": score}), checked=False)
    press(tab, "2", f"Not saved for {work.reviews.get(first[0]).name}:")
    expect(tab.locator(f'[data-essay="{first[0]}"] [aria-pressed=true]')).to_have_text("0")
    assert scores(work, first[:3]) == [0, 2, 2]
    press(tab, "u", "Undone")
    assert scores(work, first[:3]) == [0, 2, None]


def test_an_essay_that_was_on_the_screen_is_not_drawn_to_be_scored_blind(tab, work, first):
    with tab.expect_response(lambda answer: answer.url.endswith("/seen") and first[0] in answer.request.post_data):
        tab.reload()
    assert not {entry.id for entry in work.queue.draw_blind(len(ANSWERS))} & set(first)


def test_a_score_that_is_typed_into_a_row_is_saved_by_enter_or_by_leaving_it(tab, work, workspace):
    work.change_rubric(Rubric.from_dict({"topics": [GAP, EFFORT | {"scale": {"max": 100}}]}), work.get().version)
    workspace.work()
    tab.goto(f"/assignments/{work.id}/criteria/2")
    tab.locator(".answer [type=text]").first.click()
    press(tab, [*"80", "Enter", *"7,5", "Tab"], "Saved: 7.5")
    assert [answer.score for answer in work.criteria.groups(2).groups[0]][:3] == [80, 7.5, None]


def test_no_score_or_tick_is_offered_until_the_script_that_keeps_it_has_come(tab):
    held = []
    tab.route("**/criteria.js", lambda route: held.append(route), times=1)
    tab.reload(wait_until="commit")
    expect(tab.locator("#said")).to_have_css("flex-grow", "1")  # the stylesheet has come
    controls = tab.locator(".group :is(button, input, label):visible")
    expect(controls).to_have_count(0)
    held[0].continue_()
    controls.get_by_text("2", exact=True).first.click()
    expect(tab.locator("#said")).to_contain_text("Saved: 2")


def test_work_outlasts_a_dead_server_and_a_closed_tab(tab, work, first):
    tab.route(SAVING, lambda route: route.abort())
    tab.reload()
    press(tab, "a21", "Not saved yet")
    assert scores(work, first[:2]) == [None, None]
    context, address = tab.context, tab.url
    tab.close()
    again = context.new_page()
    again.goto(f"/assignments/{work.id}/students")
    expect(again.locator("#consistency")).to_contain_text("not saved yet")
    again.goto(address)
    expect(again.locator("#said")).to_contain_text("Saved: 1")
    assert scores(work, first[:2]) == [1, 2]


def test_a_score_that_waits_in_the_browser_arrives_before_its_essay_is_reviewed(tab, work, first):
    tab.route(SAVING, lambda route: route.abort())
    tab.reload()
    press(tab, "0", "Not saved yet")
    context = tab.context
    tab.close()
    again = context.new_page()
    again.goto(f"/assignments/{work.id}/essays/{first[0]}")
    expect(again.locator("[name='score:gap']:checked")).to_have_value("0")
    assert scores(work, first[:1]) == [0]


def test_a_hung_server_is_reported_and_tried_again(tab, work, first):
    tab.clock.install()
    hung = []
    tab.route(SAVING, lambda route: route.continue_() if hung else hung.append(route))
    tab.reload()
    with tab.expect_request(SAVING):
        press(tab, "2", "Saving…")
    tab.clock.fast_forward(9000)
    expect(tab.locator("#said")).to_contain_text("not answering")
    tab.clock.fast_forward(3000)
    expect(tab.locator("#said")).to_contain_text("Saved: 2")
    assert set(scores(work, first)) == {2}


def test_an_uneven_pair_is_counted_on_the_release_page_and_can_be_accepted_or_mended(tab, work):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="The check needs axe.").Axe()
    tab.set_viewport_size({"width": 360, "height": 700})

    def is_usable():
        return not axe.run(tab).response["violations"] and tab.evaluate("document.body.scrollWidth") <= 360

    assert is_usable()
    for entry, score in zip(work.reviews.entries(), (2, 0, 2, 2), strict=False):
        work.reviews.save(entry.id, entry.version, Marks({"gap": score}), checked=False)
    tab.click(".tabs >> text=Release")
    expect(tab.locator("#consistency")).to_contain_text("1 pair has")
    tab.click("#consistency a")
    assert is_usable()
    tab.click("button >> text=Both are right")
    expect(tab.locator(".pair")).to_have_count(0)
    tab.click("button >> text=Look again")
    tab.click('[data-score="0"] button[value="2"]')
    expect(tab.locator("text=They agree now")).to_be_visible()
    tab.click("text=Go to Release")
    expect(tab.locator("#consistency")).to_contain_text("no pairs")
