from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricate
from rubricate import Essay, Rubric
from rubricate.errors import ignore
from rubricate.essay import MISCONCEPTION, Flag, Ruling, Span, carried
from rubricate.numeric.calibration import Rounding
from rubricate.scale import Scale

SOURCE = (
    "Tall trees give their shade to the street and so cool the air. Their leaves also give off a great deal of water. "
    "That is why a park stays cooler than the blocks around it."
)
RUBRIC = Rubric.from_dict(
    {
        "topics": [
            {"id": "roads", "description": "Dark roads absorb sunlight."},
            {"id": "trees", "description": "Trees give shade and cool the air."},
        ],
        "sources": [SOURCE],
    }
)
COPIED = f"Our town is a busy one, with a market on most days of the week. {SOURCE}"
DENIED = "Dark roads do not absorb sunlight."


@pytest.fixture(scope="module")
def model():
    return rubricate.train([], RUBRIC)


def overruled(model, text):
    [before] = model.assess([text])
    rulings = [Ruling.against(flag) for flag in before.flags]
    for id, found in before.topics.items():
        rulings += [Ruling(MISCONCEPTION, "", (Span(own.start, own.end),), id) for own in found.misconceptions]
    essay = Essay("1", text, overruled=tuple(rulings))
    return before, model.assess([essay])[0], essay


def test_a_flagged_passage_is_scored_as_if_nothing_had_been_found(model):
    before, after, _ = overruled(model, COPIED)
    assert ([flag.kind for flag in before.flags], before.topics["trees"].score) == (["pasted_source"], 0)
    innocent = rubricate.train([], RUBRIC.model_copy(update={"sources": ()}))
    assert innocent.assess([COPIED]) == [after]
    assert (after.flags, after.topics["trees"].score) == ((), 2)


def test_a_misconception_earns_its_credit_and_is_no_longer_mentioned(model):
    before, after, _ = overruled(model, DENIED)
    assert (before.topics["roads"].score, len(before.topics["roads"].misconceptions)) == (0, 1)
    found = after.topics["roads"]
    assert (found.score > 0, found.misconceptions, found.evidence) == (True, (), (Span(0, len(DENIED)),))
    assert MISCONCEPTION not in [item.kind for item in after.feedback]


def test_training_learns_from_the_passage(model):
    _, _, essay = overruled(model, SOURCE)
    others = [Essay("2", "We ate noodles.", {"trees": 0}), Essay("3", "Trees are nice.", {"trees": 1})]
    for rulings, count in (((), 2), (essay.overruled, 3)):
        scored = replace(essay, scores={"trees": 2}, overruled=rulings)
        assert rubricate.train([scored, *others], RUBRIC, notify=ignore).agreement["trees"].scored == count


def test_flags_on_the_file_or_the_whole_essay_are_cleared_one_by_one(model):
    flags = (Flag("partly_read", "Page 2 is a picture."), Flag("partly_read", "A chart was left out."))
    [result] = model.assess([Essay("1", "Trees give shade.", flags=flags, overruled=(Ruling.against(flags[0]),))])
    assert result.flags == flags[1:]
    before, after, _ = overruled(model, "")
    assert (len(before.flags), after.flags, after.total) == (1, (), None)


def test_an_essay_that_was_taken_for_references_is_read(model):
    before, after, _ = overruled(model, "Works Cited\n\nRuiz, A. (1998). Trees give shade and cool the air. Lima: Sol.")
    assert ([flag.kind for flag in before.flags], after.flags) == (["no_essay"], ())
    assert after.topics["trees"].score > before.topics["trees"].score


def test_a_ruling_follows_its_own_copy_into_another_draft():
    [ruling] = carried([Ruling("repetition", "", (Span(4, 7), Span(8, 11)))], "Aa. Aa. Bb.", "So. Aa. Aa. Aa.")
    assert ruling.passages == (Span(8, 11),)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.floats(0, 4), min_size=1, max_size=20), st.floats(0, 4), st.floats(0, 1))
def test_a_held_rounding_never_moves_away_from_its_range(expected, least, room):
    rounding, expected = Rounding(Scale(min=0, max=4, step=1), 2, 1.5), np.array(expected)
    held = rounding.held(expected, least, least + room)
    before, after = (own.score(expected).mean() for own in (rounding, held))
    nearest = np.clip(before, least, least + room)
    assert abs(after - nearest) <= abs(before - nearest)
    assert held == rounding or before != nearest
