"""Who gets in from an LMS, and to what."""

import base64
import json
import time

import jwt
import pytest
from fastapi import Response
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from rubricate.lti import launches, pages
from rubricate.lti.launches import SPEC
from rubricate.lti.platforms import Platforms
from rubricate.web.app import create_app
from rubricate.web.settings import Settings
from rubricate.workspace.storage.tables import TeacherRow
from tests.lti.conftest import RUBRIC, settings_of
from tests.lti.lms import LEARNER, ROLES, TEACHER, key_pair
from tests.lti.visitor import field, said

PASSWORD = "four plain little words"


def altered(form, key=0, header=None, **claims):
    """The LMS's token with other claims, signed again. None takes a claim out."""
    token = form["id_token"]
    body = jwt.decode(token, options={"verify_signature": False}) | claims
    body = {name: claim for name, claim in body.items() if claim is not None}
    return form | {"id_token": jwt.encode(body, key_pair(key)[0], "RS256", header or jwt.get_unverified_header(token))}


def with_algorithm(form, name):
    header, body, _ = form["id_token"].split(".")
    header = json.dumps(jwt.get_unverified_header(form["id_token"]) | {"alg": name})
    return form | {"id_token": f"{base64.urlsafe_b64encode(header.encode()).decode().rstrip('=')}.{body}."}


FORGERIES = {
    "has a wrong signature": lambda form: altered(form, key=1),
    "not signed with any key": lambda form: altered(form, key=1, header={"kid": "unknown"}),
    "not signed with any key that": lambda form: with_algorithm(form, "none"),
    "not signed with any key that the LMS": lambda form: with_algorithm(form, "HS256"),
    "its issuer is not known": lambda form: altered(form, iss="https://elsewhere.example"),
    "meant this for another tool": lambda form: altered(form, aud="another"),
    "client id is not rubricate's": lambda form: altered(form, azp="another"),
    "Its id is 8": lambda form: altered(form, **{f"{SPEC}/claim/deployment_id": "8"}),
    "has expired": lambda form: altered(form, exp=int(time.time()) - 5),
    "has expired. Open": lambda form: altered(form, exp=None),
    "nonce is wrong": lambda form: altered(form, nonce="another"),
    "state is missing": lambda form: {"id_token": form["id_token"]},
    "state is missing or wrong": lambda form: form | {"state": form["state"].replace("state-", "state-1")},
    "cannot be read": lambda form: form | {"id_token": "a.b.c"},
    "did not sign you in. It said: login_required": lambda form: {"state": form["state"], "error": "login_required"},
    "left out a part": lambda form: altered(form, sub=None),
    "does not take": lambda form: altered(form, **{f"{SPEC}/claim/message_type": "LtiSubmissionReviewRequest"}),
    "works inside a course": lambda form: altered(form, **{f"{SPEC}/claim/context": None}),
}


def test_a_false_launch_is_refused_with_its_reason_and_makes_nothing(visitor, workspace):
    one = visitor()
    for reason, forge in FORGERIES.items():
        answer = one.send(forge(one.vouched("t1", "bio")))
        assert (answer.status_code, reason in said(answer)) == (403, True), (reason, said(answer))
    assert "rubricate_session" not in one.client.cookies
    with workspace.store.reading() as db:
        assert not db.query(TeacherRow).count()
    assert one.send(altered(one.vouched("t1", "bio"), iat=int(time.time()) + 20)).status_code == 200


