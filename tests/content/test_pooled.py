from dataclasses import replace

import numpy as np
import pytest

import rubricate
from rubricate.content.pooled.prior import holism
from rubricate.essay import LabelledSpan
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.numeric.metrics import Moments

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning")

ROOFS = "Black asphalt and dark roofs soak up sunlight and hold the heat."
TOWERS = "Tall towers stand so close that no wind gets through, which traps hot air."
BUS = "My cousin plays the violin on Sundays."


def kappa(model, essays, topics):
    results = model.assess(essays)
    pairs = [(e.scores[t], r.topics[t].score) for e, r in zip(essays, results, strict=True) for t in topics]
    return Moments.of(*np.array(pairs).T).qwk


def test_the_evidence_is_found_from_essay_scores_alone(model):
    text = f"{BUS} {ROOFS} {TOWERS}"
    [result] = model.assess([text])
    found = {id: [span.of(text) for span in topic.evidence] for id, topic in result.topics.items() if topic.score}
    assert found == {"surfaces": [ROOFS], "buildings": [TOWERS]}


@pytest.mark.parametrize(("scored", "unscored"), [(0, 0), (0, 40), (2, 0), (3, 37), (6, 34), (15, 25), (40, 0)])
def test_there_is_no_cliff_between_no_scores_and_many(scored, unscored, scored_essays, heat_rubric):
    essays = scored_essays[:scored] + [replace(e, scores={}) for e in scored_essays[scored : scored + unscored]]
    model = rubricate.train(essays, heat_rubric)
    assert kappa(model, scored_essays[40:], [topic.id for topic in heat_rubric.topics]) > 0.55


def test_scores_teach_what_the_wording_does_not_say(scored_essays):
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "buildings", "description": "The fourth point."}]})
    essays = [replace(essay, scores={"buildings": essay.scores["buildings"]}) for essay in scored_essays]
    assert kappa(rubricate.train([], rubric), essays[40:], ["buildings"]) < 0.2
    assert kappa(rubricate.train(essays[:40], rubric), essays[40:], ["buildings"]) > 0.6


def test_spans_settle_what_scores_cannot():
    rubric = rubricate.Rubric.from_dict({"topics": [{"id": "t", "description": "The point."}]})
    text = f"{BUS} {ROOFS}"
    plain = [rubricate.Essay("a", text, {"t": 2}), rubricate.Essay("b", TOWERS, {"t": 0})] * 5
    for sentence in (BUS, ROOFS):
        span = LabelledSpan(text.index(sentence), text.index(sentence) + 9, "t")
        marked = [replace(essay, spans=(span,) if essay.id == "a" else ()) for essay in plain]
        [result] = rubricate.train(marked, rubric).assess([text])
        assert [found.of(text) for found in result.topics["t"].evidence] == [sentence]


def test_a_gap_is_not_a_zero(scored_essays, heat_rubric):
    gapped = [
        replace(essay, scores={id: score for k, (id, score) in enumerate(essay.scores.items()) if (n + k) % 2})
        for n, essay in enumerate(scored_essays[:40])
    ]
    model = rubricate.train(gapped, heat_rubric)
    assert model.agreement["plants"].scored == 20
    assert kappa(model, scored_essays[40:], ["plants", "buildings"]) > 0.65


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        ({"scale": {"min": 0, "max": 1, "step": 1}}, (0, 1, 1)),
        ({"scale": {"min": 1, "max": 4, "step": 0.5}}, (1, 2.5, 4)),
        ({"scale": {"min": -2, "max": 2, "step": 1}}, (-2, 0, 2)),
        ({"scale": {"min": 50, "max": 100}}, (55, 72.5, 98)),
        ({"levels": {"No": 0, "Some": 3, "All": 5}}, (0, 3, 5)),
    ],
)
def test_any_scale(keys, scores, scored_essays):
    topic = {"id": "t", "description": "Tall buildings block the wind and trap heat."} | keys
    rubric = rubricate.Rubric.from_dict({"topics": [topic]})
    essays = [replace(essay, scores={"t": scores[int(essay.scores["buildings"])]}) for essay in scored_essays]
    model = rubricate.train(essays[:40], rubric)
    assert all(result.topics["t"].score in rubric.scales["t"] for result in model.assess(essays))
    assert kappa(model, essays[40:], ["t"]) > 0.6


