"""The routes that an LMS, and those who come from one, use."""

from contextlib import suppress

from fastapi import Depends, FastAPI, Request
from starlette.concurrency import run_in_threadpool

from rubricate.lti.launches import Launches, RefusedError
from rubricate.lti.pages import account, arriving, choosing, grades, student
from rubricate.lti.platforms import Platforms
from rubricate.web.cookies import check_csrf
from rubricate.web.guards import Embedding
from rubricate.workspace import NotFoundError
from rubricate.workspace.storage.store import Store


class InLms(Embedding):
    def __init__(self, store: Store) -> None:
        self._store = store

    async def framers(self) -> list[str]:
        platforms = await run_in_threadpool(Platforms(self._store).all)
        return sorted({address for platform in platforms for address in platform.addresses})

    def student_limit(self, request: Request) -> int:
        if match := student.UPLOADING.fullmatch(request.scope["path"]):
            with suppress(NotFoundError):
                student.visit_of(request, match[1]).hand_in()
                return student.LARGEST_UPLOAD
        return 0


def mount(app: FastAPI) -> None:
    store = app.state.workspace.store
    app.state.embedding, app.state.launches = InLms(store), Launches(store)
    app.add_exception_handler(RefusedError, arriving.refused)
    app.include_router(arriving.router, include_in_schema=False)  # an LMS's forms are signed, and carry no CSRF token
    for router in (choosing.router, student.router, grades.router, account.router):
        app.include_router(router, dependencies=[Depends(check_csrf)], include_in_schema=False)
