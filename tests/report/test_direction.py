import io

import docx
import pytest
from lxml import html

import rubricate
from rubricate.errors import ignore
from rubricate.exports.comments import comment_for, reads_the_same
from rubricate.exports.word import word_document
from rubricate.languages.direction import direction
from rubricate.report.handout import Handout

OPENS_IN_LATIN = "NASA تقول إن ارتفاع حرارة الماء يضر المرجان (2023)."
ESSAY = f"{OPENS_IN_LATIN}\n\nThis paragraph is in English."


@pytest.fixture(scope="module")
def handout():
    topic = {"id": "heat", "title": "الحرارة", "description": "ارتفاع حرارة الماء يضر المرجان كثيرا."}
    rubric = rubricate.Rubric.from_dict({"topics": [topic]})
    return Handout.of(rubricate.train([], rubric, encoder="none", notify=ignore).assess([ESSAY])[0], rubric)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [(OPENS_IN_LATIN, "rtl"), ("שלום is how they greet you.", "ltr"), ("They say שלום.", "auto"), ("", "auto")],
)
def test_most_of_the_words_decide(text, wanted):
    assert direction(text) == wanted


def test_each_paragraph_of_a_page_runs_its_own_way(handout):
    assert html.fromstring(handout.html()).xpath("//div[@class='text']/p/@dir") == ["rtl", "auto"]


def test_word_is_told_the_direction_of_each_paragraph_and_run(handout):
    *_, arabic, english = docx.Document(io.BytesIO(word_document(handout))).paragraphs
    assert [bool(own._p.xpath("w:pPr/w:bidi")) for own in (arabic, english)] == [True, False]
    assert [(run.text, run.font.rtl) for run in arabic.runs if run.text] == [("NASA", None), (OPENS_IN_LATIN[4:], True)]


def test_points_after_a_name_are_not_turned_round(handout):
    paragraphs = docx.Document(io.BytesIO(word_document(handout))).paragraphs
    line, comment = next(own for own in paragraphs if " / 2" in own.text), comment_for(handout, "utf-8")
    assert not line._p.xpath("w:pPr/w:bidi")
    assert line.text.startswith("الحرارة\u200e: ")
    assert "الحرارة\u200e: " in comment
    assert reads_the_same(comment, comment)
