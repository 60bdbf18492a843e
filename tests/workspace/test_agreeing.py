import pytest

from rubricate.workspace import Marks, example_essays, example_rubric
from rubricate.workspace.marking.class_scores import ScoreEdit


@pytest.fixture
def database():
    return None


def test_agreeing_moves_nothing_and_one_correction_moves_little(workspace, assignments):
    work = assignments.open(assignments.create("Heat", example_rubric()).id)
    work.intake.upload([example_essays()])
    workspace.work()

    def suggested():
        return {own.id: {id: score.suggested for id, score in own.scores.items()} for own in work.reviews.entries()}

    first, queue = suggested(), work.queue.entries()
    for entry in queue[:7]:
        work.reviews.save(entry.id, entry.version, Marks(first[entry.id]))
    workspace.work()
    assert suggested() == first
    assert (work.learning().taught, work.learning().agreed) == (0, 7)
    assert {score.source for score in work.reviews.get(queue[0].id).scores.values()} == {"teacher"}

    last = queue[7]
    work.reviews.save(last.id, last.version, Marks(first[last.id] | {"plants": (first[last.id]["plants"] + 1) % 3}))
    workspace.work()
    assert (work.learning().taught, work.learning().agreed) == (8, 0)
    later = {result.id: result for result in work.assess(review.result.text for review in work.reviews.all())}
    for id in ("surfaces", "machines", "buildings", "action"):
        before, after = sum(own[id] for own in first.values()), sum(own.topics[id].score for own in later.values())
        assert abs(after - before) <= 1, id


def test_agreeing_with_one_criterion_after_correcting_another_moves_nothing(workspace, work, ids):
    def score(column, scores):
        work.criteria.score(0, [ScoreEdit(id, column, None, own) for id, own in zip(ids, scores, strict=False)])
        workspace.work()
        return [review.suggestion for review in work.reviews.all()]

    workspace.work()
    before = score("surfaces", [2, 2, 0, 1])
    assert not before[0].topics["surfaces"].provisional
    assert score("plants", [own.topics["plants"].score for own in before[:3]]) == before
    assert work.learning().agreed == 3
