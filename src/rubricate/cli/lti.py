"""`rubricate lti`: registering an LMS, and rubricate's keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from rubricate.cli.admin import in_workspace
from rubricate.cli.console import printable, say
from rubricate.errors import InputError, how_to_install
from rubricate.languages import counted

if TYPE_CHECKING:
    from fastapi import FastAPI

    from rubricate.lti.platforms import Platform
    from rubricate.workspace import Workspace

NO_EXTRA = f"LTI needs more libraries. {how_to_install('lti')}"


@contextmanager
def lti_in(app: "FastAPI", workspace: "Workspace") -> Iterator[None]:
    """The routes and the job are there with no LMS too, so that one can be registered while the server runs."""
    from rubricate.lti.platforms import Platforms

    if _has_extra():
        from rubricate.lti import courier, pages

        pages.mount(app)
        with courier.running(workspace.store):
            yield
    elif Platforms(workspace.store).all():
        raise InputError(f"An LMS is registered here. {NO_EXTRA}")
    else:
        yield


def _has_extra() -> bool:
    return find_spec("pylti1p3") is not None


@click.group(short_help="Let an LMS open rubricate, by LTI 1.3.")
def lti() -> None:
    """Let an LMS open rubricate, by LTI 1.3. Give the same --data and --database as to `rubricate serve`."""
    if not _has_extra():
        raise InputError(NO_EXTRA)


@lti.command(short_help="Print a link by which an LMS registers itself.")
@click.argument("addresses", metavar="ADDRESS...", nargs=-1, required=True)
@click.option("--public-url", metavar="URL", required=True, help="rubricate's own address, as given to `serve`.")
@click.option("--settings-at", metavar="URL", help="Where the LMS serves its settings, if at none of its addresses.")
@in_workspace(create=True)
def invite(workspace: "Workspace", addresses: tuple[str, ...], public_url: str, settings_at: str | None) -> None:
    """Print a link by which the LMS at ADDRESS registers itself. It works once, within a week."""
    from rubricate.lti import registration
    from rubricate.lti.platforms import origin_of

    click.echo(f"{origin_of(public_url)}/lti/register/{registration.invite(workspace.store, addresses, settings_at)}")
    say("Paste this where the LMS asks for a tool's registration URL, while rubricate is running. Keep it private.")


@lti.command(short_help="Register an LMS by its settings.")
@click.argument("addresses", metavar="ADDRESS...", nargs=-1, required=True)
@click.option("--lms", type=click.Choice(["moodle", "canvas"]), help="Fill in the issuer and URLs that it usually has.")
@click.option("--client-id", required=True, metavar="ID", help="What the LMS calls rubricate.")
@click.option("--deployment", "deployments", multiple=True, required=True, metavar="ID", help="Give each that it has.")
@click.option("--issuer", metavar="ID", help="Moodle calls it the platform ID.")
@click.option("--auth-url", metavar="URL", help="Where it takes authentication requests.")
@click.option("--token-url", metavar="URL", help="Where it gives access tokens.")
@click.option("--keys-url", metavar="URL", help="Its public key set.")
@click.option("--audience", default="", metavar="URL", help="Its token service's, if that is not the token URL.")
@in_workspace(create=True)
def add(
    workspace: "Workspace",
    addresses: tuple[str, ...],
    lms: str | None,
    client_id: str,
    deployments: tuple[str, ...],
    audience: str,
    **given: str | None,
) -> None:
    """Register the LMS that people open at ADDRESS. To correct it, give it again with the same client id."""
    from rubricate.lti.keys import Keys
    from rubricate.lti.platforms import Platform, Platforms, origin_of, usual_settings

    origins = list(dict.fromkeys(map(origin_of, addresses)))
    settings = (usual_settings(lms, addresses[0]) if lms else {}) | {name: own for name, own in given.items() if own}
    if missing := [f"--{name.replace('_', '-')}" for name in given if name not in settings]:
        raise click.UsageError(f"Give --lms, or else {', '.join(missing)}.")
    platform = Platform(client_id=client_id, addresses=origins, deployments=deployments, audience=audience, **settings)
    Keys(workspace.store).current()
    _describe(Platforms(workspace.store).add(platform))


@lti.command(short_help="Add a deployment or an address to an LMS.")
@click.argument("id")
@click.option("--deployment", "deployments", multiple=True, metavar="ID")
@click.option("--address", "addresses", multiple=True, metavar="URL", help="Another at which the same LMS is opened.")
@in_workspace(create=True)
def allow(workspace: "Workspace", id: str, deployments: tuple[str, ...], addresses: tuple[str, ...]) -> None:
    """Add a deployment or an address to the LMS that has this ID in `rubricate lti list`."""
    from rubricate.lti.platforms import Platforms

    if not (deployments or addresses):
        raise click.UsageError("Give --deployment or --address.")
    _describe(Platforms(workspace.store).allow(id, addresses, deployments))


@lti.command("list")
@in_workspace(create=True)
def list_platforms(workspace: "Workspace") -> None:
    """List the LMSs, with their courses."""
    from rubricate.lti.platforms import Platforms

    platforms = Platforms(workspace.store)
    active, removed = platforms.all(), platforms.all(removed=True)
    for platform in (*active, *removed):
        _describe(platform, removed=platform in removed)
        for account, title in platforms.courses(platform.id):
            count = counted(len(workspace.assignments(account).all()), "assignment")
            click.echo(f"  {account.name}\t{printable(title)}\t{count}")
    if not (active or removed):
        say(f"No LMS is registered in {'that database' if workspace.store.database else workspace.folder}.")


@lti.command(short_help="Stop trusting an LMS.")
@click.argument("id")
@click.option("--delete-work", is_flag=True, help="Also delete its courses' essays and scores, for good.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@in_workspace(create=True)
def remove(workspace: "Workspace", id: str, delete_work: bool, yes: bool) -> None:
    """Stop trusting an LMS. Its courses' work is kept, and is there again if the same LMS is registered again."""
    from rubricate.lti.platforms import Platforms

    platforms = Platforms(workspace.store)
    if (courses := platforms.courses(id)) and not delete_work:
        platforms.remove(id)
        return say(f"Removed. The work of {counted(len(courses), 'course')} is kept. --delete-work deletes it.")
    if courses and not yes:
        click.confirm(f"Delete all the work of {counted(len(courses), 'course')}, for good?", abort=True, err=True)
    platforms.erase(workspace, id)
    return say("Removed, and nothing of it is kept.")


@lti.command("rotate-key")
@in_workspace(create=True)
def rotate_key(workspace: "Workspace") -> None:
    """Sign with a new key from now on. An LMS finds it by itself."""
    from rubricate.lti.keys import Keys

    Keys(workspace.store).rotate()
    say("rubricate signs with a new key. The old one stays in the key set for an hour.")


def _describe(platform: "Platform", *, removed: bool = False) -> None:
    click.echo(f"{platform.id}\t{' '.join(platform.addresses)}" + "\tremoved" * removed)
    deployments = ", ".join(platform.deployments) or "none yet"
    click.echo(printable(f"  issuer {platform.issuer}, client id {platform.client_id}, deployments: {deployments}"))
