import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from rubricate.evaluation import significance
from rubricate.evaluation.correlations import compare_annotators, correlate_topics
from rubricate.evaluation.figures import MEASURES, Annotator, Figure, Predictions, Trial, summarize

CHANCE = np.random.default_rng(0)
HUMAN = CHANCE.integers(0, 3, (60, 1)).astype(float)
MARKS = CHANCE.integers(0, 2, (60, 3, 1)).astype(float)


def trial(noise):
    chance = np.random.default_rng(1)
    expected = np.clip(HUMAN + chance.normal(0, noise, HUMAN.shape), 0, 2)
    strength = (MARKS + chance.normal(0, noise, MARKS.shape)).reshape(-1, 1).round(1)
    return Trial(Predictions(np.arange(60), expected.round(), expected, strength), Annotator(HUMAN, list(MARKS)))


def test_figures_match_the_libraries():
    tried = trial(0.8)
    human, made = HUMAN[:, 0], tried.predictions
    score, expected = made.score[:, 0], made.expected[:, 0]
    assert tried.measure()[0] == pytest.approx(
        [
            stats.pearsonr(human, expected)[0],
            cohen_kappa_score(human, score, weights="quadratic"),
            np.mean(human != score),
            np.mean(abs(human - expected)),
            np.mean((human - expected) ** 2),
            roc_auc_score(MARKS.ravel(), made.strength),
        ]
    )


def test_undefined_figures_are_skipped_and_counted():
    flat = Trial(trial(0.8).predictions, Annotator(np.ones_like(HUMAN), list(MARKS * 0))).measure()
    assert summarize(flat[None], ["r", "qwk", "auc"]) == dict.fromkeys(["r", "qwk", "auc"], Figure(None, None, 1))
    good = trial(0.8).measure()
    assert summarize(np.array([flat, good]), ["r"]) == {"r": Figure(good[0, 0], None, 1)}


def test_paired_t_test():
    first, other = trial(0.5), trial(0.7)
    found = significance.paired_t_test(first, other)[2]
    assert found.p == pytest.approx(stats.ttest_rel(other.losses[0][:, 2], first.losses[0][:, 2]).pvalue)
    assert [own.p for own in significance.paired_t_test(first, first)] == [1, 1, 1]


def test_corrected_t_test():
    gaps = np.random.default_rng(0).normal(0.02, 0.05, 30)
    zeros = np.zeros((30, 1, len(MEASURES)))
    [found] = significance.corrected_t_test(zeros, zeros + gaps[:, None, None], ["r"], 0.25)
    t = gaps.mean() / np.sqrt((1 / 30 + 0.25) * gaps.var(ddof=1))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(t), 29))


def test_bootstrap_tells_a_worse_method_from_the_same_one():
    first, worse = (significance.resample(trial(noise), np.arange(60), 0) for noise in (0.3, 1.5))
    assert all(own.p < 0.01 and own.difference < 0 for own in significance.bootstrap_test(first, worse, ["r", "auc"]))
    assert all(own.p == 1 for own in significance.bootstrap_test(first, first, MEASURES))


def test_correlations_use_what_both_have():
    scores = np.array([[0, 0, 1], [1, 1, 1], [2, 2, 1], [0, np.nan, 1]])
    together, constant, _ = correlate_topics("abc", scores)
    assert (together.essays, together.entangled, constant.r) == (3, True, None)
    [found] = compare_annotators("a", Annotator(HUMAN, list(MARKS)), Annotator(HUMAN * np.nan, list(1 - MARKS)))
    assert (found.score_r, found.sentences, found.sentence_r) == (None, 180, pytest.approx(-1))