@pytest.mark.parametrize("top", [1, 2, 5])
def test_a_topic_that_nobody_wrote_about_is_not_graded_on_a_curve(top, scored_essays, heat_rubric):
    claims = [*(t.description for t in heat_rubric.topics), "Satellites measure temperature with infrared sensors."]
    topics = [{"id": n, "description": claim, "scale": {"max": top, "step": 1}} for n, claim in enumerate(claims)]
    model = rubricate.train(
        [replace(e, scores={}) for e in scored_essays], rubricate.Rubric.from_dict({"topics": topics})
    )
    written, absent = np.mean([[r.topics[id].score / top for id in "05"] for r in model.assess(scored_essays)], axis=0)
    assert absent < 0.15 < 0.35 < written


def test_forty_topics(scored_essays, heat_rubric):
    topics = [t.model_dump() | {"id": f"{t.id}{n}"} for n in range(8) for t in heat_rubric.topics]
    essays = [replace(e, scores={t["id"]: e.scores[t["id"][:-1]] for t in topics}) for e in scored_essays]
    model = rubricate.train(essays[:20], rubricate.Rubric.from_dict({"topics": topics}))
    assert kappa(model, essays[40:], ["plants0", "buildings7"]) > 0.65


def test_without_an_encoder(scored_essays, heat_rubric):
    model = rubricate.train(scored_essays[:40], heat_rubric, encoder="none")
    assert kappa(model, scored_essays[40:], ["plants", "buildings"]) > 0.55


def test_a_sentence_that_leans_on_the_one_before_is_credited_with_it(model):
    leaning = "They block it completely."
    alone, after = model.assess([f"{BUS} {leaning}", f"The wind meets rows of tall towers downtown. {leaning}"])
    assert not alone.topics["buildings"].evidence
    assert after.topics["buildings"].evidence[-1].of(after.text) == leaning


def test_holism_is_the_mean_correlation_between_topics():
    scores = np.random.default_rng(0).normal(size=(200, 4)) + np.random.default_rng(1).normal(size=(200, 1))
    assert holism(scores) == pytest.approx(np.corrcoef(scores.T)[np.triu_indices(4, 1)].mean())
    assert holism(scores[:, :1]) == pytest.approx(0, abs=1e-9)


def test_repeating_adds_nothing(model, new_essays):
    once = model.assess(essay.text for essay in new_essays)
    thrice = model.assess(f"{essay.text}\n\n{essay.text}\n\n{essay.text}" for essay in new_essays)
    assert [result.topics for result in thrice] == [result.topics for result in once]


@pytest.mark.parametrize("text", ["a", "...", "🌋", "\ud800x", "珊瑚变白了", "? ! ?", "[CLS] [SEP]"])
def test_any_text_is_scored(text, model):
    [result] = model.assess([text])
    assert result.sentences
    assert [topic.score for topic in result.topics.values()] == [0] * 5


def test_each_column_reaches_its_own_minimum():
    chance = np.random.default_rng(0)
    best, steepness = chance.normal(size=(6, 3)), chance.uniform(0.5, 20, size=(6, 3))
    found = minimize_columns(
        lambda x: ((steepness * (x - best) ** 2).sum(axis=0), 2 * steepness * (x - best)), np.zeros((6, 3)), 40
    )
    assert found == pytest.approx(best, abs=1e-3)


def test_kappa_keeps_the_distance_across_an_unused_level():
    human, machine = np.array([[1.0, 2, 4, 4, 1, 2], [1, 4, 4, 2, 2, 2]])
    assert Moments.of(human, machine).qwk == pytest.approx(0.4706, abs=1e-4)
