import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.encoders.encoder import NoEncoder, open_encoder
from rubricate.insights.discrepancies import Discrepancy, find_discrepancies
from rubricate.insights.excerpts import Excerpt, excerpt_of, mean_vectors
from rubricate.insights.grouping import LARGEST_GROUP, group
from rubricate.scale import Scale

SCALE = Scale(max=2, step=1)
GAP = "The open switch makes a gap in the circuit."


@given(st.lists(st.tuples(st.sampled_from(["evidence", "nothing"]), st.integers(0, 2), st.integers(0, 3)), max_size=90))
def test_each_answer_is_in_one_small_group_of_one_basis_and_suggestion(drawn):
    excerpts = [Excerpt(basis, suggested=score, expected=score) for basis, score, _ in drawn]
    groups = group(excerpts, np.eye(4)[[kind for *_, kind in drawn]], SCALE)
    assert sorted(n for own in groups for n in own) == list(range(len(drawn)))
    assert all(len(own) <= LARGEST_GROUP and len({drawn[n][:2] for n in own}) == 1 for own in groups)


def test_answers_that_say_the_same_come_together():
    texts = [text.format(n) for n in range(8) for text in ("Switch {} opens a gap.", "Battery {} has run out.")]
    vectors = mean_vectors([[text] for text in texts], open_encoder())
    groups = group([Excerpt("evidence", suggested=1, expected=1)] * len(texts), vectors, SCALE)
    assert sorted(map(sorted, groups)) == [list(range(0, 16, 2)), list(range(1, 16, 2))]


def test_what_nothing_tells_apart_keeps_its_order():
    assert group([Excerpt("none")] * 30, np.zeros((30, 0)), SCALE) == [
        list(range(*bounds)) for bounds in ((0, 12), (12, 24), (24, 30))
    ]


def test_each_kind_of_criterion_has_something_to_read(first_pass, arguments, model, new_essays):
    (result,) = first_pass.assess([arguments[0].text])
    thesis, style = excerpt_of(result, "thesis"), excerpt_of(result, "style")
    assert (thesis.basis, set(thesis.spans)) == ("evidence", set(result.topics["thesis"].evidence))
    assert (style.basis, bool(style.spans), bool(style.reasons), style.read) == ("measures", True, True, ())
    missed = excerpt_of(result, "thesis", highlights=())
    assert (missed.basis, missed.found, missed.spans) == ("nothing", False, thesis.spans[:1])
    assert excerpt_of(model.assess([new_essays[0]])[0], "organization").outline


def uneven(passages, scores, given=None, encoder=None):
    vectors = mean_vectors([[own] for own in passages], encoder or open_encoder())
    return find_discrepancies(passages, vectors, scores, given or [True] * len(scores), "en")


@pytest.mark.parametrize("encoder", [None, NoEncoder()])
def test_the_odd_one_out_is_listed_once(encoder):
    passages = [GAP, "the open switch makes a gap in the circuit", GAP, GAP, "The battery runs out."]
    assert uneven(passages, [1, 0, 1, 1, 0], encoder=encoder) == [Discrepancy(odd=1, like=0, others=2)]
    assert uneven(passages, [1, 0, 1, 1, 0], [False, False, False, False, True], encoder) == []


@pytest.mark.parametrize(
    "pair",
    [
        ("Terminal 1 is connected to the battery.", "Terminal 1 is not connected to the battery."),
        ("Terminal 1 is connected to the battery.", "Terminal 4 is connected to the battery."),
        ("A higher drop gives the car more energy.", "A higher drop gives the car less energy."),
    ],
)
def test_one_word_that_changes_the_claim_is_reason_enough_for_another_score(pair):
    assert uneven(pair, [1, 0]) == []
