from datetime import timedelta

import pytest

from rubricate.workspace import ConflictError, InputError, NotFoundError, accounts

PASSWORD = "a few plain words"


def test_secrets_work_for_their_own_purpose_and_are_stored_hashed(workspace, stored):
    own = workspace.accounts
    teacher = own.add("Teacher One", PASSWORD)
    link, session, api = own.issue_link(teacher), own.start_session(teacher), own.issue_api_token(teacher, "Script")
    assert not any(secret in stored() for secret in (PASSWORD, link, session, api))
    assert own.check_password(" teacher ONE", PASSWORD) == own.by_session(session) == own.by_api_token(api) == teacher
    assert own.check_password("Teacher One", "wrong") is own.check_password("\0", PASSWORD) is None
    assert own.by_session(api) is own.by_api_token(link) is own.redeem_link(session) is None
    assert [own.redeem_link(link), own.redeem_link(link)] == [teacher, None]

    with pytest.raises(NotFoundError):
        own.revoke_api_token(own.add("Teacher Two"), own.api_tokens(teacher)[0].id)
    own.set_password(teacher, PASSWORD + "!")
    assert (own.by_session(session), own.by_api_token(api)) == (None, teacher)
    own.reset(teacher)
    assert own.by_api_token(api) is own.check_password("Teacher One", PASSWORD + "!") is None


def test_refusals_and_expiry(workspace, assignments, monkeypatch):
    with pytest.raises(ConflictError):
        workspace.accounts.add("teacher one")
    with pytest.raises(InputError, match="password needs"):
        workspace.accounts.add("Teacher Two", "short")
    monkeypatch.setitem(accounts.LIFETIMES, "session", timedelta(seconds=-1))
    assert workspace.accounts.by_session(workspace.accounts.start_session(assignments.teacher)) is None


def test_another_teacher_finds_nothing(workspace, work, ids, rubric):
    other = workspace.assignments(workspace.accounts.add("Teacher Two"))
    own = other.open(other.create("Mine", rubric).id)
    assert [assignment.title for assignment in other.all()] == ["Mine"]
    for attempt in (
        lambda: other.open(work.id),
        lambda: other.reuse("Taken", work.id),
        lambda: own.reviews.get(ids[0]),
        lambda: own.releases.issue_links(ids),
        lambda: own.delete_essay(ids[0]),
        lambda: own.intake.get(work.intake.uploads()[0].id),
    ):
        with pytest.raises(NotFoundError):
            attempt()
