import json

import numpy as np
import pytest

from rubricate.evaluation.validity import as_json, judge
from rubricate.numeric.metrics import Moments
from rubricate.scale import Scale

SCALE = Scale(max=4, step=1)
HUMAN = np.arange(200.0) % 5
NOISE = np.random.default_rng(1).normal(size=200)
CLOSE = HUMAN + 0.3 * NOISE


@pytest.mark.parametrize(
    ("human", "machine", "options", "label"),
    [
        (HUMAN, CLOSE, {}, "Good pass"),
        (HUMAN[:15], CLOSE[:15], {}, "Good unsure"),
        (HUMAN, CLOSE + 0.5, {}, "Fair review"),
        (HUMAN, CLOSE, {"lengths": 100 + NOISE}, "Fair review"),
        (HUMAN, 2 + NOISE, {}, "Weak fail"),
        (HUMAN, CLOSE, {"others": [HUMAN[::-1]]}, "Fair review"),
        (HUMAN, CLOSE, {"others": [[4, 0, 1] + [np.nan] * 197]}, "Good pass"),
        (HUMAN * 0, HUMAN * 0, {}, "All scores the same unknown"),
        ([], [], {"others": [[]], "lengths": [], "groups": {"class": []}}, "No scores unknown"),
        (HUMAN[:9], CLOSE[:9], {}, "Too few examples unknown"),
    ],
)
def test_verdicts(human, machine, options, label):
    verdict = judge(human, machine, SCALE, **options).verdict
    assert f"{verdict.label} {verdict.grade}" == label


def test_intervals_are_seeded_and_narrow_with_more_essays():
    few, many = judge(HUMAN[:30], CLOSE[:30], SCALE), judge(HUMAN, CLOSE, SCALE)
    assert many == judge(HUMAN, CLOSE, SCALE)
    assert 0 < many.trimmed.qwk.high - many.trimmed.qwk.low < few.trimmed.qwk.high - few.trimmed.qwk.low


def test_the_scores_that_students_get_are_the_ones_compared():
    given = np.minimum(HUMAN + 1, 4)
    found = judge(HUMAN, CLOSE, SCALE, scores=given)
    assert (found.rounded.exact.value, found.rounded.within_one.value) == (20, 100)
    assert found.rounded.qwk.value == pytest.approx(Moments.of(HUMAN, given).qwk)


def test_a_constant_machine_has_no_dsm():
    found = judge(HUMAN, np.full(200, 2.1), SCALE, groups={"class": ["a", "b", None, "b"] * 50})
    assert [group.dsm.value for group in found.fairness["class"].groups] == [None, None]
    assert found.fairness["class"].ungrouped == 50


def test_a_continuous_scale_has_no_levels_to_agree_on():
    found = judge(CLOSE, HUMAN, Scale(min=-2, max=6), groups={"class": ["a", "b"] * 100})
    assert (found.confusion, found.rounded.kappa.value) == (None, None)
    assert found.fairness["class"].csd


def test_json_never_holds_nan():
    assert json.dumps(as_json({1: np.array([np.nan, 1]), "b": (np.float32("inf"),)})) == (
        '{"1": [null, 1.0], "b": [null]}'
    )
