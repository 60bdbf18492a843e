from dataclasses import replace

import pytest

from rubricate.essay import Span
from rubricate.report.outline import Outline
from rubricate.result import Gap, OrganizationResult, Paragraph, Reason, Sentence, TopicResult
from rubricate.rubric import Rubric

TEXT = "Ice\n\n🌋 Look. Ice melts.\n\nSo it goes. Yes."
HEAT = {"id": "heat", "description": "Water warms."}
SCALE = {"scale": {"min": 1, "max": 4, "step": 0.5}}


@pytest.fixture
def argued(result):
    sentences = [(0, 3, "thesis"), (5, 12, "lead"), (13, 23, "thesis"), (25, 36, "conclusion"), (37, 41, "conclusion")]
    return replace(
        result(text=TEXT, heat=TopicResult(2, evidence=(Span(13, 23),))),
        sentences=tuple(Sentence(*sentence, {}) for sentence in sentences),
        paragraphs=(
            Paragraph(0, 3, "introduction", "title"),
            Paragraph(5, 23, "introduction"),
            Paragraph(25, 41, "conclusion"),
        ),
        organization=OrganizationResult(
            2.5,
            reasons=(Reason("links", "Linked.", 0.1), Reason("order", "<b>Jumbled.", -0.4), Reason("flow", "No.", 0)),
            gaps=(Gap("no_paragraphs", "Break it."), Gap("early_conclusion", "Move it.", 25, 41)),
            caveat="No cues.",
        ),
    )


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_title_is_not_an_introduction_and_a_run_is_listed_once(argued):
    sections = [(each.heading.name, *(point.detail for point in each.points)) for each in Outline.of(argued).sections]
    assert sections == [("Title",), ("Introduction", "Ice melts."), ("Conclusion", "So it goes.")]


def test_entries_lead_to_their_passages_by_keyboard(show, argued):
    page = show([argued], Rubric.from_dict({"topics": [HEAT], "organization": SCALE}), at="#essay-1")
    assert texts(page, ".text p") == TEXT.split("\n\n")
    for entry, passage in (("sentence-3", "Ice melts."), ("gap-2", "So it goes. Yes."), ("paragraph-1", "Ice")):
        page.locator(f"#essay-1-{entry} > a").press("Enter")
        assert texts(page, ".current") == texts(page, ":focus") == [passage]
        page.keyboard.press("Escape")
        assert page.locator(f"#essay-1-{entry} > a:focus").count() == 1


def test_the_score_has_its_reasons_and_selects_the_key_sentences(show, argued):
    page = show([argued], Rubric.from_dict({"organization": SCALE}), at="#essay-1-topic-1")
    assert texts(page, ".outline .score") == ["2.5 / 4"]
    assert texts(page, ".reasons li") == ["−0.40 <b>Jumbled.", "+0.10 Linked."]
    assert texts(page, ".caveat") == ["No cues."]
    assert texts(page, "mark.selected") == ["Ice melts.", "So it goes."]


def test_with_no_scale_there_is_structure_and_no_score(show, argued):
    phone = {"width": 320, "height": 640}
    page = show([argued], Rubric.from_dict({"organization": {}}), at="#essay-1-sentence-3-text", viewport=phone)
    assert page.locator(".score, .reasons").count() == 0
    assert texts(page, ".current") == ["Ice melts."]
    assert page.evaluate("document.documentElement.scrollWidth") == phone["width"]


def test_the_overview_counts_essays_with_each_gap(show, argued, result):
    twice = replace(argued, organization=OrganizationResult(gaps=(Gap("early_conclusion", "Move it.", 5, 23),) * 2))
    page = show([argued, twice, result(text="")], Rubric.from_dict({"organization": {}}))
    assert texts(page, "#lacking .name") == ["Conclusion before the end", "No paragraph breaks"]
    assert texts(page, "#lacking .detail") == ["2 of 2", "1 of 2"]


def test_a_rubric_without_organization_has_no_outline(show, argued, rubric):
    assert show([argued], rubric).locator(".outline, .tag, #lacking").count() == 0
