import html
import re

import pytest

from rubricate.rubric import Rubric
from rubricate.web.trends import AgreementSummary
from rubricate.workspace import AgreementHistory, AgreementRate, File, Marks

SCORES = {"surfaces": 2, "plants": 1, "machines": 0, "buildings": 1, "action": 2, "organization": 2.5}
TYPED = {f"score:{column}": str(score) for column, score in SCORES.items()}
TEXT = "🌡 Roads <b>soak</b> up the sun. Trees give shade. I like pizza."


def hidden(answer, *names):
    """The fields of a page that begin with these names, and the one that says how it was opened."""
    found = re.findall(r'name="([^"]*)" value="([^"]*)"', answer.text)
    return {name: html.unescape(value) for name, value in found if name.startswith(("opening", *names))}


@pytest.fixture
def essay(classwork):
    return classwork.queue.entries()[0]


@pytest.fixture
def path(classwork, essay):
    return f"/assignments/{classwork.id}/essays/{essay.id}"


@pytest.fixture
def scales(workspace, teacher):
    """One essay, and a rubric with every kind of scale."""
    topics = [
        {"id": "sun", "description": "Roads absorb sunlight."},
        {"id": "halves", "description": "Reads well.", "manual": True, "scale": {"max": 3, "step": 0.5}},
        {"id": "tens", "description": "Cites.", "manual": True, "scale": {"max": 10, "step": 1}},
        {"id": "free", "description": "Effort.", "manual": True, "scale": {"max": 100}},
    ]
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Scales", Rubric.from_dict({"topics": topics})).id)
    work.intake.upload([File("one.txt", TEXT.encode())])
    workspace.work()
    return work


def test_the_suggestion_that_was_on_screen_is_the_one_accepted(client, classwork, essay, path):
    shown = {f"shown:{column}": "2" for column in SCORES}
    client.post(path, data={**hidden(client.get(path)), "score:plants": "0", **shown})
    review = classwork.reviews.get(essay.id)
    assert review.checked
    assert review.marks == Marks(dict.fromkeys(SCORES, 2) | {"plants": 0})


def test_an_essay_with_a_score_missing_is_saved_but_not_finished(client, scales):
    [essay] = scales.queue.entries()
    typed = {"score:sun": "2", "score:halves": "1.5", "score:tens": "7", "score:free": ""}
    path = f"/assignments/{scales.id}/essays/{essay.id}"
    answer = client.post(path, data=hidden(client.get(path)) | typed)
    assert "To finish this essay, score free" in answer.text
    review = scales.reviews.get(essay.id)
    assert (review.checked, review.marks.scores["sun"]) == (False, 2)


@pytest.mark.parametrize("score", ["7", "nan", "two"])
def test_a_score_off_the_scale_loses_nothing(client, classwork, essay, path, score):
    answer = client.post(path, data={**hidden(client.get(path)), **TYPED, "score:plants": score, "comment": "Keep me."})
    assert answer.status_code == 422
    assert f"“{score}” is not on the scale" in answer.text
    assert "Keep me." in answer.text
    assert classwork.reviews.get(essay.id).marks == Marks()


def test_a_stale_tab_keeps_what_was_typed_and_overwrites_nothing(client, classwork, essay, path):
    opened = hidden(client.get(path))
    classwork.reviews.save(essay.id, essay.version, Marks({"plants": 2}, comment="First tab."))
    typed = {**opened, **TYPED, "comment": "Second tab.", "feedback:gone": "On a removed topic."}
    answer = client.post(path, data=typed)
    assert answer.status_code == 409
    assert all(words in answer.text for words in ("First tab.", "Second tab.", "On a removed topic."))
    assert classwork.reviews.get(essay.id).marks.comment == "First tab."


def test_skipped_essays_wait_until_last(client, classwork):
    seen, answer = [], client.get(f"/assignments/{classwork.id}/review")
    while skip := re.search(r'id="skip" class="button" href="([^"]+)"', answer.text):
        seen.append(answer.url.path.rpartition("/")[2])
        answer = client.get(skip[1])
    assert seen == [entry.id for entry in classwork.queue.entries()]
    assert "Only skipped essays are left" in answer.text


