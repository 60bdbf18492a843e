from rubricate.essay import Flag, Span
from rubricate.grading.scorecard import columns_of
from rubricate.report.highlights import highlight
from rubricate.result import TopicResult


def cut(result, rubric):
    return [
        [(piece.text, *(topic.id for topic in piece.topics), *piece.flags) for piece in paragraph]
        for paragraph in highlight(result, columns_of(rubric))
    ]


def test_overlapping_evidence_and_flags_are_cut_at_every_edge(result, rubric):
    essay = result(
        text="abcdef",
        heat=TopicResult(2, evidence=(Span(0, 3),)),
        algae=TopicResult(2, evidence=(Span(2, 5),)),
        flags=(Flag("damaged", "Damaged."), Flag("copied", "Copied.", 4, 6)),
    )
    assert cut(essay, rubric) == [[("ab", "heat"), ("c", "heat", "algae"), ("d", "algae"), ("e", "algae", 2), ("f", 2)]]


def test_evidence_continues_across_paragraphs(result, rubric):
    essay = result(text="ab\n\ncd", paragraphs=[(0, 2), (4, 6)], heat=TopicResult(2, evidence=(Span(1, 5),)))
    assert cut(essay, rubric) == [[("a",), ("b", "heat")], [("c", "heat"), ("d",)]]


def test_text_outside_every_paragraph_is_kept(result, rubric):
    assert cut(result(text="Title\nBody. End", paragraphs=[(6, 11)]), rubric) == [[("Title",)], [("Body. End",)]]


def test_blank_text_has_no_paragraphs(result, rubric):
    assert cut(result(text=" \n"), rubric) == []
