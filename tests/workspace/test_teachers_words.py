"""The teacher's own notes and comments, from the marks to every output."""

import html
import io
from dataclasses import replace

import docx
import pytest
from python_calamine import CalamineWorkbook

from rubricate import Essay, Rubric
from rubricate.essay import Span
from rubricate.exports.comments import comment_for
from rubricate.exports.word import word_document
from rubricate.exports.workbook import write_workbook
from rubricate.grading.clashes import find_clashes
from rubricate.grading.marks import PassageComment, as_it_counts
from rubricate.grading.rule import ONLY_CHECKED, held_back
from rubricate.report.handout import Handout
from rubricate.report.page import write_report
from rubricate.workspace import InputError, Marks

TEXT = "🌡🌡 Black asphalt soaks up the sun.\n\nTrees shade the <b>street</b> and cool it."
QUOTE, WORDS = "shade the <b>street", "Which <i>street</i>?"
START = TEXT.index(QUOTE)
SCORES = {"surfaces": 2, "plants": 2}
PASSAGES = {"a": PassageComment(START, START + len(QUOTE), WORDS, "plants")}


@pytest.fixture
def database():
    return None


@pytest.fixture
def save(workspace, empty):
    essay_id = empty.intake.add([Essay("e", TEXT)]).arrivals[0].essay_id
    workspace.work()
    return lambda marks, **options: empty.reviews.save(essay_id, empty.reviews.get(essay_id).version, marks, **options)


def test_a_note_is_not_filed_under_the_models_praise_or_sentence(save, rubric):
    result = save(Marks(SCORES, feedback={"plants": "Your units are wrong."})).result
    [item] = [item for item in result.feedback if item.topic == "plants"]
    assert (item.kind, item.start, item.source) == ("comment", None, "teacher")
    handout = Handout.of(result, rubric)
    assert [note.message for note in handout.grouped(handout.notes)["From your teacher"]] == [item.message]
    assert handout.html().count(item.message) == 1


def test_a_comment_on_a_passage_is_at_its_place_in_every_output(save, workspace, empty, rubric, tmp_path):
    review = save(Marks(SCORES, passages=PASSAGES))
    assert review.marks.passages == PASSAGES
    empty.releases.publish()
    result = workspace.student(empty.releases.issue_links()[0].token).page().result
    assert [(TEXT[item.start : item.end], item.message) for item in result.feedback if item.kind == "comment"] == [
        (QUOTE, WORDS)
    ]
    handout = Handout.of(result, rubric)
    assert "".join(piece.text for row in handout.paragraphs for piece in row if piece.comments) == QUOTE
    write_report(tmp_path / "report.html", [result], rubric)
    for page in (handout.html(), (tmp_path / "report.html").read_text()):
        after = page[page.index(' commented"') :]
        assert after.index(html.escape(QUOTE)) < after.index(html.escape(WORDS))
    assert html.escape(f"“{QUOTE}” plants: {WORDS}") in comment_for(handout, "utf-8")
    document = docx.Document(io.BytesIO(word_document(handout)))
    [comment] = [own for own in document.comments if own.author == "From your teacher"]
    marker = f'w:commentRange{{}}[@w:id="{comment.comment_id}"]'
    anchored = f"//w:t[preceding::{marker.format('Start')} and following::{marker.format('End')}]/text()"
    assert ("".join(document.element.xpath(anchored)), comment.text) == (QUOTE, f"plants: {WORDS}")
    write_workbook(tmp_path / "class.xlsx", [result], rubric)
    rows = (
        CalamineWorkbook.from_path(tmp_path / "class.xlsx")
        .get_sheet_by_name("Feedback", load_merged_cells=False)
        .to_python()
    )
    assert [WORDS, QUOTE] in [row[3:5] for row in rows]


def test_a_comment_silences_praise_of_its_sentence_and_outlasts_a_later_score_sheet(save, rubric):
    result = save(Marks(SCORES, feedback={"surfaces": "Why?"}, comment="See me.", passages=PASSAGES)).result
    assert [item.message for item in result.feedback] == ["See me.", WORDS, "Why?"]
    unsourced = {id: replace(found, source="checked") for id, found in result.topics.items()}
    assert as_it_counts(replace(result, topics=unsourced), rubric).feedback == result.feedback


def test_a_comment_follows_a_renamed_topic_and_must_lie_in_the_essay(save, empty, rubric):
    with pytest.raises(InputError, match="inside the essay"):
        save(Marks(passages={"a": PassageComment(0, 999, WORDS)}))
    essay = save(Marks(SCORES, passages=PASSAGES))
    renamed = rubric.model_dump()
    renamed["topics"][1]["id"] = "trees"
    empty.change_rubric(Rubric.from_dict(renamed), 0, renames={"plants": "trees"})
    assert empty.reviews.get(essay.id).marks.passages["a"].column == "trees"


@pytest.mark.parametrize(
    ("language", "note", "score", "written_at", "kinds"),
    [
        ("en", "This really covers the point well.", 0, 0, ["praise"]),
        ("en", "This really covers the point well.", 1, 2, []),
        ("en", "You nailed it.", 0, 2, ["stale"]),
        ("en", "Your units are wrong.", 2, 2, ["criticism"]),
        ("en", "Your units are wrong.", 0, 2, []),
        ("en", "This isn’t very clear.", 0, 2, []),
        ("en", "Mention trees as well, and be clear.", 0, 0, []),
        ("en", "A good start, but the trees are missing.", 0, 0, []),
        ("es", "Muy bien explicado.", 0, 0, ["praise"]),
        ("es", "No está bien explicado.", 0, 0, []),
        ("fr", "Très bien.", 0, 2, ["stale"]),
    ],
)
def test_a_note_that_contradicts_its_score_is_found(rubric, language, note, score, written_at, kinds):
    marks, rubric = (
        Marks({"plants": score}, feedback={"plants": note}),
        rubric.model_copy(update={"language": language}),
    )
    assert [clash.kind for clash in find_clashes(rubric, marks, {"plants": written_at})] == kinds


def test_a_score_from_elsewhere_that_contradicts_the_marks_holds_the_essay_back(save, empty, rubric):
    marks = Marks(SCORES, {"plants": (Span(START, START + 5),)}, {"plants": "Covers the point well."})
    save(marks)
    lowered = replace(marks, scores=SCORES | {"plants": 0})
    review = save(lowered, scores_alone=True)
    assert (review.marks, review.result.topics["plants"].score) == (lowered, 0)
    assert [entry.id for entry in empty.queue.entries()] == [review.id]
    assert empty.releases.publish() == 0
    assert held_back(save(lowered).result, rubric, ONLY_CHECKED) is None
