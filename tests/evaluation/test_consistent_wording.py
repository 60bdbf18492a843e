"""No figure contradicts the verdict beside it, and no advice the advice beside it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricate.evaluation.curve import Point, advise
from rubricate.evaluation.validity import Estimate, judge
from rubricate.evaluation.validity.checks import BARS, status_of, written
from rubricate.evaluation.validity.tricks import judge_tricks
from rubricate.grading.trust import measure_agreement, rate, written_qwk
from rubricate.report.validity import write_validity_report
from rubricate.scale import Scale

SCALE = Scale(max=4, step=1)
HUMAN = np.tile(np.arange(5.0), 25)


def noisy(human, noise, seed=0):
    return human + np.random.default_rng(seed).normal(0, noise, len(human))


def with_qwk(validity, qwk):
    return replace(validity, rounded=replace(validity.rounded, qwk=Estimate(qwk, None, None)))


@given(st.sampled_from(BARS), st.floats(-0.01, 0.01), st.integers(0, 3))
def test_a_figure_as_written_meets_the_thresholds_that_it_really_meets(bar, off, places):
    real, shown = Estimate(bar + off, None, None), Estimate(float(written(bar + off, places)), None, None)
    assert status_of(shown, least=bar) == status_of(real, least=bar)
    assert status_of(shown, most=bar) == status_of(real, most=bar)


@pytest.mark.parametrize(
    ("qwk", "shown", "verdict"),
    [(0.6996, "0.6996", "Fair"), (0.497, "0.497", "Weak"), (0.7 - 1e-16, "0.70", "Good"), (0.634, "0.63", "Fair")],
)
def test_training_gives_only_the_decimals_that_its_verdict_needs(qwk, shown, verdict):
    assert (written_qwk(qwk), rate(HUMAN, qwk)[0]) == (shown, verdict)


def test_a_model_keeps_a_figure_that_fits_its_verdict():
    human, machine = np.tile([0.0, 1.0], 500), np.tile([0.0, 1.0], 500) + 0.4635
    found = measure_agreement(human, machine, Scale(max=2), "")
    assert (found.verdict, found.qwk) == ("Fair", 0.699)
    found = measure_agreement(human, machine - 0.0003, Scale(max=2), "")
    assert (found.verdict, found.qwk) == ("Fair", 0.6997)


def test_the_page_shows_a_near_miss_as_one(tmp_path):
    tricks = tuple(judge_tricks({"filler": np.full(20, 0.0252)}, Scale(max=1, step=0.25), ()))
    validity = with_qwk(judge(HUMAN, noisy(HUMAN, 0.3), SCALE, tricks=tricks), 0.6981)
    write_validity_report(tmp_path / "v.html", {"heat": validity}, title="")
    page = (tmp_path / "v.html").read_text(encoding="utf-8")
    assert re.search(r"QWK, rounded</dt><dd>0\.698\b", page)
    assert re.search(r"<td>missed</td><td>0\.0252 .*?<td>0\.025 or less", page, re.DOTALL)
    assert "gains 0.03 points" in page


@pytest.mark.parametrize(
    ("qwks", "more", "words"),
    [
        ((0.5, 0.6, 0.75), 0, "No more"),
        ((0.9 - 3.1 / 5, 0.9 - 3.1 / 50**0.5, 0.9 - 3.1 / 10), 120, "about 120 more"),
        ((0.66, 0.68, 0.697), 10, "from 0.697 to 0.70"),
        ((0.1, 0.2, 0.3), None, "still short"),
        ((0.4, 0.4, 0.39), None, "unlikely to help"),
        ((None, None, 0.4), None, "too few"),
    ],
)
def test_advice(qwks, more, words):
    validity = with_qwk(judge(HUMAN, HUMAN, SCALE), qwks[-1])
    curve = advise("heat", list(map(Point, (25, 50, 100), qwks)), 125, validity)
    assert curve.more == more
    assert words in curve.advice


def test_the_curve_and_the_verdict_agree_on_whether_to_score_more():
    samples = [(HUMAN[:n], noisy(HUMAN[:n], noise), ()) for n in (20, 125) for noise in (0.2, 1.1, 1.4, 3)]
    samples += [(HUMAN, HUMAN + 0.4, ()), (HUMAN, HUMAN, [HUMAN[::-1]]), (HUMAN[:8], HUMAN[:8], ())]
    grades = set()
    for human, machine, others in samples:
        validity = judge(human, machine, SCALE, others=others)
        curve = advise("heat", list(map(Point, (5, 10, 16), (0.8, 0.8, 0.8))), len(human), validity)
        verdict = validity.verdict
        grades.add(verdict.grade)
        assert ("No more" in curve.advice) == (verdict.grade == "pass")
        assert "meets" not in curve.advice or "below" not in " ".join(verdict.reasons)
        assert "compare more" not in verdict.advice or "more, and evaluate again" in curve.advice
    assert grades == {"pass", "unsure", "review", "fail", "unknown"}


def test_nobody_is_asked_to_score_more_while_scored_essays_go_untested():
    curve = advise("heat", [], 60, judge(HUMAN[:20], HUMAN[:20], SCALE))
    assert curve.advice == "Only 20 of the 60 scored essays were tested. Use folds, or more splits."
