import pytest

from rubricate import Essay, Rubric
from rubricate.essay import Flag
from rubricate.workspace import ConflictError, InputError, Marks, NotFoundError
from rubricate.workspace.marking.class_scores import EditOutcome, ScoreEdit


@pytest.fixture(autouse=True)
def _assessed(work, workspace):
    workspace.work()


def edit(work, essay, was, score, column="surfaces"):
    return work.criteria.score(work.get().version, [ScoreEdit(essay, column, was, score)])[0]


def layout(work):
    return [[(own.essay.id, own.excerpt) for own in answers] for answers in work.criteria.groups(1).groups]


def test_groups_stay_through_retraining_and_late_work_until_new_ones_are_asked_for(work, workspace, ids):
    before = layout(work)
    edit(work, ids[0], None, 0)
    edit(work, ids[3], None, 2)
    work.intake.add([Essay("late", "Dark pavement takes in the sun's heat.")])
    assert [hold for _, hold in work.criteria.groups(1).held] == ["unassessed"]
    workspace.work()
    assert (layout(work)[:-1], len(layout(work)[-1]), work.criteria.groups(1).stale) == (before, 1, True)
    work.criteria.regroup(1)
    last = [[(id, excerpt.basis) for id, excerpt in own] for own in layout(work)[-2:]]
    assert (last, work.criteria.groups(1).stale) == ([[(ids[3], "scored")], [(ids[0], "scored")]], False)
    work.delete_essay(ids[0])
    assert sum(map(len, layout(work))) == 4


def test_an_edit_may_come_twice_or_be_reversed_and_never_replaces_an_unseen_score(work, ids, mark):
    assert [edit(work, ids[0], None, 2).state for _ in range(2)] == ["saved", "same"]
    assert edit(work, ids[0], 2, None) == EditOutcome("saved", None)
    mark(ids[0], Marks({"surfaces": 1}, comment="Good."), checked=False)
    assert edit(work, ids[0], None, 2) == EditOutcome("changed", 1)
    edit(work, ids[0], None, 0, "plants")
    assert work.reviews.get(ids[0]).marks == Marks({"surfaces": 1, "plants": 0}, comment="Good.")


def test_a_wrong_request_changes_nothing(work, ids):
    version, good = work.get().version, ScoreEdit(ids[0], "surfaces", None, 1)
    for bad in (ScoreEdit(ids[1], "surfaces", None, 7), ScoreEdit(ids[1], "other", None, 1)):
        with pytest.raises(InputError):
            work.criteria.score(version, [good, bad])
    with pytest.raises(ConflictError):
        work.criteria.score(version + 1, [good])
    with pytest.raises(NotFoundError):
        work.criteria.groups(3)
    assert (edit(work, "nobody", None, 1).state, work.reviews.get(ids[0]).marks) == ("gone", Marks())


def test_every_score_checks_an_essay_whose_student_gets_the_scores_alone(work, workspace, ids, mark):
    edit(work, ids[0], None, 2)
    assert not work.reviews.get(ids[0]).checked
    edit(work, ids[0], None, 1, "plants")
    assert (work.reviews.get(ids[0]).checked, work.releases.publish()) == (True, 1)
    result = workspace.student(work.releases.issue_links([ids[0]])[0].token).page().result
    assert (result.topics["surfaces"].score, result.topics["surfaces"].evidence, result.feedback) == (2, (), ())
    edit(work, ids[0], 1, None, "plants")
    assert not work.reviews.get(ids[0]).checked
    mark(ids[1], Marks({"surfaces": 2, "plants": 0}))
    assert edit(work, ids[1], 2, 1) == EditOutcome("saved", 1, unread=True)


def test_blind_and_flagged_essays_are_left_for_the_review_page(work, workspace, mark):
    (blind,) = work.queue.draw_blind(1)
    work.intake.add([Essay("odd", "Dark roads absorb sunlight.", flags=(Flag("hidden_text", "Some text is hidden."),))])
    workspace.work()
    sheet = work.criteria.groups(1)
    held = {hold: entry.id for entry, hold in sheet.held}
    assert (held.keys(), held["blind"], sum(map(len, sheet.groups))) == ({"blind", "flagged"}, blind.id, 3)
    assert [edit(work, id, None, 2).state for id in held.values()] == list(held)
    assert not any(work.reviews.get(id).marks.scores for id in held.values())
    mark(held["flagged"], Marks({"surfaces": 2, "plants": 0}))
    assert work.criteria.groups(1).groups[-1][0].essay.id == held["flagged"]


def test_a_score_is_compared_with_the_suggestion_that_the_list_showed(work, ids):
    other = 2 - work.reviews.get(ids[0]).scores["surfaces"].suggested or 1
    work.criteria.score(work.get().version, [ScoreEdit(ids[0], "surfaces", None, other, suggested=other)])
    edit(work, ids[0], None, work.reviews.get(ids[0]).scores["plants"].suggested, "plants")
    assert work.learning().sighted.overall.exact == 1


def test_only_the_attempt_that_counts_is_listed(work, workspace, ids):
    layout(work)
    student = work.reviews.get(ids[0]).student_id
    work.roster.move(ids[1], student)
    (aside,) = (entry.id for entry in work.reviews.entries(every_attempt=True) if not entry.counts)
    assert {id for own in layout(work) for id, _ in own} == set(ids) - {aside}
    assert edit(work, aside, None, 1).state == "gone"


def test_a_new_rubric_gets_new_groups(work, workspace):
    layout(work)
    rubric = Rubric.from_dict({"topics": [{"id": "surfaces", "description": "On time.", "manual": True}]})
    work.change_rubric(rubric, work.get().version)
    workspace.work()
    assert [[excerpt.basis for _, excerpt in own] for own in layout(work)] == [["none"] * 4]


def test_a_pair_is_listed_until_it_is_mended_or_accepted_at_those_scores(work, workspace, ids, mark):
    work.intake.add([Essay("twin", "Dark roofs absorb sunlight and get hot. Our town has a great number of them.")])
    workspace.work()
    twin = work.reviews.entries()[-1].id
    assert work.consistency.pairs() == []
    edit(work, ids[1], None, 2)
    edit(work, twin, None, 0)
    (pair,) = work.consistency.pairs()
    assert ({pair.odd.essay.id, pair.like.essay.id}, pair.column.id, pair.accepted) == (
        {ids[1], twin},
        "surfaces",
        False,
    )
    for order in ((twin, ids[1]), (ids[1], twin)):
        work.consistency.accept(work.get().version, 1, order)
    assert [pair.accepted for pair in work.consistency.pairs()] == [True]
    edit(work, twin, 0, 1)
    assert [pair.accepted for pair in work.consistency.pairs()] == [False]
    edit(work, twin, 1, 2)
    assert work.consistency.pairs() == []
    work.delete_essay(twin)
