import numpy as np
import pytest

from rubricate.essay import Span
from rubricate.feedback.gaps import find_gaps
from rubricate.languages import phrases_for
from rubricate.text.document import Document, Structure, consecutive

OPENING = "introduction: lead thesis"
BODY = "body: main_idea support support"
CLOSING = "conclusion: conclusion conclusion"


def gaps(*paragraphs):
    """Each paragraph is "role: functions". Each sentence is one character, so offsets count sentences."""
    roles = tuple(paragraph.partition(":")[0] for paragraph in paragraphs)
    groups = [paragraph.split()[1:] for paragraph in paragraphs]
    functions = tuple(function for group in groups for function in group)
    n = len(functions)
    spans = tuple(Span(row, row + 1) for row in range(n))
    document = Document(spans, ("x",) * n, (("x",),) * n, np.zeros((n, 1)), consecutive(groups))
    frames = tuple(role if role in ("title", "sign_off") else None for role in roles)
    found = find_gaps(document, Structure(functions, roles, frames), phrases_for("en"))
    return [gap.kind if gap.start is None else (gap.kind, gap.start, gap.end) for gap in found]


@pytest.mark.parametrize(
    "essay",
    [
        (OPENING, BODY, BODY, CLOSING),
        ("title: lead", OPENING, BODY, CLOSING, "sign_off: transition"),
        ("body: support support",),
        ("title: lead",),
        ("body: thesis main_idea support support conclusion",),
        (OPENING, "body: main_idea", "body: support support", CLOSING),
        (OPENING, BODY, CLOSING, "body: support"),
        (OPENING, BODY, BODY, "body: elaboration elaboration"),
        (OPENING, "body: main_idea", "body: main_idea", CLOSING),
    ],
)
def test_a_sound_or_very_short_essay_has_no_gaps(essay):
    assert gaps(*essay) == []


@pytest.mark.parametrize(
    ("essay", "expected"),
    [
        ((BODY, BODY, BODY), ["no_thesis", "no_introduction", "no_conclusion"]),
        ((OPENING, BODY, BODY, BODY), ["no_conclusion"]),
        ((OPENING, BODY, "sign_off: conclusion"), ["no_conclusion"]),
        (("body: thesis" + " support" * 8 + " conclusion",), ["no_paragraphs"]),
        (("introduction: lead", BODY, "conclusion: thesis"), [("late_thesis", 4, 5)]),
        ((OPENING, CLOSING, BODY), [("early_conclusion", 2, 4)]),
        ((BODY, OPENING, BODY, CLOSING), [("late_introduction", 3, 5)]),
        ((OPENING, "body: main_idea", BODY, CLOSING), [("unsupported_idea", 2, 3)]),
        ((OPENING, "body:" + " support" * 20, CLOSING), [("long_paragraph", 2, 22)]),
    ],
)
def test_gaps_are_named_and_placed(essay, expected):
    assert gaps(*essay) == expected