def test_no_claim_of_the_wrong_type_is_a_fault_of_ours(lesson):
    form = lesson.teacher.vouched("t1", "bio", lesson.link)
    for n, name in enumerate(jwt.decode(form["id_token"], options={"verify_signature": False})):
        for wrong in ([{}], 7.5) if n % 2 else ({"id": []}, ""):
            form = lesson.teacher.vouched("t1", "bio", lesson.link)
            body = jwt.decode(form["id_token"], options={"verify_signature": False}) | {name: wrong}
            token = jwt.PyJWS().encode(
                json.dumps(body).encode(), key_pair(0)[0], "RS256", jwt.get_unverified_header(form["id_token"])
            )
            assert lesson.teacher.send(form | {"id_token": token}).status_code < 500, (name, wrong)


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(visitor, monkeypatch):
    one, other = visitor(), visitor()
    other.vouched("s1", "bio")
    form = one.vouched("t1", "bio")
    for stranger in (other, visitor()):
        assert "did not begin in this browser" in said(stranger.send(form))
    assert one.send(form).status_code == 200
    assert "used already" in said(one.send(form))
    form = one.vouched("t1", "bio")
    monkeypatch.setattr(launches, "SECONDS_TO_LAUNCH", 0)
    assert "expired" in said(one.send(form))


def test_the_keys_of_an_lms_are_fetched_once_and_again_when_it_changes_them(lesson, lms):
    assert lms.calls.count("keys") == 1
    lms.key = 1
    assert lesson.desk("s1")[1].status_code == 200
    assert lms.calls.count("keys") == 2
    lms.key = 2
    lms.faults["keys"].append(Response(status_code=503))
    assert "could not get the LMS's keys" in said(lesson.desk("s1")[1])
    assert lesson.desk("s1")[1].status_code == 200


def test_nothing_is_fetched_for_an_lms_that_is_not_registered(visitor, workspace, platform, lms):
    form = (one := visitor()).vouched("t1", "bio")
    Platforms(workspace.store).remove(platform.id)
    for answer in (one.send(form), one.get(lms.login_url("t1", "bio"))):
        assert (answer.status_code, "not registered" in said(answer)) == (403, True)
    assert lms.calls == []


@pytest.mark.parametrize(
    ("roles", "page"),
    [
        ([f"{ROLES}/institution/person#Instructor", f"{ROLES}/system/person#Administrator", LEARNER], "Hand in"),
        ([f"{ROLES}/membership/Learner#Instructor"], "Hand in"),
        ([f"{ROLES}/institution/person#Instructor"], "you are neither"),
        ([f"{ROLES}/membership#Mentor"], "you are neither"),
        ([f"{ROLES}/membership/Instructor#TeachingAssistant"], "In the LMS"),
    ],
)
def test_only_a_role_in_the_course_makes_a_teacher(roles, page, lesson):
    lesson.lms.enrol("bio", "x", "Someone", *roles)
    one, answer = lesson.desk("x")
    assert page in said(answer)
    assert (one.get(lesson.here).url.path == lesson.here and one.get(lesson.here).is_success) == (page == "In the LMS")
    assert (one.open("x", "bio").status_code == 200) == (page == "In the LMS")


def test_a_learner_is_refused_on_every_route_of_a_teacher(lesson, app):
    lesson.hand_in("s2", "A classmate's Quokka.")
    student, _ = lesson.desk("s1")
    names = dict.fromkeys(
        ("upload_id", "student_id", "sheet_id", "comment_id", "original_id", "token_id", "file", "token"), "1"
    )
    names |= {"assignment_id": lesson.work.id, "essay_id": lesson.essay("s2").id, "criterion": 1}
    theirs = ("/assignments", "/new", "/account", "/rubric-editor", "/lti/choices", "/lti/account")
    routes = [route for route in iter_route_contexts(app.routes) if route.path.startswith(theirs)]
    assert len(routes) > 50
    for route in routes:
        answer = (student.get if "GET" in route.methods else student.post)(route.path.format_map(names))
        assert (answer.status_code, "for teachers" in said(answer)) == (403, True), route.path


def test_every_form_but_those_of_the_lms_needs_its_csrf_token(lesson, app):
    ours = [route.path for route in iter_route_contexts(app.routes) if "POST" in (route.methods or ())]
    for path in {path for path in ours if "/lti/" in path or "/lms" in path} - {"/lti/login", "/lti/launch"}:
        assert lesson.teacher.client.post(path.format(assignment_id=lesson.work.id, token="1")).status_code == 403, path


