"""All that the commands say on standard error: errors, warnings, notes and progress."""

import re
import signal
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from rubricate.cli.wording import FIXES
from rubricate.errors import InputError, Problem, RubricateWarning
from rubricate.files import DISK_FULL, disk_is_full
from rubricate.runtime import Progress

SECONDS_BETWEEN_LINES = 10  # of progress, when standard error is a log


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that no half-written file stays
        with warnings.catch_warnings():
            warnings.simplefilter("always", RubricateWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except InputError as error:
                raise click.ClickException(printable(error.worded(FIXES))) from error
            except Exception as error:
                if disk_is_full(error):
                    raise click.ClickException(str(DISK_FULL)) from error
                raise


def note(problem: Problem) -> None:
    say(f"Warning: {problem.worded(FIXES)}")


def _show_warning(message: Warning | str, *others: object, **named: object) -> None:
    note(message.args[0] if isinstance(message, RubricateWarning) else Problem("other", str(message)))


def printable(text: str) -> str:
    """Ids and cells come from students' files, and must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in header), box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(stderr=True, markup=False, emoji=False, width=None if sys.stderr.isatty() else 140).print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere, a plain line now and then. A total of 0 is unknown."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(stage: str, done: int, total: int) -> None:
            nonlocal last
            if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
                last = time.monotonic()
                say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

        yield log
        return

    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}"),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def draw(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total or None)
            bars.update(tasks[stage], completed=done)

        yield draw
