"""`rubricate admin`, `backup`, `restore` and `cache`: looking after what is stored, whether or not the web app runs."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rubricate.cli.console import printable, say
from rubricate.cli.options import PATH
from rubricate.errors import InputError
from rubricate.languages import counted

if TYPE_CHECKING:
    from rubricate.workspace import Workspace

data_option = click.option(
    "--data",
    type=PATH,
    metavar="FOLDER",
    envvar="RUBRICATE_DATA",
    help="Where the work is kept.  [default: your user data folder]",
)
database_option = click.option(
    "--database", metavar="URL", envvar="RUBRICATE_DATABASE", help="A PostgreSQL database, in place of SQLite."
)


def in_workspace(*, create: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds --data and --database, and hands the command the open workspace."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def opened(data: Path | None, database: str | None, **given: Any) -> None:
            from rubricate.workspace import Workspace

            with Workspace(data, database) as workspace:
                if not create and not workspace.accounts.teachers():
                    place = "that database" if database else workspace.folder
                    raise InputError(f"There are no teachers in {place}. Give the server's --data and --database.")
                command(workspace, **given)

        return data_option(database_option(opened))

    return decorate


@click.group(short_help="Manage the web app's teachers.")
def admin() -> None:
    """Manage the web app's teachers. Give the same --data and --database as to `rubricate serve`."""


@admin.command()
@click.argument("name")
@in_workspace(create=True)
def add(workspace: "Workspace", name: str) -> None:
    """Add a teacher. It asks for their password."""
    teacher = workspace.accounts.add(name, _ask_password())
    say(f"Added {teacher.name}.")


@admin.command()
@click.argument("name")
@in_workspace()
def reset(workspace: "Workspace", name: str) -> None:
    """Give a teacher a new password, sign them out everywhere, and revoke their API tokens."""
    teacher = workspace.accounts.named(name)
    workspace.accounts.reset(teacher, _ask_password())
    say(f"{teacher.name} has a new password. Their sessions and API tokens no longer work.")


@admin.command()
@click.argument("name")
@click.option(
    "--public-url", metavar="URL", default="http://127.0.0.1:8000", show_default=True, help="The server's address."
)
@in_workspace()
def link(workspace: "Workspace", name: str, public_url: str) -> None:
    """Print a link that signs a teacher in once, within a day, to choose a new password. The old one stops working."""
    teacher = workspace.accounts.named(name)
    workspace.accounts.reset(teacher)
    click.echo(f"{public_url.rstrip('/')}/sign-in/{workspace.accounts.issue_link(teacher)}")
    say(f"Send this to {teacher.name} alone. Their password, sessions and API tokens no longer work.")


@admin.command("list")
@in_workspace()
def list_teachers(workspace: "Workspace") -> None:
    """List the teachers, and how many assignments each has."""
    for teacher in workspace.accounts.teachers():
        assignments = counted(len(workspace.assignments(teacher).all()), "assignment")
        way = "\tfrom an LMS" if teacher.in_lms else "" if teacher.has_password else "\tno password yet"
        click.echo(f"{printable(teacher.name)}\t{assignments}{way}")


@admin.command()
@click.argument("name")
@click.option("--label", default="Command line", show_default=True, help="What the token is for.")
@in_workspace()
def token(workspace: "Workspace", name: str, label: str) -> None:
    """Print a new API token for a teacher. It cannot be shown again."""
    click.echo(workspace.accounts.issue_api_token(workspace.accounts.named(name), label))


@admin.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete this teacher and all their assignments, for good?")
@in_workspace()
def remove(workspace: "Workspace", name: str) -> None:
    """Delete a teacher and all their assignments, for good."""
    teacher = workspace.accounts.named(name)
    workspace.remove(teacher)
    say(f"Deleted {teacher.name}.")


@click.command(short_help="Copy all the web app's data into one file.")
@click.argument("file", type=PATH)
@in_workspace()
def backup(workspace: "Workspace", file: Path) -> None:
    """Copy all the web app's data into FILE, as it is at one moment. The server can keep running."""
    from rubricate.workspace.storage.backup import back_up

    back_up(workspace.store, file)
    say(f"Wrote {file}. It holds students' work and is not encrypted, so keep it private.")


@click.command(short_help="Bring the web app's data back from a backup.")
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Delete all the work that is there now. Stop the server first.")
@click.option("--with-access", is_flag=True, help="Also bring back students' links and API tokens, even revoked ones.")
@in_workspace(create=True)
def restore(workspace: "Workspace", file: Path, replace: bool, with_access: bool) -> None:
    """Bring back the backup in FILE, into SQLite or PostgreSQL, whichever it came from."""
    from rubricate.workspace.storage import backup

    backup.restore(workspace.store, file, replace=replace, with_access=with_access)
    say(f"Restored the work of {counted(len(workspace.accounts.teachers()), 'teacher')}.")
    if not with_access:
        say("Students' links and API tokens were left out, since some may have been revoked. Make new ones, or restore")
        say("again with --with-access --replace.")


@click.group(short_help="Manage the cache of sentence vectors.")
def cache() -> None:
    """Sentence vectors are kept for 30 days, so that each sentence is encoded once."""


@cache.command()
def clear() -> None:
    """Delete every cached sentence vector. No model or result changes."""
    from rubricate.encoders.cache import clear_cache

    say(f"There are no sentence vectors left in {clear_cache()}.")


def _ask_password() -> str:
    """Never an option: other users can read a command line."""
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