def test_a_student_on_the_teachers_computer_ends_their_session_and_the_last_students(lesson):
    shared = lesson.teacher
    first = shared.open("s1", "bio", lesson.link).url
    assert shared.get(lesson.here).status_code == 403
    assert lesson.visitor().get(first).status_code == 404
    again = shared.open("s1", "bio", lesson.link).url
    assert shared.get(first).status_code == 200
    shared.open("s2", "bio", lesson.link)
    for url in (first, again):
        answer = shared.post(url, text="Words of mine.")
        assert (answer.status_code, "Words of mine." in answer.text) == (404, True)
    assert not lesson.work.reviews.entries()


def test_a_courses_teachers_share_its_assignments_and_see_no_other_courses(lesson, lms):
    lms.enrol("bio", "t2", "Teacher Two", TEACHER)
    for user in ("t1", "t3"):
        lms.enrol("art", user, "Teacher One", TEACHER)
    lms.enrol("art", "s1", "Student One", LEARNER)
    assert lesson.desk("t2")[0].get(f"{lesson.here}/lms").status_code == 200
    lms.activities["copy"] = lms.activities[lesson.link]
    for user in ("t3", "t1"):
        choices = (other := lesson.visitor()).open(user, "art", "copy")
        assert (choices.status_code, "another course’s assignment" in said(choices)) == (403, True)
        assert ("Heat" in choices.text) == (user == "t1")
        assert "Heat" not in other.get("/").text
        for answer in (
            other.get(lesson.here),
            other.post(f"{lesson.here}/lms/roster"),
            other.post(choices.url, chosen=f"use:{lesson.work.id}"),
        ):
            assert answer.status_code == 404
        assert "not finished setting up" in said(lesson.visitor().open("s1", "art", "copy"))
        made = [other.post(choices.url, chosen=f"copy:{lesson.work.id}") for _ in range(2)]
        assert [own.status_code for own in made] == [200 if user == "t1" else 422] * 2
    assert made[0].url == made[1].url != f"{lesson.here}/lms"
    assert "Hand in" in said(lesson.visitor().open("s1", "art", "copy"))


def test_two_registrations_of_one_issuer_share_nothing(lesson, lms, workspace):
    lms.client = "client-2"
    Platforms(workspace.store).add(settings_of(lms))
    other, answer = lesson.desk("t1")
    assert (answer.status_code, other.get(lesson.here).status_code) == (403, 404)


def test_a_teacher_keeps_two_courses_open_at_once(lesson, lms, workspace):
    lms.enrol("art", "t1", "Teacher One", TEACHER)
    _, art = lesson.teacher.add_activity("t1", "art", RUBRIC, workspace)
    assert (art.get().course.title, lesson.work.get().course.title) == ("Course art", "Course bio")
    for work in (art, lesson.work):
        page = lesson.teacher.get(f"/assignments/{work.id}/class")
        assert (page.status_code, "another assignment" in page.text) == (200, False)


def test_a_teacher_who_has_left_the_course_is_shut_out(lesson, lms):
    lms.enrol("bio", "t2", "Teacher Two", TEACHER)
    lms.enrol("bio", "t3", "Teacher Three", TEACHER)
    gone, demoted = lesson.desk("t2")[0], lesson.desk("t3")[0]
    lesson.carry()
    del lms.people["bio"]["t2"]
    lms.enrol("bio", "t3", "Teacher Three", LEARNER)
    lesson.desk("t3"), lesson.desk("t1"), lesson.carry()
    assert [one.get(lesson.here).url.path for one in (gone, demoted, lesson.teacher)] == [
        "/sign-in",
        "/sign-in",
        lesson.here,
    ]


