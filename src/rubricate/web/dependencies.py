"""What a route can ask for.

Work             the workspace
SignedIn         the teacher whose session cookie came with the request; anyone else is sent to sign in
OwnAssignments   that teacher's assignments
OwnClasswork     their assignment that the path names as {assignment_id}; anyone else's is a 404
Text, Ticked     a form's field and its checkbox
Fields           all of a form whose fields are not known in advance
Once             the same when a form with `once()` in it is sent again, by a second click or a reload
"""

from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.security.utils import get_authorization_scheme_param

from rubricate.web.cookies import SESSION
from rubricate.workspace import Assignments, Classwork, Teacher, Workspace
from rubricate.workspace.occasions import Occasion


class SignInFirstError(Exception):
    """Answered with the way to the sign-in page."""


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


def session_teacher(request: Request) -> Teacher | None:
    token = SESSION.read(request)
    return _workspace(request).accounts.by_session(token) if token else None


def is_teacher(request: Request) -> bool:
    """By a session or by an API token."""
    _, token = get_authorization_scheme_param(request.headers.get("Authorization"))
    return bool(session_teacher(request) or (token and _workspace(request).accounts.by_api_token(token)))


def _signed_in(request: Request) -> Teacher:
    if (teacher := session_teacher(request)) is None:
        raise SignInFirstError
    request.state.teacher = teacher
    return teacher


Text = Annotated[str, Form()]
Chosen = Annotated[list[str] | None, Form()]
Ticked = Annotated[bool, Form()]
Work = Annotated[Workspace, Depends(_workspace)]
SignedIn = Annotated[Teacher, Depends(_signed_in)]


def _assignments(workspace: Work, teacher: SignedIn) -> Assignments:
    return workspace.assignments(teacher)


OwnAssignments = Annotated[Assignments, Depends(_assignments)]


def _classwork(assignment_id: str, assignments: OwnAssignments) -> Classwork:
    return assignments.open(assignment_id)


OwnClasswork = Annotated[Classwork, Depends(_classwork)]


class FormFields(dict[str, str]):
    def under(self, prefix: str) -> dict[str, str]:
        """Those named "prefix:something" that were filled in, by the rest of their names."""
        start = f"{prefix}:"
        return {name.removeprefix(start): value for name, value in self.items() if value and name.startswith(start)}


async def _fields(request: Request) -> FormFields:
    return FormFields({name: value for name, value in (await request.form()).items() if isinstance(value, str)})


Fields = Annotated[FormFields, Depends(_fields)]


async def _occasion(request: Request, teacher: SignedIn) -> Occasion:
    sent = sorted((name, str(value)) for name, value in (await request.form()).multi_items())
    return Occasion(repr([SESSION.read(request), request.url.path, sent])) if "once" in dict(sent) else Occasion()


Once = Annotated[Occasion, Depends(_occasion)]
