from concurrent.futures import ThreadPoolExecutor

import pytest

from rubricate import Essay, Rubric
from rubricate.essay import Span
from rubricate.workspace import ConflictError, InputError, Marks
from rubricate.workspace.training import rounds as learning


def test_marks_stand_apart_from_suggestions_and_teach(workspace, work, ids, mark, monkeypatch):
    workspace.work()
    assert {(score.by, score.provisional) for score in work.reviews.get(ids[0]).scores.values()} == {("model", True)}
    marks = Marks({"plants": 1}, {"plants": (Span(40, 75),)}, {"plants": "Say how."}, "A good start.")
    mark(ids[3], Marks({"plants": 0}))
    mark(ids[0], marks)
    rounds, train = [], learning.train
    monkeypatch.setattr(learning, "train", lambda essays, *a, **k: rounds.append(essays) or train(essays, *a, **k))
    workspace.work()

    assert len(rounds) == 1
    assert [(span.label, span.start) for span in rounds[0][1].spans] == [("plants", 40)]
    review = work.reviews.get(ids[0])
    assert review.marks == marks
    assert {column: score.by for column, score in review.scores.items()} == {"surfaces": "model", "plants": "teacher"}
    assert (review.result.topics["plants"].score, review.result.topics["plants"].evidence) == (1, (Span(40, 75),))
    assert {"A good start.", "Say how."} <= {item.message for item in review.result.feedback}
    assert review.total == review.result.total
    assert not work.reviews.get(ids[1]).scores["plants"].provisional
    assert {entry.id for entry in work.queue.entries()} == set(ids[1:3])


def test_of_two_tabs_one_wins(work, ids):
    def save(n):
        try:
            return work.reviews.save(ids[0], 0, Marks({"plants": 1}, comment=str(n))).marks
        except ConflictError:
            return None

    with ThreadPoolExecutor(6) as pool:
        assert [marks for marks in pool.map(save, range(6)) if marks] == [work.reviews.get(ids[0]).marks]


def test_bad_marks_are_refused(ids, mark):
    for marks in (Marks({"plants": 1.5}), Marks({"other": 1}), Marks(highlights={"plants": (Span(0, 999),)})):
        with pytest.raises(InputError):
            mark(ids[0], marks)


def test_agreement_is_with_the_suggestion_made_before_learning(workspace, work, ids, mark):
    workspace.work()
    suggested = {entry.id: entry.scores["plants"].value for entry in work.reviews.entries()}
    [blind] = work.queue.draw_blind(1)
    hidden = work.reviews.get(blind.id)
    assert work.queue.entries()[0].id == blind.id
    assert (hidden.suggestion, hidden.total, hidden.result.feedback) == (None, None, ())
    assert {score.suggested for score in hidden.scores.values()} == {None}

    assert mark(blind.id, Marks({"plants": (suggested[blind.id] + 1) % 3})).suggestion
    mark(blind.id, Marks({"plants": suggested[blind.id]}))  # swayed, afterwards
    sighted = next(id for id in ids if id != blind.id)
    mark(sighted, Marks({"plants": suggested[sighted]}))
    workspace.work()
    found = work.learning()
    assert [(track.overall.essays, track.overall.exact) for track in (found.blind, found.sighted)] == [(1, 0), (1, 1)]

    copy = work.intake.add([Essay("copy", work.reviews.get(sighted).result.text)]).arrivals[0].essay_id
    workspace.work()
    mark(copy, Marks({"plants": 1}))
    assert work.learning().sighted == found.sighted


def test_the_next_class_learns_from_both(workspace, assignments, work, ids, mark):
    mark(ids[0], Marks({"plants": 2}))
    mark(ids[3], Marks({"plants": 0}))
    workspace.work()
    later = assignments.open(assignments.reuse("Next year", work.id).id)
    assert later.model().provisional == ("surfaces",)
    later.intake.add([Essay("n", "Trees help a little.", {"plants": 1})])
    workspace.work()
    assert (work.learning().taught, later.learning().taught) == (2, 3)
    work.delete()
    with pytest.raises(ConflictError):
        later.model()
    workspace.work()
    assert (later.learning().taught, later.get().reuses) == (1, None)


def test_the_queue_leads_with_flags_and_then_what_would_teach_most(workspace, work, monkeypatch):
    monkeypatch.setattr(learning, "suggest", lambda model, essays, count: essays[3::-1])
    work.intake.add([Essay("blank", "")])
    workspace.work()
    queue = work.queue.entries()
    assert "blank" in [entry.key for entry in queue if entry.flags]
    assert queue == sorted(queue, key=lambda entry: not entry.flags)
    unflagged = [entry.key for entry in queue if not entry.flags]
    assert len(unflagged) > 1
    assert unflagged == sorted(unflagged, reverse=True)


def test_a_checked_essay_stays_as_it_was_through_learning_and_a_rename(workspace, work, ids, mark, rubric):
    workspace.work()
    checked = mark(ids[0], Marks({"surfaces": 2, "plants": 1})).result
    mark(ids[3], Marks({"surfaces": 0, "plants": 0}))
    workspace.work()
    assert work.reviews.get(ids[0]).result == checked
    renamed = rubric.model_dump()
    renamed["topics"][1]["id"] = "trees"
    work.change_rubric(Rubric.from_dict(renamed), 0, renames={"plants": "trees"})
    workspace.work()
    after = work.reviews.get(ids[0]).result
    assert after.topics["trees"] == checked.topics["plants"]
    assert [item.message for item in after.feedback] == [item.message for item in checked.feedback]