def test_an_account_is_joined_only_by_signing_in_to_both(visitor, workspace, lms):
    accounts = workspace.accounts
    owners = [accounts.add(name, PASSWORD) for name in ("Teacher One", "same@example.org")]
    own, _ = [workspace.assignments(owner).create("Quokka", RUBRIC) for owner in owners]
    link, work = (one := visitor()).add_activity("t1", "bio", RUBRIC, workspace)
    assert "Quokka" not in one.get("/").text + one.open("t1", "bio").text
    assert "LMS alone" in said(one.post("/account/password", password=PASSWORD, again=PASSWORD))
    assert "LMS alone" in said(one.post("/account/tokens", label="Mine"))
    assert one.post("/lti/account/join", name="Teacher One", password="wrong").status_code == 401
    joined = one.post("/lti/account/join", name="Teacher One", password=PASSWORD)
    assert ("Quokka" in joined.text, joined.url.path.startswith("/lti/choices/")) == (True, True)
    assert [teacher.name for teacher in accounts.teachers()] == ["Teacher One", "same@example.org"]

    choices = (later := visitor()).open("t1", "bio")
    assert later.post(choices.url, chosen=f"use:{own.id}").status_code == 404
    assert (
        lms.activities[lms.add_activity(field(later.post(choices.url, chosen=f"copy:{own.id}"), "JWT"))]["title"]
        == "Quokka"
    )
    (home := visitor()).get("/sign-in")
    assert "Course bio" in home.post("/sign-in", name="Teacher One", password=PASSWORD).text
    assert home.get(f"/assignments/{work.id}").status_code == 200
    accounts.reset(owners[0], PASSWORD)
    assert (after := visitor()).open("t1", "bio", link).status_code == 200
    assert after.get(f"/assignments/{own.id}").status_code == 404


def test_a_copied_activity_opens_nothing_until_it_is_given_an_assignment(lesson, lms):
    lms.activities["copy"] = lms.activities[lesson.link]
    assert "not finished setting up" in said(lesson.visitor().open("s1", "bio", "copy"))
    assert "is a copy of another" in said(lesson.teacher.open("t1", "bio", "copy"))
    lesson.release(s1=3), lesson.carry()
    assert (lesson.book, lms.gradebook["copy"]) == ({"s1": 3}, {})


def test_choosing_again_changes_what_an_activity_opens(lesson, lms, workspace):
    link, other = lesson.teacher.add_activity("t1", "bio", RUBRIC, workspace)
    lms.activities[lesson.link] = lms.activities.pop(link)
    lesson.hand_in("s1")
    assert (other.get().essays, lesson.work.get().essays) == (1, 0)


def test_cookies_and_headers_are_loosened_only_while_an_lms_is_registered(visitor, workspace, platform, lms):
    def seen():
        headers = visitor().get("/sign-in").headers
        return headers["Content-Security-Policy"].partition("form-action ")[2], headers.get_list("Set-Cookie")

    policy, (twin, _) = seen()
    assert policy == f"'self'; base-uri 'none'; frame-ancestors {lms.address}"
    assert twin.endswith("SameSite=none; Secure; Partitioned")
    Platforms(workspace.store).remove(platform.id)
    policy, (cookie,) = seen()
    assert (policy, "SameSite=lax" in cookie) == ("'self'; base-uri 'none'; frame-ancestors 'none'", True)


def test_behind_tls_a_browser_that_keeps_no_twin_still_sends_its_cookie_with_the_launch(workspace, platform, lms):
    pages.mount(app := create_app(workspace, Settings("https://essays.example")))
    client = TestClient(app, base_url="https://essays.example", follow_redirects=False)
    _, plain = client.get("/lti/login", params={"iss": lms.address}).headers.get_list("Set-Cookie")
    assert (plain.startswith("__Host-rubricate_browser="), plain.endswith("SameSite=none; Secure")) == (True, True)
