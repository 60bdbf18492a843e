"""Grades on their way back."""

import random
import sys
from datetime import timedelta

import pytest
from fastapi import Response
from fastapi.responses import JSONResponse
from sqlalchemy import select

from rubricate.grading.rule import Consent
from rubricate.lti import sending
from rubricate.lti.keys import Keys
from rubricate.lti.services import CANVAS_SUBMISSION
from rubricate.workspace import Workspace
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.tables import DeliveryRow
from tests.lti.conftest import RUBRIC
from tests.lti.visitor import field, said
from tests.serving import wait_until


def page(lesson):
    return said(lesson.teacher.get(f"{lesson.here}/lms"))


def settle(lesson):
    """As the job does, with no wait between tries."""

    def is_done():
        lesson.carry(later=True)
        with lesson.workspace.store.reading() as db:
            return not any(db.scalars(select(DeliveryRow.due)))

    wait_until(is_done)


def test_only_what_is_released_goes_and_no_essay_is_no_grade(lesson, lms, workspace):
    lesson.hand_in("s1"), lesson.hand_in("s2"), workspace.work()
    lesson.score("s1", 0, "Say more.")
    lesson.carry()
    assert lms.posted == []
    lesson.work.releases.publish(), lesson.carry()
    (score,) = lms.posted
    assert (score["userId"], score["scoreGiven"], score["scoreMaximum"]) == ("s1", 0, 4)
    assert ("Shade: 0 / 4" in score["comment"], "Say more." in score["comment"]) == (True, True)
    assert (score["submission"]["submittedAt"] <= score["timestamp"], CANVAS_SUBMISSION in score) == (True, False)
    assert "In the gradebook: 1 Not released: 1 Not handed in: 1" in page(lesson)
    assert lms.activities[lesson.link]["lineItem"]["scoreMaximum"] == 4


def test_a_second_release_sends_only_what_has_changed(lesson, lms):
    everything = Consent(unchecked=False, unseen=True)
    lesson.release(s1=3, s2=2), lesson.work.releases.publish(consent=everything), lesson.carry()
    lesson.score("s2", 4)
    lesson.carry()
    assert len(lms.posted) == 2
    lesson.work.releases.publish(consent=everything), settle(lesson)
    assert (lesson.book, len(lms.posted)) == ({"s1": 3, "s2": 4}, 3)
    assert lms.posted[-1][CANVAS_SUBMISSION] == {"new_submission": False}


def test_a_grade_that_waited_is_not_sent_once_there_is_a_newer(lesson, lms):
    lms.faults["scores"].append(Response(status_code=503))
    lesson.release(s1=1), lesson.carry()
    assert "Trying again: 1" in page(lesson)
    lesson.release(s1=4), settle(lesson)
    assert [score["scoreGiven"] for score in lms.posted] == [4]


def test_a_grade_that_changes_while_it_is_being_sent_is_sent_again(lesson, lms):
    lesson.release(s1=1)
    lms.faults["scores"].append(lambda true: lesson.release(s1=4) or true)
    settle(lesson), settle(lesson)
    assert [score["scoreGiven"] for score in lms.posted] == [1, 4]


def test_a_grade_that_was_entered_in_the_lms_stays_until_the_teacher_replaces_it(lesson, lms):
    lesson.release(s1=1, s2=2)
    lms.grade_by_hand(lesson.link, "s1", 90)
    settle(lesson), lesson.teacher.post(f"{lesson.here}/lms/again"), settle(lesson)
    assert (lesson.book, "different grade. It is 90%." in page(lesson)) == ({"s1": 90, "s2": 2}, True)
    lesson.teacher.post(f"{lesson.here}/lms/again?replace=true", user="s1"), settle(lesson)
    assert lesson.book == {"s1": 1, "s2": 2}


def test_an_lms_that_hides_its_grades_is_left_to_judge_by_the_time(lesson, lms):
    lms.shows_results = False
    lesson.release(s1=1)
    lms.grade_by_hand(lesson.link, "s1", 90)
    settle(lesson)
    assert (lesson.book, "has a later grade" in page(lesson), "results" in lms.calls) == ({"s1": 90}, True, False)


