"""What a token opens. A cookie opens nothing here, so no other site can act through a teacher's browser."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool

from rubricate.web.dependencies import Work
from rubricate.workspace import Assignments, Classwork

BEARER = HTTPBearer(auto_error=False, description="An API token from the teacher's account page.")


class TokenRoute(APIRoute):
    """Checks the token before the body is read. A dependency would run only after it was parsed."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def answer_teacher(request: Request) -> Response:
            accounts, sent = request.app.state.workspace.accounts, await BEARER(request)
            request.state.teacher = sent and await run_in_threadpool(accounts.by_api_token, sent.credentials)
            if request.state.teacher is None:
                message = "Send a valid API token as `Authorization: Bearer TOKEN`. Make one on your account page."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
            return await answer(request)

        return answer_teacher


def _assignments(request: Request, workspace: Work) -> Assignments:
    return workspace.assignments(request.state.teacher)


TokenAssignments = Annotated[Assignments, Depends(_assignments)]


def _classwork(assignments: TokenAssignments, assignment_id: str) -> Classwork:
    return assignments.open(assignment_id)


TokenWork = Annotated[Classwork, Depends(_classwork)]
