"""The figures, against RSMTool's own output."""

import json
from pathlib import Path

import numpy as np
import pytest

from rubricate.evaluation.validity import as_json, judge
from rubricate.evaluation.validity.agreement import on_scale, trim
from rubricate.formats.ratings import read_ratings
from rubricate.scale import Scale

DATA = Path(__file__).parent / "data"
EXPECTED = json.loads((DATA / "expected.json").read_text())
EDGES = EXPECTED["edge_cases"]
SCALE = Scale(max=5, step=1)
NAMES = {
    "wtkappa": "qwk", "corr": "r", "SMD": "smd", "RMSE": "rmse", "R2": "r2", "kappa": "kappa", "exact_agr": "exact",
    "adj_agr": "within_one", "h_mean": "human_mean", "h_sd": "human_sd", "sys_mean": "mean", "sys_sd": "sd",
}  # fmt: skip


def close(expected):
    return pytest.approx(expected, abs=1e-6)


def assert_matches(comparison, expected):
    wanted = {NAMES[name]: value for name, value in expected.items() if name in NAMES}
    assert {name: getattr(comparison, name).value for name in wanted} == close(wanted)


@pytest.fixture(scope="module")
def found():
    table = read_ratings(DATA / "scores.csv", SCALE, ["human1", "human2"], "machine", ["group"])
    scores = table.scores
    return judge(scores["human1"], scores["machine"], SCALE, others=[scores["human2"]], groups=table.groups)


def test_agreement(found):
    assert_matches(found.trimmed, EXPECTED["observed"]["raw_trim"])
    assert_matches(found.rounded, EXPECTED["observed"]["raw_trim_round"])
    assert found.trimmed.smd_pooled.value == close(EXPECTED["smd_variants_raw_trim"]["pooled"])
    assert np.trace(found.confusion.counts) == 107


def test_second_rater(found):
    second = found.second_rater
    assert_matches(second.humans, EXPECTED["human_human"])
    for ours, key in ((second.degradation, "all_rows"), (second.degradation_double_scored, "double_scored_rows")):
        theirs = EXPECTED[f"degradation_{key}"]["raw_trim"]
        assert (ours.qwk.value, ours.r.value) == close((theirs["wtkappa"], theirs["corr"]))
    assert second.disattenuated_r.value == close(EXPECTED["degradation_all_rows"]["raw_trim"]["corr_disattenuated"])
    assert found.prmse == close(EXPECTED["true_score"]["raw_trim"]["PRMSE true"])


def test_fairness(found):
    fairness = found.fairness["group"]
    for group in fairness.groups:
        theirs = EXPECTED["by_group"][group.name]
        assert (group.dsm.value, group.qwk.value) == close((theirs["DSM.raw_trim"], theirs["wtkappa.raw_trim"]))
    for name in ("osa", "osd", "csd"):
        ours, theirs = getattr(fairness, name), EXPECTED["fairness"][name]
        assert (ours.r2, ours.p) == close((theirs["R2"], theirs["p"]))
        effect, wanted = ours.effects["C"], theirs["coefficients"]["C"]
        assert (effect.value, effect.low) == close((wanted["estimate"], wanted["ci_low"]))
    assert found.verdict.grade == "review"
    assert "“C” lower" in found.verdict.reasons[0]


@pytest.mark.parametrize(
    ("case", "ours", "note"),
    [
        ("both_constant_equal", {"kappa": None, "R2": None}, "no variation in the human"),
        ("both_constant_different", {"R2": None}, "no variation in the human"),
        ("machine_constant", {}, "no variation in the machine"),
        ("human_constant", {"R2": None}, "no variation in the human"),
        ("one_essay", {}, "too few essays"),
        ("unused_level", {}, ""),
        ("negative_levels", {}, ""),
        ("half_points", {"kappa": 0.2857142857}, ""),
    ],
)
def test_edge_cases(case, ours, note):
    edge, scale = EDGES[case], Scale(min=-1, max=5, step=0.5 if case == "half_points" else 1)
    found = judge(edge["human"], edge["machine"], scale)
    assert_matches(found.rounded, edge["result"] | ours)
    assert note in " ".join(found.notes)
    assert found.verdict.grade == "unknown"
    json.dumps(as_json(found), allow_nan=False)


@pytest.mark.parametrize(
    ("case", "prmse", "note"),
    [
        ("no_double_scores", None, "0 essays are double-scored"),
        ("prmse_above_one", 1.1764705882, "PRMSE is above 1"),
        ("negative_true_variance", None, "PRMSE is undefined"),
        ("three_raters", 0.9995015411, ""),
    ],
)
def test_prmse_edge_cases(case, prmse, note):
    first, *others = np.array(EDGES[case]["humans"], float).T
    found = judge(first, EDGES[case]["machine"], SCALE, others=others)
    assert found.prmse == close(prmse)
    assert note in " ".join(found.notes)


def test_trimming_and_rounding():
    edge = EDGES["trim_and_round"]
    trimmed = trim(np.array(edge["raw"]), SCALE)
    assert trimmed.tolist() == close(edge["result"]["raw_trim"])
    assert on_scale(trimmed, SCALE).tolist() == edge["result"]["raw_trim_round"]
    assert on_scale(np.array([1.5, 2.5, 3.5]), Scale(min=1, max=4, step=1)).tolist() == [2, 2, 4]
    assert on_scale(np.array([0.4, 2.9, 3.1]), Scale.through([0, 1, 5])).tolist() == [0, 1, 5]
