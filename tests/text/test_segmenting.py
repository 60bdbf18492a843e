import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.essay import Span
from rubricate.text.document import segment, tidy
from rubricate.text.sentences import LONGEST_SENTENCE
from rubricate.text.words import split_words


def cut(text, language="en"):
    return [[span.of(text) for span in paragraph] for paragraph in segment(text, language)]


@pytest.mark.parametrize(
    "marked",
    [
        "1) Heat rises. |2) Cold sinks.",
        "1. Heat rises. |2. Cold sinks.",
        "We waited .... |Nothing moved .. |Then it fell.",
        "Diaz et al. tested metals, e.g. tin and zinc. |Both bent.",
        "I like 🌋 a lot. |Lava is hot.",
        "It fell.|Then it broke.|it was sad.",
        "it rolled 3.5 m. |then it fell. |why? |nobody knows",
        "It fell . |then it broke .",
        'He said "It is hot. |Very hot." |We left.',
        'He said "it is hot. |Nobody closed the quote. |We left.',
        '"Why?" she asked. |Nobody knew.',
        'It says "cars are bad."(Source 3) |I agree.',
        "It bent (see fig. 3. It is clear) at once. |We stopped.",
        "An open ( bracket. |It never closes.",
        "See eq. 2 on nasa.gov for more. |Mr. Li did.",
        "It was 85 degrees F. |Coral died.",
        "天气很热。|珊瑚变白了！|好",
        "पानी गरम है। |मूंगा सफ़ेद है।",
        "هل الماء حار؟ |نعم هو حار.",
    ],
)
def test_sentences(marked):
    assert cut(marked.replace("|", "")) == [[part.strip() for part in marked.split("|")]]


def test_a_regional_language_code_keeps_its_abbreviations():
    assert cut("Vino el Sr. Gómez. Todo bien. La cama es buena.", "es-MX") == [
        ["Vino el Sr. Gómez.", "Todo bien.", "La cama es buena."]
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Ice melts.\nSeas rise.", 2),
        ("My Title\nIce melts.", 2),
        ("results\nthe cart sped up.", 2),
        ("The causes are\n- heat\n- acid", 3),
        ("The pendulum\nswings more\nslowly now.", 1),
    ],
)
def test_paragraphs(text, count):
    assert len(cut(text)) == count


def test_windows_line_ends_keep_their_offsets():
    assert segment("Ice melts.\r\n\r\nSeas rise.", "en") == [[Span(0, 10)], [Span(14, 24)]]


@pytest.mark.parametrize("width", [50, 72, 80, 100])
def test_hard_wrapping_changes_no_sentence_or_paragraph(width, new_essays):
    for essay in new_essays:
        paragraphs = essay.text.split("\n\n")
        if not any("\n" in paragraph for paragraph in paragraphs):
            wrapped = "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs)
            assert [list(map(tidy, paragraph)) for paragraph in cut(wrapped)] == cut(essay.text)


@pytest.mark.parametrize("text", ["the water got hot and the coral was sad " * 200, "珊瑚" * 3000, "a" * 5000])
def test_a_run_on_is_cut_into_clauses_and_none_of_it_is_lost(text):
    [clauses] = cut(text)
    assert max(map(len, clauses)) <= LONGEST_SENTENCE
    assert "".join(clauses).replace(" ", "") == text.replace(" ", "")


pieces = st.sampled_from(
    [*".!?\"'()\n\r\t ,;”。\x00\x1c\x85\ud800\u200b🌋", "Heat", "it", "e.g.", "3.5", "1)", "İß", ". "]
)


@given(st.lists(pieces | st.text(max_size=4), max_size=60).map("".join))
def test_spans_are_in_order_trimmed_and_cover_the_text(text):
    spans = [span for paragraph in segment(text, "en") for span in paragraph]
    bounds = [bound for span in spans for bound in (span.start, span.end)]
    assert bounds == sorted(bounds)
    assert all(span.of(text) == span.of(text).strip() != "" for span in spans)
    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())


def test_tidy_text_is_what_a_reader_sees():
    assert tidy("The ﬁrst\u200b\r\n ﬂask") == "The first flask"


def test_words():
    assert split_words("Él paid $30, 珊瑚白") == ("él", "paid", "$", "30", "珊瑚", "瑚白", "白")
