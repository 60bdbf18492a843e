"""The review page in Chromium: nothing that the teacher does there is lost, reverted or contradicted."""

from dataclasses import replace

import pytest

from rubricate import Essay, Rubric
from rubricate.essay import Span
from rubricate.grading.marks import PassageComment
from rubricate.workspace import Marks

expect = pytest.importorskip("playwright.sync_api", reason="The browser tests need playwright.").expect

TOPICS = [
    {"id": "sun", "title": "Sunlight", "description": "Dark roads absorb sunlight."},
    {"id": "shade", "title": "Shade", "description": "Trees give shade."},
]
TEXT = "🌡🌡 Dark roads absorb the sunlight. Big 🌳 trees give\r\nshade to the street.\r\n\r\nI like pizza. It is hot."
OTHER = "We went to town. Large trees give shade to our street."


def make(workspace, teacher, topics, *texts):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", Rubric.from_dict({"topics": topics})).id)
    work.intake.add([Essay(f"e{n}", text) for n, text in enumerate(texts)])
    workspace.work()
    return work


@pytest.fixture
def work(workspace, teacher):
    return make(workspace, teacher, TOPICS, TEXT, OTHER)


@pytest.fixture
def saved(work):
    """The first essay as it is now."""
    essay_id = work.reviews.entries()[0].id
    return lambda: work.reviews.get(essay_id)


@pytest.fixture
def path(work, saved):
    return f"/assignments/{work.id}/essays/{saved().id}"


@pytest.fixture
def page(page, path):
    page.goto(path)
    return page


def save(page):
    """A page that has sent what an earlier one left behind reloads itself, and that is not the save's navigation."""
    page.wait_for_load_state("networkidle")
    with page.expect_navigation():
        page.click("#save")


def kept(page):
    expect(page.locator("#progress")).to_have_text("Changes kept", timeout=20_000)


def at(words, text=TEXT):
    return text.index(words), text.index(words) + len(words)


def point_at(page, word):
    """Where the word is on the screen."""
    return page.evaluate(
        """(word) => {
          const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
          while (!walker.nextNode().data.includes(word));
          const [range, node] = [new Range(), walker.currentNode];
          range.setStart(node, node.data.indexOf(word));
          range.setEnd(node, node.data.indexOf(word) + word.length);
          const box = range.getBoundingClientRect();
          return {left: box.left + 1, right: box.right - 1, x: box.left + box.width / 2, y: box.top + box.height / 2};
        }""",
        word,
    )


def test_two_tabs_merge_by_field_and_a_true_conflict_can_be_saved(page, path, work, saved):
    other = page.context.new_page()
    other.goto(path)
    other.keyboard.type("1cFirst tab.")
    save(other)
    work.reviews.save(saved().id, saved().version, replace(saved().marks, scores={"sun": 1, "shade": 0}))
    page.keyboard.type("cSecond tab.")
    save(page)
    expect(page.locator("#conflict")).to_contain_text("First tab.")
    assert saved().marks.comment == "First tab."
    save(page)
    assert saved().marks == Marks({"sun": 1, "shade": 0}, comment="Second tab.")


