"""Signing in, by password or by a one-time link, and signing out."""

import re

from fastapi import APIRouter, HTTPException, Request, Response

from rubricate.text.document import tidy
from rubricate.web.cookies import LEARNER, SESSION
from rubricate.web.dependencies import Text, Work, session_teacher
from rubricate.web.limits import RateLimit
from rubricate.web.rendering import redirect, render
from rubricate.workspace import Accounts, Teacher
from rubricate.workspace.occasions import SESSION_LIFETIME

OWN_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)
QUARTER_HOUR = 15 * 60
TRIES_FOR_A_NAME, TRIES_FOR_AN_ADDRESS = 10, 50

router = APIRouter()


class SignInLimits:
    """Wrong passwords, for each name and, more generously, for each address: a school may share one."""

    def __init__(self) -> None:
        self._names = RateLimit(TRIES_FOR_A_NAME, QUARTER_HOUR, "wrong passwords")
        self._addresses = RateLimit(TRIES_FOR_AN_ADDRESS, QUARTER_HOUR, "wrong passwords")

    def check(self, request: Request, accounts: Accounts, name: str, password: str) -> Teacher | None:
        login, address = hash(tidy(name).casefold()), request.client and request.client.host
        self._addresses.spend(address)
        self._names.spend(login)
        if teacher := accounts.check_password(name, password):
            self._addresses.refund(address)
            self._names.refund(login)
        return teacher


def check_password(request: Request, accounts: Accounts, name: str, password: str) -> Teacher | None:
    limits: SignInLimits = request.app.state.sign_in_limits
    return limits.check(request, accounts, name, password)


def start_session(request: Request, accounts: Accounts, teacher: Teacher, path: str, notice: str = "") -> Response:
    accounts.end_session(SESSION.read(request))
    response = redirect(request, path, notice)
    SESSION.write(request, response, accounts.start_session(teacher), int(SESSION_LIFETIME.total_seconds()))
    if LEARNER.read(request):
        LEARNER.clear(request, response)
    return response


@router.get("/sign-in")
def sign_in_page(request: Request, next: str = "") -> Response:
    return render(request, "sign_in.html", name="", next=next)


@router.post("/sign-in")
def sign_in(request: Request, workspace: Work, name: Text = "", password: Text = "", next: Text = "") -> Response:
    try:
        teacher = check_password(request, workspace.accounts, name, password)
    except HTTPException as refusal:
        response = render(request, "sign_in.html", refusal.status_code, name=name, next=next, error=refusal.detail)
        response.headers.update(refusal.headers or {})
        return response
    if teacher is None:
        return render(request, "sign_in.html", 401, name=name, next=next, error="That name and password do not match.")
    return start_session(request, workspace.accounts, teacher, next if OWN_PATH.fullmatch(next) else "/")


@router.get("/sign-in/{token}")
def follow_link(request: Request, workspace: Work, token: str) -> Response:
    if teacher := workspace.accounts.redeem_link(token):
        return start_session(request, workspace.accounts, teacher, "/")
    if session_teacher(request):
        return redirect(request, "/")
    error = "That link has been used, or is more than a day old."
    return render(request, "sign_in.html", 401, name="", next="", error=error)


@router.post("/sign-out")
def sign_out(request: Request, workspace: Work) -> Response:
    workspace.accounts.end_session(SESSION.read(request))
    response = redirect(request, "/sign-in", "You are signed out.")
    SESSION.clear(request, response)
    return response
