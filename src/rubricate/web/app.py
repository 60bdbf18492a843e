"""The application: its routers, and what guards them."""

import mimetypes
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from rubricate.web import api, refusals
from rubricate.web.cookies import check_csrf
from rubricate.web.guards import Embedding, Guard, apologize
from rubricate.web.pages import (
    account,
    comments,
    criteria,
    exporting,
    home,
    learning,
    managing,
    overruling,
    overview,
    review,
    roster,
    rubrics,
    signing_in,
    student,
    students,
    uploads,
)
from rubricate.web.settings import Settings
from rubricate.workspace import Workspace

# Routers for a browser. Whatever they take but GET is checked for CSRF.
PAGES: list[APIRouter] = [
    signing_in.router,
    account.router,
    home.router,
    overview.router,
    uploads.router,
    roster.router,
    rubrics.router,
    students.router,
    exporting.router,
    managing.router,
    review.router,
    overruling.router,
    criteria.router,
    comments.router,
    learning.router,
    student.router,
]
# Routers that take a token and no cookie.
APIS: list[APIRouter] = [api.router]
# Windows takes these from its registry, where any program may have changed them, and a browser refuses a wrong one.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace, settings: Settings | None = None) -> FastAPI:
    """The caller opens and closes the workspace."""
    # A trace or its log would hold the path, which can be a student's or a teacher's secret link.
    untraced: Any = {"tracing": False, "operation_spans": False, "logs": False}
    app = FastAPI(title="rubricate", version=version("rubricate"), docs_url=None, redoc_url=None, telemetry=untraced)
    app.state.workspace = workspace
    app.state.settings = settings or Settings()
    app.state.sign_in_limits = signing_in.SignInLimits()
    app.state.embedding = Embedding()
    app.add_middleware(Guard, settings=app.state.settings)
    app.exception_handlers.update({**refusals.HANDLERS, Exception: apologize})
    for router in PAGES:
        app.include_router(router, dependencies=[Depends(check_csrf)], include_in_schema=False)
    for router in APIS:
        app.include_router(router)
    for suffix, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static/report", StaticFiles(packages=[("rubricate.report", "static")]))
    app.mount("/static", StaticFiles(packages=[("rubricate.web", "static")]))

    @app.get("/healthz")
    def health() -> dict[str, str]:
        workspace.check()
        return {"status": "ok"}

    return app
