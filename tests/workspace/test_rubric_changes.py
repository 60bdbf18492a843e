import random

import pytest

from rubricate import Rubric
from rubricate.essay import Span
from rubricate.workspace import ConflictError, InputError, Marks

MARKS = Marks({"surfaces": 2, "plants": 1}, {"plants": (Span(0, 5),)}, {"plants": "Say how."})


def rubric_of(**maximums):
    topics = [{"id": id, "description": id, "scale": {"max": top, "step": 1}} for id, top in maximums.items()]
    return Rubric.from_dict({"topics": topics})


def test_a_rename_must_be_explicit_and_nothing_is_destroyed(work, ids, mark, rubric):
    version = mark(ids[0], MARKS).version
    renamed = rubric_of(surfaces=2, trees=2)
    with pytest.raises(ConflictError, match="plants"):
        work.change_rubric(renamed, 0)
    assert work.change_rubric(renamed, 0, set_aside=True).set_aside == {"plants": 1}
    review = work.reviews.get(ids[0])
    assert (review.marks, review.checked) == (Marks({"surfaces": 2}), False)
    for stale in (lambda: work.change_rubric(rubric, 0), lambda: work.reviews.save(ids[0], version, Marks())):
        with pytest.raises(ConflictError):
            stale()

    mark(ids[0], review.marks)
    assert work.change_rubric(rubric, 1).restored == 1
    assert work.reviews.get(ids[0]).marks == MARKS
    work.change_rubric(renamed, 2, renames={"plants": "trees"})
    expected = Marks({"surfaces": 2, "trees": 1}, {"trees": (Span(0, 5),)}, {"trees": "Say how."})
    assert work.reviews.get(ids[0]).marks == expected


def test_swaps_and_scales(workspace, work, ids, mark, rubric):
    mark(ids[0], MARKS)
    with pytest.raises(InputError, match="both"):
        work.preview_rubric(rubric, renames={"plants": "surfaces"})
    work.change_rubric(rubric, 0, renames={"plants": "surfaces", "surfaces": "plants"})
    assert work.reviews.get(ids[0]).marks.scores == {"surfaces": 1, "plants": 2}

    wider = rubric_of(surfaces=4, plants=4)
    assert work.preview_rubric(wider).set_aside == {"surfaces": 1, "plants": 1}
    assert work.preview_rubric(rubric_of(surfaces=2, plants=1), conversions={"plants": "keep"}).set_aside
    work.change_rubric(wider, 1, conversions={"surfaces": "keep", "plants": "stretch"})
    workspace.work()
    assert work.reviews.get(ids[0]).marks.scores == {"surfaces": 1, "plants": 4}
    assert work.model().rubric == wider.pinned()


def change(work, rubric, **conversions):
    return work.change_rubric(rubric, work.get().version, conversions=conversions, set_aside=True)


def test_a_scale_that_is_changed_and_changed_back_gives_the_teachers_own_score(work, ids, mark):
    five = rubric_of(surfaces=5)
    change(work, five)
    for id in ids[:2]:
        mark(id, Marks({"surfaces": 4}))
    change(work, rubric_of(surfaces=1), surfaces="stretch")
    mark(ids[1], Marks({"surfaces": 0}))
    change(work, rubric_of(surfaces=3), surfaces="stretch")
    assert work.preview_rubric(five).set_aside == {"surfaces": 1}  # only the one that was marked since
    back = change(work, five, surfaces="stretch")
    assert [work.reviews.get(id).marks.scores["surfaces"] for id in ids[:2]] == [4, 0]
    assert (back.restored, back.kept + back.converted) == (1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_any_changes_that_are_undone_leave_every_review_as_it_was(workspace, work, ids, mark, rubric, seed):
    workspace.work()
    mark(ids[0], MARKS)
    mark(ids[1], Marks({"surfaces": 1}))
    work.reviews.save(ids[2], work.reviews.get(ids[2]).version, Marks({"surfaces": 1, "plants": 1}), checked=False)
    workspace.work()

    def state():
        return [(own.marks, own.checked, own.checked and own.result) for own in work.reviews.all()]

    before, chance = state(), random.Random(seed)
    for _ in range(4):
        for _ in range(chance.randint(1, 3)):
            tops = {id: chance.choice([1, 2, 2, 7]) for id in chance.sample(["surfaces", "plants", "water"], 2)}
            change(work, rubric_of(**tops), **{id: chance.choice(["stretch", "keep", None]) for id in tops})
        change(work, rubric)
        assert state() == before
    workspace.work()
    assert state() == before


def test_an_added_criterion_unchecks_essays_only_while_it_is_there(work, ids, mark, rubric):
    mark(ids[0], MARKS)
    change(work, rubric_of(surfaces=2, plants=2, water=2))
    assert not work.get().checked
    change(work, rubric_of(surfaces=2))
    assert [entry.checked for entry in work.reviews.entries()] == [True, False, False, False]


def test_new_points_for_the_same_levels_are_asked_about_and_follow_the_level(work, ids, mark):
    def pointed(*points):
        levels = dict(zip("ABCD", points, strict=True))
        return Rubric.from_dict({"topics": [{"id": "surfaces", "description": "Roofs.", "levels": levels}]})

    change(work, pointed(9, 2, 1, 0))
    mark(ids[0], Marks({"surfaces": 2}))
    assert work.preview_rubric(pointed(9, 8, 2, 0)).set_aside == {"surfaces": 1}
    change(work, pointed(9, 8, 2, 0), surfaces="stretch")
    assert work.reviews.get(ids[0]).marks.scores == {"surfaces": 8}
