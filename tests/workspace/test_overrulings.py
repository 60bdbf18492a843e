import pytest

from rubricate import Essay, Rubric
from rubricate.essay import MISCONCEPTION, Flag, Ruling, Span
from rubricate.workspace import InputError, Marks
from rubricate.workspace.training import rounds

DENIED = "Dark roads and roofs do not absorb sunlight."
FINE = Ruling(MISCONCEPTION, "", (Span(0, len(DENIED)),), "surfaces")
PICTURE = Flag("partly_read", "Page 2 is a picture.")


@pytest.fixture
def id(workspace, work):
    [arrival] = work.intake.add([Essay("denied", f"{DENIED} Trees give shade.", flags=(PICTURE,))]).arrivals
    workspace.work()
    return arrival.essay_id


def mistakes(work, id, topic="surfaces"):
    return len(work.reviews.get(id).result.topics[topic].misconceptions)


def test_it_counts_at_once_outlasts_learning_and_a_rename_and_can_be_taken_back(workspace, work, id, ids, mark, rubric):
    assert mistakes(work, id) == 1
    for _ in range(2):
        work.overrulings.add(id, [FINE])
    review = work.reviews.get(id)
    [overruling] = review.overrulings
    assert review.scores["surfaces"].value == overruling.with_it["surfaces"] > overruling.without["surfaces"] == 0
    mark(ids[0], Marks({"surfaces": 1}))
    mark(ids[3], Marks({"surfaces": 0, "plants": 1}))
    renamed = rubric.model_dump()
    renamed["topics"][0]["id"] = "roads"
    work.change_rubric(Rubric.from_dict(renamed), 0, renames={"surfaces": "roads"})
    workspace.work()
    assert mistakes(work, id, "roads") == 0
    for _ in range(2):
        work.overrulings.take_back(id, overruling.id)
    assert (mistakes(work, id, "roads"), work.reviews.get(id).overrulings) == (1, ())


def test_a_checked_essay_keeps_its_scores_and_other_topics(workspace, work, id, ids, mark):
    before = mark(id, Marks({"surfaces": 0, "plants": 1}))
    work.releases.publish()
    mark(ids[0], Marks({"surfaces": 2, "plants": 0}))
    workspace.work()
    work.overrulings.add(id, [FINE, Ruling.against(PICTURE)])
    workspace.work()
    after = work.reviews.get(id)
    assert (after.marks, after.suggestion.topics["plants"]) == (before.marks, before.suggestion.topics["plants"])
    assert (after.checked, after.outdated, after.flags, after.result.flags) == (True, True, (), ())
    work.releases.publish()
    work.update(draft_limit=1)
    student = workspace.student(work.releases.issue_links([id])[0].token)
    draft = student.submit(f"I have more to say. {DENIED}")
    for result in (student.page().result, draft.before, draft.result):
        assert result.topics["surfaces"].misconceptions == ()


def test_a_round_that_began_earlier_does_not_undo_it(workspace, work, id, monkeypatch):
    train = rounds.train
    monkeypatch.setattr(rounds, "train", lambda *a, **k: work.overrulings.add(id, [FINE]) or train(*a, **k))
    work.retrain()
    rounds.work_once(workspace.store, work._models)
    assert mistakes(work, id) == 0


def test_a_passage_outside_the_essay_or_the_rubric_is_refused(work, id):
    for ruling in (Ruling("off_topic", "", (Span(0, 999),)), Ruling(MISCONCEPTION, "", FINE.passages, "gone")):
        with pytest.raises(InputError):
            work.overrulings.add(id, [ruling])
    assert work.reviews.get(id).overrulings == ()
