"""`rubricate serve`: the web app and the HTTP API."""

import errno
import gc
import logging
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rubricate.cli.admin import data_option, database_option
from rubricate.cli.console import say
from rubricate.cli.reader import reader_options
from rubricate.errors import InputError

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader
    from rubricate.workspace import Accounts, Workspace

FIRST_TEACHER = "teacher"


@click.command(short_help="Open the teacher's web app.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
@data_option
@database_option
@click.option("--public-url", metavar="URL", help="The address that people open, at a TLS proxy.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen, if the proxy is elsewhere.")
@click.option("--access-log", is_flag=True, help="Log each request's route and status, with no link or id.")
@reader_options
def serve(
    port: int,
    data: Path | None,
    database: str | None,
    public_url: str | None,
    host: str,
    access_log: bool,
    reader: "SecondReader | None",
) -> None:
    """Start the web app and the HTTP API on this computer, and print a link that signs you in."""
    import uvicorn

    from rubricate.web.app import create_app
    from rubricate.web.settings import LOOPBACK, Settings
    from rubricate.workspace import Workspace

    settings = Settings(public_url)
    if host not in LOOPBACK and not public_url:
        raise click.UsageError("--host lets other computers in, so it needs a TLS proxy and its --public-url.")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("rubricate.access").setLevel(logging.INFO if access_log else logging.WARNING)
    with (
        _listen(host, port) as listener,
        Workspace(data, database, reader) as workspace,
        _temporary_files_in(workspace),
        suppress(KeyboardInterrupt),
    ):
        workspace.start_worker()
        local = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        say(f"rubricate is running at {local}, with its data in {workspace.folder}. Press Ctrl-C to stop.")
        if reader:
            say(f"Essays go to a second reader: {reader.destination}.")
        _invite(workspace.accounts, (public_url or local).rstrip("/"), shared=bool(public_url))
        config = uvicorn.Config(
            create_app(workspace, settings),
            log_level="warning",
            access_log=False,  # it would print students' links
            proxy_headers=bool(public_url),
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        gc.freeze()  # or each full collection walks every imported module, and holds up a page for 80 ms
        uvicorn.Server(config).run([listener])


@contextmanager
def _temporary_files_in(workspace: "Workspace") -> Iterator[None]:
    """Libraries keep copies of essays there too, which must be swept if the server is killed."""
    with workspace.store.scratch() as folder:
        before, tempfile.tempdir = tempfile.tempdir, str(folder)
        try:
            yield
        finally:
            tempfile.tempdir = before


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. If rubricate is running already, open it there. "
                f"Otherwise choose another, as in --port {port % 65535 + 1}."
            ) from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from error
    # Connections inherit this. Without it, each answer on a kept connection can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _invite(accounts: "Accounts", address: str, shared: bool) -> None:
    """Where others may read the output, there is a link only while the first teacher has no other way in."""
    teacher, *others = accounts.teachers() or [accounts.add(FIRST_TEACHER)]
    if (shared or others) and teacher.has_password:
        say(f"Teachers sign in at {address}/sign-in")
    else:
        say(f"Open this link to sign in as {teacher.name}. It works once, and each start prints a new one.")
        click.echo(f"{address}/sign-in/{accounts.issue_link(teacher)}")
