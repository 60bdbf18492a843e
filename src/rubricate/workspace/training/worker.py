"""The process that does the background work, at low priority, for as long as its parent lives."""

import json
import logging
import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any

from sqlalchemy.exc import DBAPIError

import rubricate
from rubricate.encoders.cache import VectorCache
from rubricate.workspace.storage.store import Store
from rubricate.workspace.training.models import Models
from rubricate.workspace.training.retries import DownloadRetries
from rubricate.workspace.training.rounds import work_once

if TYPE_CHECKING:
    from rubricate.workspace.training.backlog import Backlog

SECONDS_BETWEEN_LOOKS = 0.1
SECONDS_BEFORE_RETRY = 2
SECONDS_BETWEEN_EXPIRIES = 3600
NICENESS = 10
# A group of its own keeps Ctrl-C for the server.
if sys.platform == "win32":
    APART: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }
else:
    APART: dict[str, Any] = {"start_new_session": True}

log = logging.getLogger(__name__)


class Worker:
    """Starts the process, and starts it again if it dies."""

    def __init__(self, store: Store, reader: "rubricate.SecondReader | None" = None) -> None:
        self._settings = [str(store.folder), store.database, reader and asdict(reader)]
        self._stopping, self._changing = Event(), Lock()
        self.process = self._spawn()
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        with self._changing:
            self._stopping.set()
            self.process.kill()  # what it was doing is still waiting in the database
        self._watcher.join()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        # -P keeps the current folder off the path.
        command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()"]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, **APART)
        assert process.stdin
        with suppress(OSError):  # by pipe, since anyone can read a command line and the URL has a password
            process.stdin.write(json.dumps(self._settings).encode() + b"\n")
        return process

    def _watch(self) -> None:
        while True:
            with self.process as process:
                status = process.wait()
            if self._stopping.wait(SECONDS_BEFORE_RETRY):
                return
            log.warning("The background worker ended with status %s. Starting another.", status)
            with self._changing:
                if not self._stopping.is_set():
                    self.process = self._spawn()


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    folder, database, reader = json.loads(sys.stdin.readline())
    Thread(target=_leave_with_parent, args=[_take_standard_input()], daemon=True).start()
    store, models = Store(Path(folder), database), Models()
    backlog = backlog_for(reader and rubricate.SecondReader(**reader), store)
    if backlog:
        Thread(target=_send_requests, args=[backlog], daemon=True).start()
    expired, downloads = -math.inf, DownloadRetries(store)
    while True:
        if time.monotonic() - expired > SECONDS_BETWEEN_EXPIRIES:  # an idle server's vectors must go too
            expired = time.monotonic()
            VectorCache("").expire()
        try:
            downloads.retry_if_due()
            if not work_once(store, models, backlog):
                time.sleep(SECONDS_BETWEEN_LOOKS)
        except DBAPIError as error:
            log.warning("The background worker cannot use the database: %s", error.orig)
            time.sleep(SECONDS_BEFORE_RETRY)


def backlog_for(reader: "rubricate.SecondReader | None", store: Store) -> "Backlog | None":
    if reader is None:
        return None
    from rubricate.workspace.training.backlog import Backlog

    (backlog := Backlog(reader)).resume(store)
    return backlog


def _send_requests(backlog: "Backlog") -> None:
    while True:
        try:
            if not backlog.work_once():
                time.sleep(SECONDS_BETWEEN_LOOKS)
        except Exception as error:  # the thread must outlive a full disk, or a database that is away
            log.warning("The second reader's work is held up: %s", type(error).__name__)
            time.sleep(SECONDS_BEFORE_RETRY)


def _take_standard_input() -> int:
    """On Windows a native library looks at standard input as it loads, and hangs if a thread is waiting on that."""
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _leave_with_parent(pipe: int) -> None:
    """The pipe closes however the parent ends."""
    os.read(pipe, 1)
    os._exit(0)