def test_an_answer_that_was_lost_or_a_clock_that_is_ahead_does_not_lose_a_grade(lesson, lms):
    lms.ahead = 2
    lms.faults["scores"].append(lambda true: Response(status_code=504))
    lesson.release(s1=1), lesson.carry()
    lesson.release(s1=3), settle(lesson)
    assert (lesson.book, "In the gradebook: 1" in page(lesson)) == ({"s1": 3}, True)


def canvas(status, message, **headers):
    return JSONResponse({"errors": {"type": "error", "message": message}}, status, headers)


ANSWERS = [  # each with whether it is worth another try, and what the teacher is told
    (Response(status_code=401), None, ""),
    (canvas(400, "Provided timestamp of 2020 before last updated timestamp of 2021"), True, "answered 400"),
    (JSONResponse({"reason": "Refusing score with an earlier timestamp for item 2"}, 409), True, "answered 409"),
    (
        JSONResponse({"reason": 'Incorrect score received{"timestamp": "earlier timestamp"}'}, 400),
        False,
        "400: Incorrect score received.",
    ),
    (canvas(422, "This assignment is <i>still</i> unpublished"), False, "is <i>still</i> unpublished"),
    (Response(status_code=404), False, "404: Not Found"),
    (Response("403 Forbidden (Rate Limit Exceeded)", 403), True, "answered 403"),
    (Response(status_code=429), True, "answered 429"),
    (Response(status_code=500), True, "answered 500"),
    (Response("<h1>Upgrading</h1>"), True, "other than LTI"),
]


def test_each_answer_of_an_lms_is_retried_or_shown(lesson, lms):
    lesson.carry()
    for n, (answer, passing, told) in enumerate(ANSWERS):
        lms.gradebook.clear(), lms.calls.clear(), lms.faults["scores"].append(answer)
        lesson.release(s1=n % 2), lesson.carry(), lms.faults["scores"] and lesson.carry(later=True)
        if passing is None:
            assert (lms.calls.count("token"), lms.calls.count("scores")) == (3, 2)
        else:
            assert ("Trying again: 1" if passing else "Not taken: 1") in page(lesson), told
            assert told in page(lesson)
            lesson.carry(later=True)
            assert bool(lesson.book) == passing, told
            passing or (lesson.teacher.post(f"{lesson.here}/lms/again"), lesson.carry(later=True))
        assert (lesson.book, "In the gradebook: 1" in page(lesson)) == ({"s1": n % 2}, True), told


def test_a_busy_lms_is_left_alone_for_as_long_as_it_asks(lesson, lms, workspace, monkeypatch):
    monkeypatch.setattr(sending, "AT_ONCE", 1)
    lms.faults["scores"].append(Response(status_code=429, headers={"Retry-After": "600"}))
    lesson.release(s1=1, s2=2, s3=3), lesson.carry(), lesson.carry()
    with workspace.store.reading() as db:
        assert min(db.scalars(select(DeliveryRow.due))) > now() + timedelta(seconds=300)
    assert lms.calls.count("scores") == 1


def test_one_students_refusal_holds_up_nobody_else(lesson, lms):
    lms.faults["scores"] += [Response(status_code=500), canvas(422, "Not a student")]
    lesson.release(s1=1, s2=2, s3=3), lesson.carry()
    assert "Not taken: 1 Trying again: 1 In the gradebook: 1" in page(lesson)


def test_sending_survives_a_restart_in_the_middle(lesson, lms, workspace, monkeypatch):
    lesson.release(s1=1, s2=2, s3=3)
    with monkeypatch.context() as dying:
        dying.setattr(sending, "AT_ONCE", 1)
        dying.setattr(sending.Sending, "_is_current", lambda self, row: not lms.posted or sys.exit())
        with pytest.raises(SystemExit):
            lesson.carry()
    with Workspace(workspace.folder) as again:
        assert len(lms.posted) == 1
        lesson.workspace = again
        lesson.carry(later=True)
    assert (lesson.book, len(lms.posted)) == ({"s1": 1, "s2": 2, "s3": 3}, 3)


def test_withdrawing_or_moving_an_essay_takes_its_grade_back_and_deleting_it_does_not(lesson, lms):
    lesson.release(s1=1, s2=2, s3=3), lesson.carry()
    lesson.work.releases.withdraw([lesson.essay("s1").id])
    lesson.work.roster.move(lesson.essay("s2").id, name="Someone Else")
    lesson.work.delete_essay(lesson.essay("s3").id)
    settle(lesson), settle(lesson)
    assert lesson.book == {"s1": None, "s2": None, "s3": 3}
    assert "In the gradebook" not in page(lesson)


