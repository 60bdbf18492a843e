import pytest

from rubricate import Essay, Rubric
from rubricate.essay import Flag
from rubricate.workspace import Marks

RUBRIC = {
    "topics": [
        {"id": "roads", "description": "Dark roads absorb sunlight."},
        {"id": "trees", "description": "Trees give shade and cool the air."},
    ]
}
AGAIN = "The big trees on our street give us shade."
FILLER = "\n\n".join(f"Street {n} has a park 🌳, and it is cooler there." for n in range(1, 3))
TEXT = f"{AGAIN} Dark roads do not absorb sunlight.\n\n{FILLER}" + "".join(
    f"\n\n{AGAIN} Day {n} was warm. It reached {n}0 degrees." for n in range(3)
)
PICTURE = Flag("partly_read", "Page <b>2</b> is a picture.")


@pytest.fixture
def work(workspace, teacher):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Heat", Rubric.from_dict(RUBRIC)).id)
    others = [Essay(f"e{n}", f"Roads get hot in month {n}. Trees give shade.") for n in range(2)]
    work.intake.add([Essay("flagged", TEXT, flags=(PICTURE,)), *others])
    workspace.work()
    return work


@pytest.fixture
def id(work):
    return work.reviews.entries()[0].id


@pytest.fixture
def path(work, id):
    return f"/assignments/{work.id}/essays/{id}"


def press(page, selector):
    with page.expect_navigation():
        page.click(selector)


def test_overruling_gives_the_credit_keeps_what_was_typed_and_can_be_taken_back(page, work, id, path):
    page.goto(path)
    page.check("[name='score:trees'][value='1']")
    page.fill("#comment", "Not saved yet.")
    with page.expect_navigation():
        page.dblclick("[data-mark=slip] button")
    credit = work.reviews.get(id).scores["roads"].suggested
    assert f"roads: {credit:g} with it, 0 without." in page.inner_text(".notice.done")
    assert (page.get_attribute("#topic-1", "data-suggested"), page.locator(".mistaken").count()) == (f"{credit:g}", 0)
    press(page, "text=All 3 are fine, count them")
    press(page, "button:text-is('This is fine')")
    assert (work.reviews.get(id).flags, page.locator(".badge.warning").count()) == ((), 0)
    assert PICTURE.message in page.inner_text("#review")
    press(page, "text=Take it back >> nth=0")
    assert (page.locator(".mistaken").count(), page.input_value("#comment")) == (1, "Not saved yet.")
    assert work.reviews.get(id).marks == Marks()
    press(page, "#save")
    assert work.reviews.get(id).marks == Marks({"roads": 0, "trees": 1}, comment="Not saved yet.")


def test_a_notice_leads_to_its_passage_and_a_badge_to_its_notice(page, work, id, path):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="The check needs axe.").Axe()
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(path)

    def pointed():
        box = page.locator(".pointed").bounding_box()
        assert page.locator("#pointer").bounding_box()["height"] < box["y"] < 600
        return page.inner_text(".pointed"), page.get_attribute(".pointed", "data-sentence")

    page.focus(".passage >> nth=2")
    page.keyboard.press("Enter")
    assert pointed() == (AGAIN, "10")
    assert not [own["id"] for own in axe.run(page).response["violations"] if own["impact"] in ("serious", "critical")]
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert pointed() == (AGAIN, "0")
    page.keyboard.press("Escape")
    assert (page.is_visible("#pointer"), page.locator(".passage:focus").count()) == (False, 1)
    page.click(".passage >> nth=1")
    assert pointed() == (AGAIN, "7")
    page.click("#pointer >> text=Close")
    page.click("#text .badge.warning >> nth=0")
    assert pointed() == (AGAIN, "4")
    press(page, "#pointer button:has-text('count it')")
    assert [flag.kind for flag in work.reviews.get(id).flags].count("repetition") == 2
    press(page, "#save")
    assert work.reviews.get(id).marks.highlights == {}


def test_a_tab_from_before_does_not_bring_a_misconception_back(page, work, id, path):
    page.goto(path)
    other = page.context.new_page()
    other.goto(path)
    press(other, "[data-mark=slip] button")
    press(page, "#save")
    assert work.reviews.get(id).result.topics["roads"].misconceptions == ()


@pytest.mark.parametrize("rulings", ["", "[1]", '[{"kind": "off_topic", "passages": [{"start": 9, "end": 2}]}]'])
def test_a_bad_request_overrules_nothing(client, work, id, path, rulings):
    assert 400 <= client.post(f"{path}/overrule", data={"rulings": rulings}).status_code < 500
    assert work.reviews.get(id).overrulings == ()


def test_a_blind_test_keeps_flags_skips_what_was_seen_ends_and_lists_what_the_model_had_said(page, workspace, work, id):
    here, (_, opened, other) = f"/assignments/{work.id}", work.reviews.entries()
    said = work.reviews.get(id).scores["trees"].suggested
    page.goto(f"{here}/essays/{opened.id}")
    page.goto(f"{here}/learning")
    assert "table shows every suggested score" in page.inner_text("#blind")
    press(page, "text=Score a few essays blind")
    assert [entry.id for entry in work.reviews.entries() if entry.blind] == [id, other.id]
    assert page.locator("[data-mark=warning]").count() == len(work.reviews.get(id).flags) == 4
    press(page, "text=All 3 are fine, count them")
    assert not page.locator("[data-mark=slip], .level.suggested, .done .where").count()
    for scores, words in (("00", "2 to go"), ("22", "the last")):
        assert words in page.inner_text("#review")
        page.keyboard.type(scores)
        press(page, "#save")
    assert "The blind test is over" in page.inner_text(".notice.done")
    disagreement = f"trees: you gave 0, and the model had said {said:g}."
    assert disagreement in page.inner_text("#blind-essays")
    workspace.work()
    press(page, "#blind-essays a:has-text('flagged')")
    assert disagreement in page.inner_text("#was-blind")
    assert page.get_attribute("#topic-2", "data-suggested") == f"{said:g}"
    assert work.reviews.get(id).suggestion.topics["trees"].provisional


def test_enter_on_half_the_class_leaves_the_rest_as_it_was(page, workspace, classwork):
    first = {entry.id: entry.total for entry in classwork.reviews.entries()}
    page.goto(f"/assignments/{classwork.id}/review")
    for _ in range(5):
        with page.expect_navigation():
            page.keyboard.press("Enter")
    workspace.work()
    assert {entry.id: entry.total for entry in classwork.reviews.entries()} == first
    page.reload()
    assert "Your latest scores, in 5 essays, all agree with it" in page.inner_text("#learning")
