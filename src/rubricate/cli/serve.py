"""`rubricate serve`: the web app and the HTTP API."""

import gc
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from rubricate.cli.admin import data_option, database_option
from rubricate.cli.console import say
from rubricate.cli.listening import Listening, one_server
from rubricate.cli.lti import lti_in
from rubricate.cli.reader import reader_options

if TYPE_CHECKING:
    from socket import socket

    from rubricate.reader.settings import SecondReader
    from rubricate.web.settings import Settings
    from rubricate.workspace import Accounts, Teacher, Workspace

FIRST_TEACHER = "teacher"
SECONDS_TO_OPEN = 10


@click.command(short_help="Open the teacher's web app.")
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes any.  [default: 8000, or the next that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the link. With --public-url, no browser opens anyway.")
@data_option
@database_option
@click.option("--public-url", metavar="URL", help="The address that people open, at a TLS proxy.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen, if the proxy is elsewhere.")
@click.option("--access-log", is_flag=True, help="Log each request's route and status, with no link or id.")
@reader_options
def serve(
    port: int | None,
    no_browser: bool,
    data: Path | None,
    database: str | None,
    public_url: str | None,
    host: str,
    access_log: bool,
    reader: "SecondReader | None",
) -> None:
    """Start the web app and the HTTP API on this computer, and open it in your browser, signed in."""
    import webbrowser

    from rubricate.web.settings import LOOPBACK, Settings
    from rubricate.workspace import Workspace

    settings = Settings(public_url)
    if host not in LOOPBACK and not public_url:
        raise click.UsageError("--host lets other computers in, so it needs a TLS proxy and its --public-url.")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rubricate.access").setLevel(logging.INFO if access_log else logging.WARNING)
    wanted = Listening(host, port, public_url, reader.destination if reader else None)
    with Workspace(data, database, reader) as workspace, one_server(workspace.store, wanted) as (server, listener):
        state = "Press Ctrl-C to stop." if listener else "It was started earlier, in another window."
        say(f"rubricate is running at {server.address}, with its data in {workspace.folder}. {state}")
        if reader:
            say(f"Essays go to a second reader: {reader.destination}.")
        address = (public_url or server.address).rstrip("/")
        invited = _invite(workspace.accounts, address, shared=bool(public_url), first=bool(listener))
        if not (no_browser or public_url) and _has_screen():
            # A link of its own, so that the printed one still works. Some browsers return only when they are closed.
            path = f"/sign-in/{workspace.accounts.issue_link(invited, replace=False)}" if invited else "/"
            (opening := Thread(target=webbrowser.open, args=[address + path], daemon=True)).start()
            opening.join(0 if listener else SECONDS_TO_OPEN)
        if listener:
            _run(workspace, settings, listener)


def _run(workspace: "Workspace", settings: "Settings", listener: "socket") -> None:
    import uvicorn

    from rubricate.encoders.encoder import open_early
    from rubricate.web.app import create_app

    with _temporary_files_in(workspace), suppress(KeyboardInterrupt):
        workspace.start_worker()
        open_early()  # or the first page that compares sentences would wait for it
        config = uvicorn.Config(
            app := create_app(workspace, settings),
            log_level="warning",
            access_log=False,  # it would print students' links
            proxy_headers=bool(settings.public_url),
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        with lti_in(app, workspace):
            gc.freeze()  # or each full collection walks every imported module, and holds up a page for 80 ms
            uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


@contextmanager
def _temporary_files_in(workspace: "Workspace") -> Iterator[None]:
    """Libraries keep copies of essays there too, which must be swept if the server is killed."""
    with workspace.store.scratch() as folder:
        before, tempfile.tempdir = tempfile.tempdir, str(folder)
        try:
            yield
        finally:
            tempfile.tempdir = before


def _invite(accounts: "Accounts", address: str, shared: bool, first: bool = True) -> "Teacher | None":
    """Where others may read the output, there is a link only while the first teacher has no other way in.

    Returns the teacher whom the link is for. A start that is not the `first` leaves that one's links alone.
    """
    from rubricate.workspace.records import ConflictError

    if all(own.in_lms for own in accounts.teachers()):
        with suppress(ConflictError):  # a double click starts two
            accounts.add(FIRST_TEACHER)
    teacher, *others = accounts.teachers()
    if (shared or others) and teacher.has_password:
        say(f"Teachers sign in at {address}/sign-in")
        return None
    say(f"Open this link to sign in as {teacher.name}. It works once, and each start prints a new one.")
    click.echo(f"{address}/sign-in/{accounts.issue_link(teacher, replace=first)}")
    return teacher
