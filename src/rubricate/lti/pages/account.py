"""Joining an account that a teacher had before to the one that their LMS opens, and parting them."""

from fastapi import APIRouter, Request, Response

from rubricate.lti import courses
from rubricate.web.cookies import SESSION
from rubricate.web.dependencies import SignedIn, Text, Work
from rubricate.web.pages.home import waiting_page
from rubricate.web.pages.signing_in import check_password
from rubricate.web.rendering import redirect, render
from rubricate.workspace import ConflictError
from rubricate.workspace.accounts import LMS_SESSION

router = APIRouter(prefix="/lti/account")


@router.get("")
def account(request: Request, workspace: Work, teacher: SignedIn) -> Response:
    return render(request, "lti/account.html", joined=courses.joined_to(workspace.store, teacher), name="")


@router.post("/join")
def join(request: Request, workspace: Work, teacher: SignedIn, name: Text = "", password: Text = "") -> Response:
    if not (teacher.in_lms and teacher.course):
        return redirect(request, "/lti/account")
    if not (own := check_password(request, workspace.accounts, name, password)):
        return render(
            request, "lti/account.html", 401, joined=[], name=name, error="That name and password do not match."
        )
    courses.join(workspace.store, teacher, own)
    session, response = (
        SESSION.read(request),
        redirect(request, waiting_page(request) or "/", "Your LMS now opens this account."),
    )
    for course in reversed(teacher.courses):
        session = workspace.accounts.enter_course(own.id, course.id, session)
    SESSION.write(request, response, session, int(LMS_SESSION.total_seconds()))
    return response


@router.post("/leave")
def leave(request: Request, workspace: Work, teacher: SignedIn) -> Response:
    if teacher.in_lms:
        raise ConflictError("This account is the LMS's own, so it cannot be parted from it.")
    workspace.accounts.leave_lms(teacher)
    return redirect(request, "/", "Your LMS no longer opens this account. Its courses keep their assignments.")