def test_nothing_of_the_model_reaches_a_blind_page(client, classwork):
    page = client.post(f"/assignments/{classwork.id}/learning/blind")
    assert "Blind scoring" in page.text
    preview = client.post(f"{page.url.path}/unsaved", data=TYPED)
    stale = client.post(page.url.path, data=TYPED)
    assert (preview.status_code, stale.status_code) == (200, 409)
    for answer in (page, preview, stale):
        assert not re.search(r'<mark|shown:|offered:|highlights:|data-suggested="[^"]|Chance|Check this', answer.text)


@pytest.mark.parametrize(
    ("essays", "earlier", "later", "said"),
    [(5, 0.5, 0.8, "No sure change"), (60, 0.5, 0.8, "Rising"), (60, 0.8, 0.5, "Falling")],
)
def test_a_change_is_named_only_when_the_numbers_bear_it(essays, earlier, later, said):
    runs = tuple(AgreementRate(essays, 5 * essays, share, 1) for share in (earlier, later))
    assert AgreementSummary(AgreementHistory(runs[0], {}, runs)).movement.startswith(said)


def test_every_scale_highlights_and_feedback_by_keyboard(page, scales):
    page.goto(f"/assignments/{scales.id}/review")
    assert page.inner_text("#text") == TEXT
    page.keyboard.type("2kh")
    before = page.locator(".chosen").all_inner_texts()
    for key in ("ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
    page.wait_for_selector("mark:has-text('pizza')")
    page.keyboard.type("f")
    page.keyboard.press("Control+a")
    page.keyboard.type("Just so: 1 of a kind.")
    page.keyboard.press("Escape")
    page.keyboard.type("j2,5" + "10" + "87.5")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Every essay is checked")
    (review,) = scales.reviews.all()
    assert review.marks.scores == {"sun": 2, "halves": 2.5, "tens": 10, "free": 87.5}
    assert [span.of(TEXT) for span in review.marks.highlights["sun"]] == [*before, "I like pizza."]
    assert review.marks.feedback == {"sun": "Just so: 1 of a kind."}


def test_by_pointer_the_feedback_follows_the_score(page, classwork, essay, path):
    page.goto(path)
    page.check("[name='score:buildings'][value='1']")
    page.wait_for_function("() => document.getElementById('words-topic-4').value.includes('layout matters')")
    page.locator("[data-sentence='1']").dispatch_event("click")
    with page.expect_navigation():
        page.click("#save")
    marks = classwork.reviews.get(essay.id).marks
    assert (marks.scores["buildings"], list(marks.highlights), marks.feedback) == (1, ["buildings"], {})


def test_what_was_on_screen_is_kept_though_the_model_moved_on(client, workspace, classwork, essay, path):
    opened = hidden(client.get(path), "seen")
    shown = classwork.reviews.get(essay.id).suggestion
    for n, other in enumerate(classwork.queue.entries()[1:4]):
        classwork.reviews.save(other.id, other.version, Marks(dict.fromkeys(SCORES, n % 2 + 1)))
    workspace.work()
    assert classwork.reviews.get(essay.id).suggestion.topics != shown.topics
    client.post(path, data=opened | TYPED)
    workspace.work()
    kept = classwork.reviews.get(essay.id).suggestion
    assert (kept.topics, kept.organization, kept.sentences) == (shown.topics, shown.organization, shown.sentences)


def test_a_students_other_attempts_are_deleted_only_when_asked(client, scales):
    scales.intake.upload([File("one.txt", b"A second try.")])
    scales.intake.upload([File("one.txt", b"A third try."), File("two.txt", b"Someone else.")])
    first, second, third, other = scales.reviews.entries()
    scales.roster.answer({own.student_id: first.student_id for own in (second, third)})
    path = f"/assignments/{scales.id}/essays/{{}}/delete"
    assert "2 other attempts" in client.get(path.format(first.id)).text
    client.post(path.format(third.id), data={"sure": "on"})
    assert [entry.id for entry in scales.reviews.entries()] == [second.id, other.id]
    client.post(path.format(first.id), data={"sure": "on", "wholly": "on"})
    assert [entry.id for entry in scales.reviews.entries(every_attempt=True)] == [other.id]


def test_accepting_does_not_reword_the_feedback(client, classwork, essay, path):
    fields = hidden(client.get(path), "shown:", "seen", "offered:")
    client.post(path, data=fields)
    offered = {line for name, value in fields.items() if name.startswith("offered:") for line in value.splitlines()}
    assert {item.message for item in classwork.reviews.get(essay.id).result.feedback} == offered
