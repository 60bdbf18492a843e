"""Gaming, misconceptions and doubt, through the whole model."""

import numpy as np
import pytest

import rubricate
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.scale import Scale


def test_a_pasted_rubric_changes_no_score_and_goes_to_the_top_of_the_pile(model, new_essays):
    pasted = " ".join(topic.description for topic in model.rubric.topics)
    for essay in new_essays:
        honest, gamed = model.assess([essay.text, f"{essay.text}\n\n{pasted}"])
        assert gamed.topics == honest.topics
        assert gamed.organization.expected == honest.organization.expected
        assert gamed.priority > 0.5 > honest.priority


def test_an_essay_with_nothing_of_its_own_gets_the_lowest_scores(model):
    [result] = model.assess([" ".join(topic.description for topic in model.rubric.topics)])
    assert result.flags
    assert [topic.score for topic in result.topics.values()] == [0] * 5
    assert result.organization.score == 1


def test_a_denied_claim_costs_its_own_topic_alone(model):
    text = "Dark roofs and pavement do not absorb sunlight or store heat. Tall buildings block the wind and trap heat."
    [result] = model.assess([text])
    [slip] = result.topics["surfaces"].misconceptions
    assert slip.of(text).startswith("Dark roofs")
    assert result.topics["surfaces"].score == result.sentences[0].strength["surfaces"] == 0
    assert result.topics["buildings"].score > 0
    assert any((item.topic, item.start) == ("surfaces", slip.start) for item in result.feedback)


@pytest.mark.parametrize(("top", "reach"), [(1, 0), (2, 0), (5, 1), (20, 1)])
def test_confidence_is_calibrated_where_the_truth_is_known(top, reach):
    chance = np.random.default_rng(0)
    shares = chance.beta(1.5, 1.5, 6000)
    expected, scores = top * shares, chance.binomial(top, shares).astype(float)
    doubt = ConfidenceModel.fit(Scale(min=0, max=top, step=1), expected[:2000], scores[:2000])
    given = expected[2000:].round()
    confidence, agreed = doubt.confidence(given, expected[2000:]), abs(given - scores[2000:]) <= reach
    bins = np.array_split(confidence.argsort(), 10)
    assert np.mean([abs(confidence[rows].mean() - agreed[rows].mean()) for rows in bins]) < 0.05


def test_only_a_score_learned_from_the_teacher_has_a_confidence(model, new_essays):
    trained, untrained = (
        [topic.confidence for result in own.assess(new_essays) for topic in result.topics.values()]
        for own in (model, rubricate.train([], model.rubric))
    )
    assert 0.5 < np.mean(trained) < 1
    assert set(untrained) == {None}


def test_training_names_an_essay_of_which_nothing_counts(scored_essays, heat_rubric):
    pasted = rubricate.Essay("pasted", " ".join(topic.description for topic in heat_rubric.topics), {"plants": 2})
    with pytest.warns(rubricate.RubricateWarning, match="Not learning from essay pasted"):
        model = rubricate.train([*scored_essays[:12], pasted], heat_rubric)
    assert model.agreement["plants"].scored == 12
