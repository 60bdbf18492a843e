import pytest

from rubricate.workspace import ConflictError, InputError, LimitError, Marks, NotFoundError


def test_a_link_shows_the_snapshot_until_it_is_revoked(workspace, work, ids, mark, stored):
    token = work.releases.issue_links([ids[0]])[0].token
    student = workspace.student(token)
    assert token not in stored()
    assert student.page().result is None
    mark(ids[0], Marks({"plants": 2, "surfaces": 1}))
    assert work.releases.publish() == 1
    assert mark(ids[0], Marks({"plants": 0, "surfaces": 1})).outdated
    assert student.page().result.topics["plants"].score == 2
    work.releases.publish()
    assert student.page().result.topics["plants"].score == 0
    work.releases.withdraw()
    assert student.page().result is None
    assert len(work.releases.issue_links()) == 3
    work.releases.revoke_links([ids[0]])
    with pytest.raises(NotFoundError):
        student.page()


def test_drafts_have_limits_and_teach_nothing(workspace, work, ids, mark):
    mark(ids[3], Marks({"plants": 0, "surfaces": 1}))
    workspace.work()
    work.releases.publish()
    student, text = (
        workspace.student(work.releases.issue_links([ids[3]])[0].token),
        "Trees cool the air with their shade.",
    )
    with pytest.raises(ConflictError, match="not taking"):
        student.submit(text)
    work.update(draft_limit=1)
    for refused in (" ", "word " * 20_000, student.page().result.text):
        with pytest.raises(InputError):
            student.submit(refused)
    draft = student.submit(text)
    assert {shift.id: shift.trend for shift in draft.revision.scores}["plants"] == "gained"
    assert list(student.page().drafts) == work.drafts(ids[3]) == [draft]
    assert not work.status().busy
    with pytest.raises(LimitError):
        student.submit(text + " More.")
