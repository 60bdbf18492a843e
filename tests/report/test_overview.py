from dataclasses import replace

import pytest
from python_calamine import CalamineWorkbook

from rubricate.exports import write_workbook
from rubricate.result import Agreement, TopicResult
from rubricate.rubric import Rubric


def cells(page, selector):
    return [" ".join(text.split()) for text in page.locator(f"#scores {selector} > :not(.priority)").all_inner_texts()]


def ids(page):
    return page.locator("#scores tbody tr:visible bdi").all_inner_texts()


def test_an_unscored_essay_is_not_a_zero(show, essays, rubric):
    page = show(essays, rubric)
    assert cells(page, "tbody tr:nth-child(1)") == [
        "e10 Seas warm. Fish swim. Heat expels algae.",
        "3 / 4 75%",
        "2",
        "1",
    ]
    assert cells(page, "tbody tr:nth-child(2)") == ["blank !", "–", "–", "–"]
    assert cells(page, "tfoot tr") == ["Class average", "50%", "1.5", "0.5"]
    assert page.locator("#missed bdi").all_inner_texts() == ["Algae", "Heat"]
    assert "The essay is empty." in page.inner_text("#review")
    assert "provisional" not in page.inner_text("body")


def test_sorting_puts_unscored_essays_last_both_ways(show, essays, rubric):
    page = show(essays, rubric)
    for column, order in [("Heat", "e9 e10 blank"), ("Heat", "e10 e9 blank"), ("Essay", "blank e9 e10")]:
        page.get_by_role("button", name=column).press("Enter")
        assert ids(page) == order.split()


def test_finding_and_filtering(show, essays, rubric):
    page = show(essays, rubric)
    page.fill("#find", "E")
    assert ids(page) == ["e10", "e9"]
    page.check("#only-flagged")
    assert ids(page) == ["e9"]
    page.fill("#find", "nobody")
    assert page.inner_text("#shown") == "No essay matches"
    page.fill("#find", "9")
    page.press("#find", "Enter")
    page.wait_for_selector("#essay-3")


def test_provisional_scores_are_marked_wherever_they_appear(show, result, rubric):
    page = show([result(heat=TopicResult(1, provisional=True), algae=TopicResult(2))], rubric)
    assert cells(page, "tbody tr") == ["e1 Ice melts.", "3* / 4 75%*", "1*", "2"]
    assert cells(page, "tfoot tr") == ["Class average", "75%*", "1.0*", "2.0"]
    assert page.inner_text("#average") == "75%*"
    assert "Average 1.0* / 2" in page.inner_text("#missed")
    assert "have not been compared" in page.inner_text("#trust")
    assert "provisional" in page.text_content("#essay-1 .sum")
    assert "Part · Provisional" in page.text_content("#essay-1-topic-1")


def test_a_partial_sum_is_never_called_a_total(show, result):
    topics = [
        {"id": "heat", "description": "Water warms.", "scale": {"min": 1, "max": 10}},
        {"id": "style", "description": "It reads well.", "manual": True},
    ]
    rubric = Rubric.from_dict({"topics": topics, "organization": {"scale": {"min": 1, "max": 4, "step": 1}}})
    page = show(
        [result(heat=TopicResult(7.25)), result("e2", heat=TopicResult(1), style=TopicResult(0, source="teacher"))],
        rubric,
    )
    assert cells(page, "thead tr")[1] == "Sum of scored topics"
    assert cells(page, "tbody tr:nth-child(1)") == ["e1 Ice melts.", "7.25 / 10 so far", "7.25", "✎", "–"]
    assert "Yours to score" in page.text_content("#essay-1-topic-2")
    assert "Your score" in page.text_content("#essay-2-topic-2")
    assert "No total until Organization is scored" in page.text_content("#essay-2 .sum")


def test_agreement_is_shown_with_its_advice(show, essays, rubric):
    agreement = {
        "heat": Agreement(60, 0.714, 0.8, "Good", "Check a few."),
        "algae": Agreement(2, None, None, "Too few scores", "Score more."),
    }
    rows = show(essays, rubric, agreement).locator("#trust tbody tr").all()
    assert [row.locator("td").all_inner_texts() for row in rows] == [
        ["Good", "80%", "0.71", "60", "Check a few."],
        ["Too few scores", "not measured", "not measured", "2", "Score more."],
    ]


def test_no_essays(show, rubric):
    assert "There are no essays" in show([], rubric).inner_text("body")


@pytest.mark.parametrize("organization", [{}, {"scale": {"min": 1, "max": 4}}])
def test_a_rubric_with_no_topics(show, result, organization):
    page = show([result()], Rubric.from_dict({"organization": organization}))
    page.get_by_role("link", name="e1").click()
    assert page.wait_for_selector(".text").inner_text().strip() == "Ice melts."


def test_the_overview_leads_with_the_essays_that_need_a_human(show, essays, rubric):
    page = show([replace(essay, priority=p) for essay, p in zip(essays, (0.2, 0.5, 0.7), strict=True)], rubric)
    assert page.locator("#overview h2").first.inner_text() == "Read these first"
    assert page.locator("#review ol a").all_inner_texts() == ["e9", "blank", "e10"]
    page.get_by_role("button", name="Priority").press("Enter")
    assert ids(page) == ["e9", "blank", "e10"]


def test_topics_that_move_together_are_named_in_the_report_and_the_workbook(show, result, rubric, tmp_path):
    results = [result(heat=TopicResult(n % 3), algae=TopicResult(n % 3)) for n in range(30)]
    assert "Heat and Algae (r = 1.00)." in show(results, rubric).inner_text("#entangled")
    write_workbook(tmp_path / "class.xlsx", iter(results), rubric)
    rows = (
        CalamineWorkbook.from_path(tmp_path / "class.xlsx")
        .get_sheet_by_name("Class", load_merged_cells=False)
        .to_python()
    )
    assert rows[-1][:2] == ["Scores move together", "Heat and Algae"]
