"""Which port `rubricate serve` takes, and finding the server that has this data open already."""

import errno
import hashlib
import json
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rubricate.errors import InputError
from rubricate.files import explained
from rubricate.systems import path_key

if TYPE_CHECKING:
    from rubricate.workspace.storage.store import Store

USUAL_PORTS = range(8000, 8020)  # in order, so that links and bookmarks hold from one day to the next
SECONDS_TO_STOP = 20


@dataclass(frozen=True, slots=True)
class Listening:
    """How a server is set up. With no `port`, any will do."""

    host: str
    port: int | None
    public_url: str | None
    reader: str | None

    @property
    def address(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


@contextmanager
def one_server(store: "Store", wanted: Listening) -> Iterator[tuple[Listening, socket.socket | None]]:
    """There is no socket if such a server is running already."""
    from filelock import FileLock, Timeout

    url = store.engine.url
    database = path_key(Path(str(url.database))) if store.is_sqlite else url.render_as_string()
    name = f"server-{hashlib.sha256(os.fsencode(database)).hexdigest()[:8]}"
    record, running = store.folder / f"{name}.json", FileLock(store.folder / f"{name}.lock")
    with ExitStack() as held:
        with explained(store.folder, "keep data in"), FileLock(store.folder / "starting.lock"):
            try:
                held.enter_context(running.acquire(timeout=0))
            except Timeout:
                found = Listening(**json.loads(record.read_bytes()))
                if _is_free(found):  # it was told to stop, and is finishing its last requests
                    with suppress(Timeout):
                        held.enter_context(running.acquire(timeout=SECONDS_TO_STOP))
            listener = held.enter_context(_listen(wanted)) if running.is_locked else None
            if listener:
                found = replace(wanted, port=listener.getsockname()[1])
                record.write_bytes(json.dumps(asdict(found)).encode())
        if not listener and (wanted.public_url or found != replace(wanted, port=wanted.port or found.port)):
            raise InputError(
                f"rubricate is running already with this data, at {found.address}. "
                "To start it with these options, stop that one first, with Ctrl-C in its window."
            )
        yield found, listener


def _listen(wanted: Listening) -> socket.socket:
    """A port that was named, or that a proxy expects, is the only one that will do."""
    host, port = wanted.host, USUAL_PORTS[0] if wanted.port is None else wanted.port
    if wanted.port is None and not wanted.public_url:
        for usual in USUAL_PORTS:
            with suppress(OSError):  # taken or, on Windows, reserved
                return _bind(host, usual)
        port = 0
    try:
        return _bind(host, port)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another, as in --port {port % 65535 + 1}.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from error


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    # Connections inherit this. Without it, each answer on a kept connection can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _is_free(server: Listening) -> bool:
    with suppress(OSError), _bind(server.host, server.port or 0):
        return True
    return False
