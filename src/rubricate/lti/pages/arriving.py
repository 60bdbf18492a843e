"""What an LMS calls, or sends a browser to."""

import re
import secrets
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from rubricate.lti import activities, courses, registration, rosters, visits
from rubricate.lti.keys import Keys
from rubricate.lti.launches import AGAIN, Launch, Launches, RefusedError
from rubricate.lti.pages.choosing import offer_choice
from rubricate.lti.pages.student import BROWSER, home_of
from rubricate.lti.platforms import Platform
from rubricate.lti.registration import KEY_SET, LAUNCH, LOGIN
from rubricate.web.cookies import AFTER_NEW, LEARNER, SESSION
from rubricate.web.dependencies import Fields, Work
from rubricate.web.rendering import absolute, redirect, render
from rubricate.workspace import Workspace
from rubricate.workspace.accounts import LMS_SESSION
from rubricate.workspace.marking.views import assignment_of
from rubricate.workspace.storage.columns import new_token
from rubricate.workspace.storage.scope import Scope

HINTS = ("iss", "client_id", "login_hint", "lti_message_hint")
RELAY = re.compile("[0-9a-f]{32}")
NOT_READY = "Your teacher has not finished setting up this activity. Try again later."

router = APIRouter()


async def refused(request: Request, error: Exception) -> Response:
    return render(request, "lti/refused.html", 403, message=str(error))


@router.get(KEY_SET)
def key_set(workspace: Work) -> dict[str, Any]:
    return Keys(workspace.store).published()


@router.get("/lti/icon.svg")
def icon() -> Response:
    """The one thing that the LMS's own pages may show."""
    picture = (files("rubricate.web") / "static" / "icon.svg").read_bytes()
    return Response(picture, headers={"Cross-Origin-Resource-Policy": "cross-origin"}, media_type="image/svg+xml")


@router.get("/lti/register/{invitation}")
def register(
    request: Request, workspace: Work, invitation: str, openid_configuration: str = "", registration_token: str = ""
) -> Response:
    request.state.framers = [*request.state.framers, *registration.invited(workspace.store, invitation)["addresses"]]
    here = absolute(request, "")
    platform = registration.register(workspace.store, invitation, here, openid_configuration, registration_token)
    return render(request, "lti/registered.html", platform=platform)


@router.post(LOGIN)
def login_by_form(request: Request, fields: Fields) -> Response:
    return redirect(request, f"{LOGIN}?{urlencode({name: fields[name] for name in HINTS if name in fields})}")


@router.get(LOGIN)
def login(request: Request, relay: str = "", tried: bool = False) -> Response:
    """The cookie is tried before the LMS is asked, since Moodle vouches only once for each click."""
    launches: Launches = request.app.state.launches
    hints = {name: request.query_params[name] for name in HINTS if name in request.query_params}
    relay = relay if RELAY.fullmatch(relay) else ""
    if browser := BROWSER.read(request):
        return redirect(request, launches.begin(hints, browser, absolute(request, LAUNCH), relay))
    launches.platform(hints.get("iss"), hints.get("client_id") or None)
    if not tried:
        response = redirect(request, f"{LOGIN}?{urlencode(hints | {'relay': relay, 'tried': 1})}")
        BROWSER.write(request, response, new_token())
        return response
    if relay or request.headers.get("Sec-Fetch-Dest") == "document":
        raise RefusedError("Your browser does not let rubricate keep a cookie. Allow cookies for this site. " + AGAIN)
    relay = secrets.token_hex(16)
    return render(request, "lti/window.html", link=f"{LOGIN}?{urlencode(hints | {'relay': relay})}", relay=relay)


@router.post(LAUNCH)
def launch(request: Request, workspace: Work, fields: Fields) -> Response:
    launches: Launches = request.app.state.launches
    platform, launch, relay = launches.finish(fields, browser := BROWSER.read(request))
    with workspace.store.writing() as db:
        visits.end_others(db, browser, platform.id, launch.user)
    if not (launch.teaches and launch.context):  # whoever was signed in here before is not the one at the keyboard
        workspace.accounts.end_session(SESSION.read(request))
    if not launch.context:
        raise RefusedError("rubricate works inside a course. Add it to one as an activity.")
    if launch.teaches:
        return _teacher(request, workspace, platform, launch, relay)
    response = _student(request, workspace, platform, launch)
    LEARNER.write(request, response, "yes", int(LMS_SESSION.total_seconds()))
    return response


@router.get(LAUNCH)
def no_launch() -> Response:
    raise RefusedError(f"This address cannot be opened by itself. {AGAIN}")


def _teacher(request: Request, workspace: Workspace, platform: Platform, launch: Launch, relay: str) -> Response:
    teacher_id, course_id = courses.admit_teacher(workspace.store, platform, launch)
    session = workspace.accounts.enter_course(teacher_id, course_id, SESSION.read(request))
    if not launch.linking and (activity := activities.opened(workspace.store, course_id, launch)):
        with Scope(workspace.store, course_id, activity.assignment_id).writing() as (db, assignment):
            activities.ask_for_roster(db, assignment.id)
            page = "" if assignment_of(db, assignment).essays else "/lms"
        response: Response = redirect(request, f"/assignments/{activity.assignment_id}{page}")
        AFTER_NEW.clear(request, response)
    else:
        response = offer_choice(request, workspace, platform, course_id, teacher_id, launch, relay)
    SESSION.write(request, response, session, int(LMS_SESSION.total_seconds()))
    LEARNER.clear(request, response)
    return response


def _student(request: Request, workspace: Workspace, platform: Platform, launch: Launch) -> Response:
    course_id = courses.admit_other(workspace.store, platform, launch)
    if launch.linking:
        raise RefusedError(
            "Only a teacher of this course can add an activity, and the LMS says that you are a student."
        )
    if not (course_id and (activity := activities.opened(workspace.store, course_id, launch))):
        raise RefusedError(NOT_READY)
    scope = Scope(workspace.store, course_id, activity.assignment_id)
    rosters.enrol(scope, launch.user, launch)
    with workspace.store.writing() as db:
        token = visits.begin(db, BROWSER.read(request), platform.id, launch.user, activity.id)
    released = visits.Visit(workspace.store, BROWSER.read(request), token).hand_in().desk().released
    return redirect(request, home_of(token) + ("" if released else "/essay"))
