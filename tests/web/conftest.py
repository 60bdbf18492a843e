"""The app on a real workspace. No worker runs: call `workspace.work()`, or `workspace.start_worker()`."""

import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient

from rubricate.web.app import create_app
from rubricate.workspace import Workspace, example_essays, example_rubric


@pytest.fixture
def workspace(tmp_path):
    with Workspace(tmp_path / "data") as workspace:
        yield workspace


@pytest.fixture
def app(workspace):
    return create_app(workspace)


@pytest.fixture
def teacher(workspace):
    return workspace.accounts.add("Teacher One")


@pytest.fixture
def visit(app, workspace):
    """Makes a client, signed in if given a teacher. It passes the CSRF check by its X-CSRF-Token header."""

    def visit(teacher=None):
        client = TestClient(app, base_url="http://127.0.0.1")
        client.get(f"/sign-in/{workspace.accounts.issue_link(teacher)}" if teacher else "/sign-in")
        client.headers["X-CSRF-Token"] = client.cookies["rubricate_csrf"]
        return client

    return visit


@pytest.fixture
def stranger(visit):
    return visit()


@pytest.fixture
def client(visit, teacher):
    return visit(teacher)


@pytest.fixture
def classwork(workspace, teacher):
    """The teacher's assignment with the example's rubric and essays, assessed."""
    assignments = workspace.assignments(teacher)
    classwork = assignments.open(assignments.create("Heat", example_rubric()).id)
    classwork.intake.upload([example_essays()])
    workspace.work()
    return classwork


@contextmanager
def hosted(app, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not running.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            running.should_exit = True
            thread.join()


@pytest.fixture
def host():
    """For a test that starts and stops the app itself."""
    return hosted


@pytest.fixture
def server(app):
    """The address of the app on a free port."""
    with hosted(app) as address:
        yield address


@pytest.fixture
def page(browser, server, workspace, teacher):
    """The teacher's signed-in tab, which takes paths.

    A script error or a breach of the CSP fails the test, and so does a dialog that its tab is not listening for.
    """
    faults = []

    def refuse_unexpected(dialog):
        if not dialog.page._impl_obj.listeners("dialog"):
            faults.append(f"An unexpected {dialog.type} dialog: {dialog.message}")
            dialog.accept()

    with browser.new_context(base_url=server) as context:
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        context.on("dialog", refuse_unexpected)
        page = context.new_page()
        page.goto(f"/sign-in/{workspace.accounts.issue_link(teacher)}")
        yield page
    assert not faults
