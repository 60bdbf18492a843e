"""The teacher's password and API tokens."""

from fastapi import APIRouter, Request, Response

from rubricate.web.dependencies import Once, SignedIn, Text, Work
from rubricate.web.pages.signing_in import check_password, start_session
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.workspace import InputError, Teacher, Workspace
from rubricate.workspace.accounts import SHORTEST_PASSWORD

router = APIRouter(prefix="/account")


def _page(request: Request, workspace: Workspace, teacher: Teacher, status: int = 200, **shown: object) -> Response:
    tokens = workspace.accounts.api_tokens(teacher)
    shown = {"tokens": tokens, "shortest": SHORTEST_PASSWORD, "label": "", "secret": ""} | shown
    return render(request, "account.html", status, **shown)


@router.get("")
def account(request: Request, workspace: Work, teacher: SignedIn) -> Response:
    return (
        redirect(request, "/lti/account") if teacher.in_lms and teacher.course else _page(request, workspace, teacher)
    )


@router.post("/password")
def set_password(
    request: Request, workspace: Work, teacher: SignedIn, current: Text = "", password: Text = "", again: Text = ""
) -> Response:
    try:
        if teacher.has_password and not check_password(request, workspace.accounts, teacher.name, current):
            raise InputError("That is not your present password, so nothing was changed.")
        if password != again:
            raise InputError("The two new passwords differ. Type them again.")
        workspace.accounts.set_password(teacher, password)
    except InputError as error:
        return _page(request, workspace, teacher, status_of(error), error=error)
    notice = "Your password is saved, and any other browser is signed out."
    return start_session(request, workspace.accounts, teacher, "/account", notice)


@router.post("/tokens")
def issue_token(request: Request, workspace: Work, teacher: SignedIn, once: Once, label: Text = "") -> Response:
    try:
        secret = workspace.accounts.issue_api_token(teacher, label, once)
    except InputError as error:
        return _page(request, workspace, teacher, status_of(error), error=error, label=label)
    return _page(request, workspace, teacher, secret=secret)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, workspace: Work, teacher: SignedIn, token_id: str) -> Response:
    workspace.accounts.revoke_api_token(teacher, token_id)
    return redirect(request, "/account", "The token no longer works.")