def test_feedback_with_no_total_sends_no_grade(lesson, workspace):
    lesson.hand_in("s1"), lesson.score("s1", 3)
    manual = RUBRIC.topics[0].model_copy(update={"id": "poster", "title": "Poster", "manual": True})
    lesson.work.change_rubric(RUBRIC.model_copy(update={"topics": (*RUBRIC.topics, manual)}), 0), workspace.work()
    assert lesson.work.releases.publish(consent=Consent(provisional=True, flagged=True)) == 1
    lesson.carry(), lesson.teacher.post(f"{lesson.here}/lms/again"), settle(lesson)
    assert (lesson.book, "no score for Poster" in page(lesson)) == ({}, True)


def test_an_activity_with_no_column_says_so_and_gets_its_grades_once_it_has_one(lesson, lms):
    column = lms.activities[lesson.link].pop("lineItem")
    lesson.release(s1=2), lesson.carry()
    assert "no column in the gradebook" in page(lesson)
    lms.activities[lesson.link]["lineItem"] = column
    lesson.desk("t1"), lesson.carry()
    assert lesson.book == {"s1": 2}


def test_our_key_can_be_changed(lesson, workspace, platform):
    (before,) = lesson.teacher.get("/lti/keys").json()["keys"]
    Keys(workspace.store).rotate()
    after = lesson.teacher.get("/lti/keys").json()["keys"]
    assert (len(after), before in after, any("d" in key for key in after)) == (2, True, False)
    assert Keys(workspace.store).signing_for(platform).get_kid() != before["kid"]
    lesson.release(s1=2), lesson.carry()
    assert lesson.book == {"s1": 2}


@pytest.mark.parametrize("seed", range(2))
def test_whatever_happens_the_lms_ends_with_what_is_released(seed, lesson, lms):
    chance, released = random.Random(seed), {}
    faults = [Response(status_code=500), Response(status_code=429), lambda true: Response(status_code=504)]
    for _ in range(14):
        user, step = chance.choice(["s1", "s2"]), chance.random()
        lms.faults[chance.choice(["scores", "scores", "results"])] += chance.sample(faults, chance.randint(0, 1))
        if step < 0.25 and user in released:
            lesson.work.releases.withdraw([lesson.essay(user).id])
            released[user] = None
        else:
            lesson.release(**{user: (points := chance.randint(0, 4))})
            lesson.work.releases.publish([lesson.essay(user).id])
            released[user] = points
        if chance.random() < 0.6:
            lesson.carry(later=True)
    settle(lesson), settle(lesson)
    assert {user: lesson.book.get(user) for user in released} == released


def test_grades_move_to_the_activity_that_was_chosen_last(lesson, lms):
    def choose():
        answer = lesson.teacher.post(lesson.teacher.open("t1", "bio").url, chosen=f"use:{lesson.work.id}")
        return lms.add_activity(field(answer, "JWT"))

    def grades():
        settle(lesson), settle(lesson)
        return [lms.gradebook[link]["s1"].get("scoreGiven") for link in (lesson.link, second)]

    lesson.release(s1=2), lesson.carry()
    lesson.teacher.open("t1", "bio", second := choose())
    assert grades() == [None, 2]
    lms.activities[lesson.link] = lms.activities.pop(choose())
    lesson.desk("t1")
    assert grades() == [2, None]
    assert "In the gradebook: 1 Not handed in: 2 Student Grade Student One Handed in 20" in page(lesson)


def test_a_grade_that_moodle_takes_but_overrides_is_not_said_to_be_in_the_gradebook(lesson, lms):
    lesson.release(s1=1), lms.grade_by_hand(lesson.link, "s1", 90), lesson.carry()
    lms.faults["scores"].append(Response())
    lesson.teacher.post(f"{lesson.here}/lms/again?replace=true", user="s1"), lesson.carry()
    assert "still shows its own grade" in page(lesson)
    assert "The LMS has not taken 1 grade" in said(lesson.teacher.get(lesson.here))