def test_a_conflict_can_be_given_up_and_the_rest_stays(page, work, saved):
    page.keyboard.type("1cMine.")
    work.reviews.save(saved().id, saved().version, Marks({"sun": 0}), checked=False, scores_alone=True)
    save(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Use this one").click()
    save(page)
    assert (saved().marks.scores["sun"], saved().marks.comment) == (0, "Mine.")


def test_save_works_after_a_refused_score(page, workspace, teacher):
    work = make(workspace, teacher, [{**TOPICS[0], "scale": {"max": 100}}], TEXT)
    page.goto(f"/assignments/{work.id}/review")
    page.fill("[name='score:sun']", "120")
    for _ in range(2):
        save(page)
        expect(page.locator(".wrong")).to_contain_text("“120” is not on the scale")
    page.fill("[name='score:sun']", "12,5")
    save(page)
    assert work.reviews.all()[0].marks.scores == {"sun": 12.5}


def test_typed_work_survives_leaving_and_counts_for_nothing_until_it_is_saved(page, path, work, saved):
    before = saved()
    page.keyboard.type("01cHalf a tho")
    page.reload()  # at once, before it has been sent
    expect(page.locator("#comment")).to_have_value("Half a tho")
    with page.context.browser.new_context(storage_state={"cookies": page.context.cookies()}) as elsewhere:
        other = elsewhere.new_page()
        other.goto(page.url)
        assert other.input_value("#comment") == "Half a tho"
        assert other.locator(".criterion.mine").count() == 2
    assert (saved(), work.status().busy, work.releases.publish()) == (before, False, 0)
    with page.expect_navigation():
        page.get_by_role("button", name="Discard them").click()
    assert (page.input_value("#comment"), work.editing.unfinished()) == ("", [])


def test_a_hung_server_shows_as_busy_and_a_lost_answer_loses_nothing(page, path, saved):
    held = []
    page.route(f"**{path}", lambda route: held.append(route))
    page.keyboard.type("12cMy words")
    with page.expect_request(f"**{path}"):
        page.keyboard.press("Control+Enter")
    expect(page.locator("#progress")).to_have_text("Saving…")
    page.keyboard.press("Enter")
    [route] = held
    route.fetch(headers=route.request.all_headers())  # it is saved, and the answer never comes
    route.abort()
    expect(page.locator("#offline")).to_be_visible()
    page.unroute_all()
    save(page)
    assert (saved().marks, page.locator("#conflict").count()) == (Marks({"sun": 1, "shade": 2}, comment="My words"), 0)


def test_a_signed_out_tab_keeps_its_work(page):
    page.context.clear_cookies(name="rubricate_session")
    page.keyboard.type("cMy words")
    page.click("#save")
    expect(page.locator("#offline")).to_be_visible()
    assert page.input_value("#comment") == "My words"


def test_a_save_is_undone_and_an_essay_goes_back_to_the_queue(page, work, saved):
    page.keyboard.type("1cOops")
    save(page)
    with page.expect_navigation():
        page.keyboard.press("u")
    assert (saved().marks, saved().checked) == (Marks(), False)
    assert (page.input_value("#comment"), page.locator(".criterion.mine").count()) == ("Oops", 1)
    save(page)
    marks = saved().marks
    page.click("#back")
    with page.expect_navigation():
        page.get_by_role("button", name="Return it to the queue").click()
    assert (saved().marks, len(work.queue.entries()), work.releases.publish()) == (marks, 2, 0)
    save(page)
    assert (saved().marks, len(work.queue.entries()), work.releases.publish()) == (marks, 1, 1)


@pytest.mark.parametrize(
    ("scale", "keys", "scores"),
    [
        ({"max": 4, "step": 0.5}, "324", [3, 2, 4]),
        ({"max": 4, "step": 0.5}, "3.52,57.5", [3.5, 2.5, 0.5]),
        ({"max": 10, "step": 0.5}, "1019.5", [10, 1, 9.5]),
        ({"max": 5}, "324.25", [3, 2, 4.25]),
    ],
)
def test_each_typed_score_goes_to_its_own_topic(page, workspace, teacher, scale, keys, scores):
    work = make(
        workspace, teacher, [{"id": id, "description": id, "manual": True, "scale": scale} for id in "abc"], "Hi."
    )
    page.goto(f"/assignments/{work.id}/review")
    page.keyboard.type(keys)
    save(page)
    assert list(work.reviews.all()[0].marks.scores.values()) == scores


def test_keys_do_nothing_behind_the_key_help(page, saved):
    page.keyboard.type("?1\n")
    expect(page.locator("#keys")).to_be_hidden()
    assert not page.locator(".criterion.mine, [aria-busy]").count()
    assert not saved().checked


def test_a_double_click_or_a_tap_on_a_badge_adds_no_highlight(page, saved):
    word = point_at(page, "pizza")
    page.mouse.dblclick(word["x"], word["y"])
    page.mouse.click(point_at(page, "hot")["x"], word["y"])  # which only ends the selection
    page.locator("#text .badge").first.click()
    save(page)
    assert saved().marks.highlights == {}


def test_praise_and_highlights_beside_the_lowest_score_are_pointed_out(page, saved):
    page.keyboard.type("2kf")
    page.keyboard.press("Control+a")
    page.keyboard.type("You covered the point well.")
    page.click("text=I like pizza.")
    page.keyboard.type("0")
    expect(page.locator("#topic-1 .clash")).to_have_count(2)
    save(page)
    expect(page.locator("#conflict")).to_contain_text("read like praise")
    assert not saved().checked
    page.locator("#conflict").get_by_role("button", name="Remove the highlights").click()
    save(page)
    assert (saved().result.topics["sun"].evidence, saved().marks.feedback) == (
        (),
        {"sun": "You covered the point well."},
    )


def test_a_passage_is_commented_by_mouse_and_keyboard_in_code_points(page, saved):
    first, last = point_at(page, "trees"), point_at(page, "street")
    page.mouse.move(first["left"], first["y"])
    page.mouse.down()
    page.mouse.move(last["right"], last["y"], steps=3)
    page.mouse.up()
    page.keyboard.type("2 of them?\n")
    page.keyboard.type("h")
    for key in ("Shift+ArrowRight", "ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    page.keyboard.type("Why dark?\n")
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    page.keyboard.type("cOff the subject.\nc\n")  # the second is left empty
    kept(page)
    page.reload()
    assert page.locator(".remark").count() == 3
    save(page)
    assert saved().marks.highlights == {}
    assert sorted(saved().marks.passages.values(), key=lambda own: own.start) == [
        PassageComment(*at("Dark roads"), "Why dark?", "sun"),
        PassageComment(*at("trees give\r\nshade to the street"), "2 of them?", "shade"),
        PassageComment(*at("It is hot."), "Off the subject."),
    ]


def test_a_passage_is_commented_by_touch(page, saved):
    phone = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
    with page.context.browser.new_context(storage_state=page.context.storage_state(), **phone) as context:
        tab = context.new_page()
        tab.goto(page.url)
        tab.evaluate(
            "getSelection().selectAllChildren(document.querySelector('[data-sentence=\"2\"]'))"
        )  # a long press
        tab.tap("#annotate")
        tab.keyboard.insert_text("So do I.")
        tab.get_by_role("button", name="Done").tap()
        save(tab)
    assert [(Span.of(own, TEXT), own.words) for own in saved().marks.passages.values()] == [
        ("I like pizza.", "So do I.")
    ]


def test_a_banked_comment_is_offered_found_and_changed_everywhere(page, work, saved):
    page.keyboard.type("jhcSay how shade cools.\n")
    save(page)
    expect(page.locator(".offer")).to_contain_text("Large trees give shade to our street.")
    save(page)
    second = work.reviews.all()[1]
    assert not second.marks.passages
    page.goto(f"/assignments/{work.id}/essays/{second.id}")
    page.get_by_role("button", name="Add it").click()
    page.keyboard.type("ccool")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert page.input_value("#comment") == "Say how shade cools."
    page.fill(".remark textarea", "Say how shade cools the air.")
    page.click(".remark textarea")
    page.get_by_label("Change it in the bank, and in the essay that has it").check()
    save(page)
    said = [item.message for own in work.reviews.all() for item in own.result.feedback if item.kind == "comment"]
    assert said == ["Say how shade cools the air."] * 3
    page.goto(f"/assignments/{work.id}/comments")
    page.click("summary:has-text('In 2 essays')")
    page.fill("details textarea", "Explain the cooling.")
    page.get_by_role("button", name="Save, and change the 2 essays that have it").click()
    page.wait_for_selector(".notice.done")
    assert [(own.words, own.criterion, own.uses) for own in work.bank.all()] == [("Explain the cooling.", "Shade", 2)]


def test_marks_made_before_the_script_has_come_are_kept(page, path):
    held = []
    page.route("**/review.js", lambda route: held.append(route), times=1)
    page.goto(path, wait_until="commit")
    page.check("[name='score:shade'][value='1']")
    page.fill("#comment", "Typed at once.")
    held[0].continue_()
    kept(page)
    page.reload()
    expect(page.locator("[name='score:shade'][value='1']")).to_be_checked()
    expect(page.locator("#comment")).to_have_value("Typed at once.")


def test_a_page_that_is_only_opened_has_nothing_to_keep(page):
    page.check("[name='score:shade'][value='1']")
    page.fill("#comment", "\nTwo\nlines. ")
    kept(page)
    page.reload(wait_until="networkidle")
    assert page.locator("#progress").text_content() not in ("Keeping…", "Changes kept")
