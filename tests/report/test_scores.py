import pytest

from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.summary import Summary
from rubricate.result import TopicResult
from rubricate.rubric import Rubric

WEIGHTED = Rubric.from_dict(
    {
        "topics": [
            {"id": "heat", "description": "Water warms.", "weight": 3},
            {"id": "algae", "description": "Algae leave.", "scale": {"min": 4, "max": 6}},
            {"id": "aside", "description": "Does not count.", "weight": 0},
        ],
        "organization": {"scale": {"min": 1, "max": 4, "step": 0.5}},
    }
)
COLUMNS = columns_of(WEIGHTED)


def test_a_complete_sum_is_the_rubrics_total(result):
    card = Scorecard.of(result(heat=TopicResult(1), algae=TopicResult(4.5), organization=3), COLUMNS)
    assert not card.missing
    assert card.total == card.earned / card.possible


def test_a_missing_score_is_left_out_of_both_sides_of_the_sum(result):
    card = Scorecard.of(result(heat=TopicResult(1), algae=TopicResult(5)), COLUMNS)
    assert (card.earned, card.possible) == (8, 12)
    assert [column.id for column in card.missing] == ["organization"]


@pytest.mark.parametrize(
    ("topic", "score", "expected"), [("heat", 1, True), ("heat", None, False), ("aside", 1, False)]
)
def test_a_sum_is_provisional_when_a_score_in_it_is(result, topic, score, expected):
    essay = result(algae=TopicResult(5), **{topic: TopicResult(score, provisional=True)})
    assert Scorecard.of(essay, COLUMNS).provisional is expected


def test_missed_topics_are_ranked_by_their_place_on_their_own_scale(result):
    summary = Summary(WEIGHTED)
    for essay in (result(heat=TopicResult(1), algae=TopicResult(4.5), aside=TopicResult(2)), result()):
        summary.add(essay, Scorecard.of(essay, COLUMNS))
    assert [(column.id, tally.mean) for column, tally in summary.missed] == [("algae", 4.5), ("heat", 1)]
