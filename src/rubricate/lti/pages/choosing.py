"""Choosing an activity's assignment: while it is being added, or when it is opened and has none."""

from datetime import timedelta
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from rubricate.lti import activities
from rubricate.lti.keys import Keys
from rubricate.lti.launches import AGAIN, Launch, RefusedError
from rubricate.lti.platforms import Platform, Platforms, origin_of
from rubricate.lti.registration import LAUNCH
from rubricate.lti.tickets import Tickets
from rubricate.rubric import Rubric
from rubricate.web.cookies import AFTER_NEW
from rubricate.web.dependencies import OwnAssignments, SignedIn, Text, Work
from rubricate.web.limits import Turn
from rubricate.web.rendering import absolute, redirect, render
from rubricate.workspace import Assignments, Course, InputError, Workspace
from rubricate.workspace.storage.columns import digest, new_token
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import AssignmentRow

CHOICES = Tickets("choice", LIFETIME := timedelta(hours=3))  # time enough to write a rubric
COPIES, RELAYS = Tickets("copy", LIFETIME), Tickets("relay", timedelta(minutes=5))

router = APIRouter(prefix="/lti")


def offer_choice(
    request: Request,
    workspace: Workspace,
    platform: Platform,
    course_id: str,
    teacher_id: str,
    launch: Launch,
    relay: str,
) -> Response:
    choice: dict[str, Any] = {"platform": platform.id, "course": course_id}
    if launch.linking:
        if (origin := origin_of(str(launch.linking.get("deep_link_return_url")))) not in platform.origins:
            raise RefusedError(
                f"The LMS is at {origin}, which is not among its registered addresses. Whoever runs rubricate can add "
                f"it with `rubricate lti allow {platform.id} --address {origin}`."
            )
        choice |= {"linking": launch.linking, "deployment": launch.deployment, "relay": relay}
    else:
        choice |= {"place": activities.place_of(launch)} | activities.original_of(
            workspace.store, launch, course_id, teacher_id
        )
    with workspace.store.writing() as db:
        CHOICES.add(db, token := new_token(), choice)
    response = redirect(request, path := f"/lti/choices/{token}")
    AFTER_NEW.write(request, response, quote(path, safe=""), int(LIFETIME.total_seconds()))
    return response


def _choice(workspace: Work, teacher: SignedIn, token: str) -> dict[str, Any]:
    with workspace.store.reading() as db:
        choice = CHOICES.get(db, token)
    if not (choice and choice["course"] in (course.id for course in teacher.courses)):
        raise RefusedError(f"This choice has expired. Any assignment that you made is kept. {AGAIN}")
    return choice


Choice = Annotated[dict[str, Any], Depends(_choice)]


def _rubrics(workspace: Workspace, assignments: Assignments, choice: dict[str, Any]) -> dict[str, tuple[str, Rubric]]:
    """Those that can be copied into the course, with their titles: the teacher's own, and a copied activity's."""
    found = {own.id: (own.title, own.rubric) for own in assignments.of(None).all()}
    with workspace.store.reading() as db:
        original = db.get(AssignmentRow, choice.get("original", ""))
        return ({original.id: (original.title, Rubric.stored(original.rubric))} if original else {}) | found


@router.get("/choices/{token}")
def choices(request: Request, workspace: Work, assignments: OwnAssignments, choice: Choice, made: str = "") -> Response:
    listed = assignments.of(Course(choice["course"], "")).all()
    with workspace.store.reading() as db:
        linked = {own.id for own in listed if any(one.link for one in activities.activities_of(db, own.id))}
    return render(
        request,
        "lti/choose.html",
        403 if choice.get("foreign") and not made else 200,
        choice=choice,
        course=next(course for course in assignments.teacher.courses if course.id == choice["course"]),
        assignments=listed,
        linked=linked,
        rubrics=_rubrics(workspace, assignments, choice),
        made=made,
    )


@router.post("/choices/{token}")
def choose(
    request: Request, workspace: Work, own: OwnAssignments, choice: Choice, turn: Turn, token: str, chosen: Text = ""
) -> Response:
    assignments, (way, _, id) = own.of(Course(choice["course"], "")), chosen.partition(":")
    if way == "copy" and (source := _rubrics(workspace, own, choice).get(id)):
        id = _copied(workspace, assignments, f"{token} {id}", *source)
    elif way != "use":
        raise InputError("Choose an assignment, or make a new one.")
    activity_id, scope = digest(f"{token} {id}")[:32], Scope(workspace.store, choice["course"], id)
    activities.choose(scope, activity_id, choice.get("place", {}))
    if "place" in choice:
        response: Response = redirect(request, f"/assignments/{id}/lms", "The activity now opens this assignment.")
    else:
        platform, settings = Platforms(workspace.store).get(choice["platform"]), choice["linking"]
        signer, assignment = Keys(workspace.store).signing_for(platform), assignments.open(id).get()
        signed = activities.deep_link(
            signer, choice["deployment"], settings, activity_id, assignment, absolute(request, LAUNCH)
        )
        answer = {"to": settings["deep_link_return_url"], "signed": signed, "origins": sorted(platform.origins)}
        response = (
            _relayed(request, workspace, choice["relay"], answer) if choice["relay"] else _to_lms(request, answer)
        )
    AFTER_NEW.clear(request, response)
    return response


def _copied(workspace: Workspace, assignments: Assignments, click: str, title: str, rubric: Rubric) -> str:
    """Without the sentences that were taken from another class's essays. A second click makes no second copy."""
    with workspace.store.reading() as db:
        if made := COPIES.get(db, click):
            return str(made["id"])
    id = assignments.create(title, rubric.without_references(lambda reference: bool(reference.essay))).id
    with workspace.store.writing() as db:
        COPIES.add(db, click, {"id": id})
    return id


def _to_lms(request: Request, answer: dict[str, Any]) -> Response:
    request.state.form_targets = answer["origins"]
    return render(request, "lti/return.html", answer=answer)


def _relayed(request: Request, workspace: Workspace, relay: str, answer: dict[str, Any]) -> Response:
    """An LMS takes the answer only from inside its own frame, which is waiting for this window."""
    with workspace.store.writing() as db:
        RELAYS.take(db, relay)
        RELAYS.add(db, relay, answer)
    return render(request, "lti/return.html", answer=None)


@router.get("/relays/{relay}")
def relay(request: Request, workspace: Work, relay: str) -> Response:
    with workspace.store.reading() as db:
        answer = RELAYS.get(db, relay)
    return _to_lms(request, answer) if answer else Response(status_code=204)
