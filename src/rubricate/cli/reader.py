"""The options that set up a second reader, and what the commands say about it."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

import rubricate
from rubricate.cli.console import say
from rubricate.cli.options import wrong_call
from rubricate.languages import counted
from rubricate.runtime import ASKING, Progress

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader

_OPTIONS = (
    click.option("--reader", metavar="URL", help="Also ask a language model, at this OpenAI-compatible address."),
    click.option("--reader-model", metavar="NAME", help="Which of that server's models."),
    click.option("--reader-remote", is_flag=True, help="Consent to essays leaving this machine for the reader."),
    click.option("--reader-timeout", type=float, metavar="SECONDS", help="For one request.  [default: 300]"),
)


def reader_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command one argument, `reader`: a SecondReader, or None."""

    @wraps(command)
    def gathered(
        reader: str | None, reader_model: str | None, reader_remote: bool, reader_timeout: float | None, **given: Any
    ) -> None:
        if reader is None and reader_model is None and reader_timeout is None and not reader_remote:
            return command(reader=None, **given)
        if reader is None or reader_model is None:
            raise click.UsageError("A second reader needs both --reader URL and --reader-model NAME.")
        timeout = rubricate.SecondReader.timeout if reader_timeout is None else reader_timeout
        with wrong_call():
            chosen = rubricate.SecondReader(reader, reader_model, remote=reader_remote, timeout=timeout)
        return command(reader=chosen, **given)

    for option in reversed(_OPTIONS):
        option(gathered)
    return gathered


def announcing(reader: "SecondReader | None", progress: Progress) -> Progress:
    """Says how many requests there will be, and where they go, before the first is sent."""

    def report(stage: str, done: int, total: int) -> None:
        if reader and stage == ASKING and not done:
            say(f"Sending {counted(total, 'request')} to {reader.destination}.")
        progress(stage, done, total)

    return report
