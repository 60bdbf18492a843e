import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate import Rubric
from rubricate.encoders.encoder import NoEncoder
from rubricate.errors import ignore
from rubricate.essay import PARAGRAPH_FUNCTIONS, SENTENCE_FUNCTIONS, Essay, LabelledSpan
from rubricate.model import archive
from rubricate.organization.labelling import RuleLabeller, has_cues
from rubricate.scoring import Corpus
from rubricate.text.document import read_documents

INTRODUCTION = "Have you ever been locked out of a building? I believe our library should stay open late."
POINT = "First, students need a quiet library after practice. For example, my brother studies in a laundromat."
OBJECTION = "Some people say that late hours cost too much. However, volunteers could run the assignments."
CONCLUSION = "In conclusion, the library should stay open late. Everyone would gain."
PARTS = [INTRODUCTION, POINT, OBJECTION, CONCLUSION]
ESSAY = "\n\n".join(PARTS)
LABELS = ("lead", "thesis", "main_idea", "support", "rebuttal", "rebuttal", "conclusion", "conclusion")


def read(*texts, language="en"):
    return read_documents(texts, language, NoEncoder())


def fit(marks=(), copies=0, language="en", prompt=None):
    """`marks` gives a label, or None, for each sentence of ESSAY."""
    [document] = read(ESSAY)
    spans = [LabelledSpan(s.start, s.end, mark) for s, mark in zip(document.spans, marks, strict=False) if mark]
    rubric = Rubric(language=language, prompt=prompt, organization={})
    essay = Essay("marked", ESSAY, functions=tuple(spans))
    return RuleLabeller.fit(Corpus(rubric, NoEncoder(), [essay] * copies, [document] * copies, notify=ignore))


def label(*paragraphs, language="en", prompt=None):
    return fit(language=language, prompt=prompt).label(read("\n\n".join(paragraphs), language=language))[0]


def test_an_argument_is_labelled_with_no_training():
    structure = label(*PARTS)
    assert structure.sentences == LABELS
    assert structure.paragraphs == ("introduction", "body", "rebuttal", "conclusion")


@pytest.mark.parametrize("text", [" ".join(PARTS), "\n".join(read(ESSAY)[0].sentences)])
def test_paragraph_breaks_are_not_needed(text):
    assert label(text).sentences == LABELS


def test_frames_add_no_part_to_the_essay():
    structure = label("Dear Mayor,", INTRODUCTION, POINT, "Sincerely,")
    assert structure.sentences == ("transition", *LABELS[:4], "transition")
    assert structure.paragraphs == ("introduction", "introduction", "body", "body")


def test_an_essay_that_stops_on_a_point_has_no_conclusion():
    last = "Another reason is that the buses run until ten. The last one stops outside."
    assert "conclusion" not in label(INTRODUCTION, POINT, OBJECTION, last).sentences


@pytest.mark.parametrize("paragraphs", [["It rained."], [POINT, "Second, the desks are new. They came in May."]])
def test_no_thesis_is_invented(paragraphs):
    assert not {"thesis", "conclusion"} & set(label(*paragraphs).sentences)


def test_parts_are_found_in_the_wrong_place():
    structure = label(CONCLUSION, POINT, INTRODUCTION, OBJECTION)
    assert structure.paragraphs == ("conclusion", "body", "introduction", "rebuttal")
    assert structure.sentences[5] == "thesis"


def test_headings_tell_the_parts_of_a_lab_report():
    structure = label(
        "Pendulums",
        "The purpose of this lab was to find what sets the period.",
        "Method",
        "We timed ten swings of a weight on each of four strings.",
        "Conclusion",
        "The longer the string was, the longer each swing took.",
    )
    assert (structure.sentences[1], structure.sentences[-1]) == ("thesis", "conclusion")


def test_a_sentence_that_restates_the_prompt():
    prompt = "Have you ever been locked out of a building?"
    assert label(*PARTS, prompt=prompt).sentences[:2] == ("prompt", "thesis")


def test_spanish_cues_work_with_or_without_accents():
    structure = label(
        "¿Alguna vez te has quedado fuera? Creo que la biblioteca debería abrir de noche.",
        "Algunos dicen que cuesta mucho. Sin embargo, hay voluntarios.",
        "En conclusion, conviene abrirla.",
        language="es-MX",
    )
    assert structure.sentences == ("lead", "thesis", "rebuttal", "rebuttal", "conclusion")


def test_a_language_without_cues_is_labelled_by_position_and_similarity():
    assert has_cues("es-MX")
    assert not has_cues("de")
    structure = label(
        "Viele lernen abends. Unsere Bibliothek braucht längere Öffnungszeiten.",
        "Zu Hause ist es laut. Geschwister spielen nebenan.",
        "Busse fahren bis zehn. Die Haltestelle liegt nah.",
        "Darum braucht unsere Bibliothek längere Öffnungszeiten.",
        language="de",
    )
    assert structure.paragraphs == ("introduction", "body", "body", "conclusion")


def test_marks_overrule_the_rules_once_there_are_enough():
    marks = (*LABELS[:5], "solution", *LABELS[6:])
    assert fit(marks, 1).label(read(ESSAY))[0].sentences == LABELS
    assert fit(marks, 40).label(read(ESSAY))[0].sentences == marks


@pytest.mark.parametrize("kinds", [{"thesis"}, {"thesis", "conclusion"}])
def test_unmarked_sentences_teach_nothing(kinds):
    marks = [mark if mark in kinds else None for mark in LABELS]
    assert fit(marks, 40).label(read(ESSAY))[0].sentences == LABELS


@pytest.fixture(scope="module")
def learned():
    return fit(LABELS, 5, prompt="Should the library stay open late?")


def test_a_saved_labeller_gives_the_same_labels(learned, tmp_path):
    archive.write_archive(tmp_path / "model", {"labeller": learned})
    documents = read(ESSAY, POINT)
    assert archive.read_archive(tmp_path / "model")["labeller"].label(documents) == learned.label(documents)


@given(st.lists(st.sampled_from([*PARTS, "Conclusion", "Dear Mayor,", "Thanks.", "?"]) | st.text(), max_size=9))
def test_any_text_gets_a_label_for_each_part(learned, paragraphs):
    documents = [document for document in read("\n\n".join(paragraphs)) if len(document)]
    for labeller in (fit(), learned):
        for document, structure in zip(documents, labeller.label(documents), strict=True):
            assert len(structure.sentences) == len(document)
            assert len(structure.paragraphs) == len(structure.frames) == len(document.paragraphs)
            assert set(structure.sentences) <= set(SENTENCE_FUNCTIONS)
            assert set(structure.paragraphs) <= set(PARAGRAPH_FUNCTIONS)
            assert None in structure.frames
