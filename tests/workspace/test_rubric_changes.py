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
