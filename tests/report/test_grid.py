import io
import re
from collections import Counter
from dataclasses import replace

import docx
import pytest

import rubricate
from rubricate.errors import ignore
from rubricate.essay import Span
from rubricate.exports.word import word_document
from rubricate.grading.marks import Marks, merge
from rubricate.report.comparison import Comparison
from rubricate.report.handout import Handout

SLIPS = "\n\nStudents dont sleep enough becuase <b>school</b> starts so early, and they pay for it in every lesson."


@pytest.fixture(scope="module")
def results(first_pass, arguments):
    return first_pass.assess(essay.text for essay in arguments)


@pytest.fixture(scope="module")
def careless(first_pass, arguments):
    return first_pass.assess([arguments[0].text + SLIPS])[0]


def advice(result, id):
    [item] = (item for item in result.feedback if item.topic == id)
    return item


@pytest.mark.parametrize("score", [1, 2, 3, 4])
def test_feedback_follows_the_score_that_counts(score, grid, results):
    result = merge(grid, results[1], Marks(dict.fromkeys(grid.scales, score)))
    for topic in grid.topics:
        item = advice(result, topic.id)
        quoted = [level for level, words in sorted(topic.descriptors.items()) if words in item.message]
        assert quoted == [level for level in (score, score + 1) if 1 < level <= 4]
        assert (item.kind == "strength") == (score == 4)


def test_a_sentence_has_at_most_two_badges_on_a_students_page(grid, results):
    assert max(max(Counter(span for t in r.topics.values() for span in t.evidence).values()) for r in results) > 2
    for result in results:
        marks = re.findall(r"<mark.*?</mark>", Handout.of(result, grid).html(), re.DOTALL)
        assert max(mark.count('class="badge') for mark in marks) <= 2


def test_a_student_sees_a_topics_best_passages_and_all_that_the_teacher_marked(grid, results):
    result = max(results, key=lambda own: len(own.sentences))
    spans = tuple(Span(own.start, own.end) for own in result.sentences[::2])
    suggested = replace(
        result, topics={**result.topics, "evidence": replace(result.topics["evidence"], evidence=spans)}
    )

    def shown(own):
        pieces = (piece for row in Handout.of(own, grid).paragraphs for piece in row)
        return sum("evidence" in [column.id for column in piece.topics] for piece in pieces)

    assert shown(suggested) == 3
    assert shown(merge(grid, result, Marks(highlights={"evidence": spans}))) == len(spans)


def test_corrections_are_marked_in_every_format_and_the_text_stays_the_students(grid, careless, tmp_path):
    handout = Handout.of(careless, grid)
    rubricate.write_report(tmp_path / "report.html", [careless], grid)
    for page in (handout.html(), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert 'data-fix="because">becuase</u>' in page
        assert "<b>school" not in page
    document = docx.Document(io.BytesIO(word_document(handout)))
    assert document.paragraphs[-1].text == SLIPS.strip()
    assert {"Spelling: because", "Punctuation: don't"} <= {comment.text for comment in document.comments}


def test_a_highlight_that_cuts_a_slip_in_two_loses_no_text(grid, careless):
    cut = careless.text.index("becuase") + 3
    handout = Handout.of(merge(grid, careless, Marks(highlights={"style": (Span(cut, cut + 20),)})), grid)
    runs = [run for piece in handout.paragraphs[-1] for run in piece.runs]
    assert "".join(text for text, _ in runs) == SLIPS.strip()
    assert [slip.replacement for _, slip in runs if slip].count("because") == 1


def test_a_teacher_who_empties_a_topics_feedback_removes_its_corrections(grid, careless):
    assert not Handout.of(merge(grid, careless, Marks(feedback={"conventions": ""})), grid).corrected
    assert Handout.of(merge(grid, careless, Marks(feedback={"conventions": "Proofread."})), grid).corrected


def test_a_rubric_that_does_not_ask_about_slips_marks_none(grid, careless):
    moves = grid.model_copy(update={"topics": grid.topics[:2]})
    [result] = rubricate.train([], moves, notify=ignore).assess([careless.text])
    assert not Handout.of(result, moves).corrected


def test_the_report_says_how_each_topic_is_scored(grid, results, tmp_path):
    rubricate.write_report(tmp_path / "report.html", results[:1], grid)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Scored as a move: thesis" in page
    assert all(reason.message in page for reason in results[0].topics["style"].reasons)


def test_a_grid_alone_takes_no_essay_for_off_topic(grid):
    text = (
        "My cousin trains horses on a ranch outside town. Every morning she hauls buckets, mends fences and brushes "
        "the mares before sunrise. Last winter a foal was born during a blizzard, and she slept beside it in the barn."
    )
    [result] = rubricate.train([], grid, notify=ignore).assess([text])
    assert not result.flags


def test_advice_that_is_printed_for_a_draft_names_its_topic_and_place(grid, results):
    draft = merge(grid, results[1], Marks({"thesis": 2}))
    item = advice(draft, "thesis")
    [line] = (line for line in Comparison.of(results[0], draft, grid).lines() if line.endswith(item.message))
    assert line.startswith(f"  - “{draft.text[item.start : item.start + 20]}")
    assert f"” Thesis: {item.message}" in line
