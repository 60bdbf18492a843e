import pytest

from rubricate.essay import Flag, Span
from rubricate.result import Agreement, TopicResult
from rubricate.rubric import Rubric

PHONE = {"width": 320, "height": 640}


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def focused(page):
    return page.locator(":focus").text_content()


@pytest.mark.parametrize(
    ("text", "paragraphs", "span", "expected"),
    [
        ("I like 🌋 a lot. Lava is hot.", [(0, 28)], Span(16, 28), "Lava is hot."),
        ("Ice melts.\r\n\r\nSeas rise.", [(0, 10), (14, 24)], Span(14, 24), "Seas rise."),
        ("So. The \x00rst \ud83cask", [(0, 17)], Span(4, 17), "The \ufffdrst \ufffdask"),
    ],
    ids=["emoji", "windows line ends", "damaged"],
)
def test_exactly_the_evidence_is_highlighted(show, result, rubric, text, paragraphs, span, expected):
    page = show([result(text=text, paragraphs=paragraphs, heat=TopicResult(2, evidence=(span,)))], rubric)
    assert texts(page, "mark") == [expected]
    assert page.locator(".text p").count() == len(paragraphs)


def test_text_stays_text(show, result):
    odd = "</script><blink>\"'&amp; {{ 7 * 7 }} <!--"
    topic = {"id": odd, "description": odd, "levels": {odd: 1, "No": 0}}
    rubric = Rubric.from_dict({"prompt": odd, "language": odd, "topics": [topic]})
    scores = {odd: TopicResult(1, evidence=(Span(0, 5),))}
    essay = result(odd, odd, flags=(Flag(odd, odd, 3, 12),), extra={odd: odd}, **scores)
    page = show([essay], rubric, {odd: Agreement(1, 0, 0, odd, odd)}, at="#essay-1-topic-1")
    assert page.locator("blink").count() == 0
    for place in (".prompt", ".essay h1", ".text p", ".extra dt", ".extra dd", ".flag bdi", "#stepper-name"):
        assert texts(page, place) == [odd]


def test_right_to_left_text(show, result):
    rubric = Rubric.from_dict({"language": "ar", "topics": [{"id": "heat", "description": "الماء دافئ."}]})
    page = show([result(text="الماء دافئ.", heat=TopicResult(2, evidence=(Span(0, 11),)))], rubric)
    assert page.locator(".text p:dir(rtl):lang(ar)").count() == 1


def test_a_shared_sentence_names_both_topics(show, essays, rubric):
    badges = show(essays, rubric, at="#essay-1").locator("mark.shared a").all()
    assert [badge.get_attribute("aria-label") for badge in badges] == ["Evidence for Heat", "Evidence for Algae"]
    assert [badge.get_attribute("data-badge") for badge in badges] == ["1", "2"]


def test_the_keyboard_leads_to_the_evidence_and_back(show, essays, rubric):
    page = show(essays, rubric)
    page.locator("#scores").get_by_role("link", name="e10").press("Enter")
    page.wait_for_selector("#essay-1")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert texts(page, "mark.selected") == ["Seas warm.", "Heat expels algae."]
    assert focused(page) == "Seas warm."
    page.keyboard.press("Enter")
    assert texts(page, "mark.current") == ["Heat expels algae."]
    page.keyboard.press("Escape")
    assert "Heat" in focused(page)
    assert texts(page, "mark.selected") == []
    page.keyboard.press("ArrowRight")
    assert "This essay has no text." in page.wait_for_selector("#essay-2").inner_text()
    page.keyboard.press("Escape")
    page.wait_for_selector("#overview")
    assert focused(page) == "blank"


def test_next_follows_the_tables_order_and_keeps_the_topic(show, essays, rubric):
    page = show(essays, rubric)
    page.get_by_role("button", name="Heat").click()
    page.click("#scores [href='#essay-3-topic-1']")
    page.wait_for_selector("#essay-3")
    assert page.get_by_role("link", name="Previous essay").is_disabled()
    page.get_by_role("link", name="Next essay").click()
    page.wait_for_selector("#essay-1")
    assert texts(page, "mark.current") == ["Seas warm."]


def test_back_leaves_an_essay_in_one_step_and_returns_to_its_row(show, result, rubric):
    page = show([result(f"e{n}", heat=TopicResult(0)) for n in range(1, 61)], rubric)
    page.get_by_role("link", name="e50").click()
    page.click("#essay-50-topic-1")
    assert page.inner_text("#stepper-count") == "No sentences to show"
    page.click("#essay-50-topic-2")
    page.go_back()
    page.wait_for_selector("#overview")
    assert focused(page) == "e50"
    assert 0 < page.locator(":focus").bounding_box()["y"] < page.viewport_size["height"]


def test_a_flag_leads_to_its_passage(show, essays, rubric):
    page = show(essays, rubric, at="#essay-3")
    page.get_by_role("link", name="Show the passage").click()
    assert focused(page) == "I like pizza."


@pytest.mark.parametrize("start", [0, 3289])
@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "wide"])
def test_an_address_opens_on_its_evidence(show, result, rubric, start, viewport):
    essay = result(text="Fish swim. " * 300, algae=TopicResult(2, evidence=(Span(start, start + 10),)))
    page = show([essay], rubric, at="#essay-1-topic-2", viewport=viewport)
    page.screenshot()  # waits for a frame, and so for any scrolling of the browser's own
    assert page.locator("#pager").bounding_box()["height"] < page.locator("mark").bounding_box()["y"]
    assert page.locator("mark").bounding_box()["y"] < page.locator("#stepper").bounding_box()["y"]


@pytest.mark.parametrize("topics", [1, 40])
@pytest.mark.parametrize("at", ["", "#essay-1-topic-1"])
def test_nothing_is_wider_than_a_phone(show, result, topics, at):
    word = "long" * 30
    rubric = Rubric.from_dict({"topics": [{"id": f"{word}{n}", "description": word} for n in range(topics)]})
    scores = {topic.id: TopicResult(1, evidence=(Span(0, 120),)) for topic in rubric.topics}
    essay = result(word, word, flags=(Flag("odd", word),), extra={word: word}, **scores)
    page = show([essay], rubric, {f"{word}0": Agreement(9, 0.5, 0.5, "Fair", word)}, at=at, viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_print_has_every_essay_with_highlights_that_need_no_colour(show, essays, rubric):
    page = show(essays, rubric)
    page.fill("#find", "e9")
    page.emulate_media(media="print")
    assert page.locator(".essay:visible").count() == page.locator("#scores tbody tr:visible").count() == 3
    underlines = page.locator("#essay-1 mark").evaluate_all("all => all.map(m => getComputedStyle(m).borderBottom)")
    assert underlines == ["1px solid rgb(0, 0, 0)", "4px double rgb(0, 0, 0)"]


def test_printing_one_essay_shows_nothing_of_the_others(show, essays, rubric):
    page = show(essays, rubric, at="#essay-3")
    page.evaluate("() => { window.print = () => {} }")
    page.get_by_role("button", name="Print this essay").click()
    page.emulate_media(media="print")
    assert texts(page, "h1:visible") == ["e9"]


def test_without_scripts_everything_is_on_one_page(show, essays, rubric):
    page = show(essays, rubric, java_script_enabled=False)
    assert texts(page, "h1:visible") == ["Class overview", "e10", "blank", "e9"]
