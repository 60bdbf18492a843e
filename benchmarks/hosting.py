"""A real server on SQLite, with one teacher signed in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

from rubricate.web.cookies import CSRF
from rubricate.workspace import Classwork, Workspace
from rubricate.workspace.assignments.teacher import Assignments
from tests.serving import connect, serving, wait_until


@contextmanager
def hosted(folder: Path) -> Iterator[tuple[str, httpx2.Client, Assignments]]:
    """The address, a client for both the pages and the API, and the teacher's assignments."""
    with Workspace(folder) as workspace:
        accounts, assignments = workspace.accounts, workspace.assignments(workspace.accounts.add("Teacher One"))
        bearer = {"Authorization": f"Bearer {accounts.issue_api_token(assignments.teacher, 'benchmark')}"}
        with serving(workspace.folder) as (_, address), connect(address, headers=bearer) as teacher:
            teacher.get(f"/sign-in/{accounts.issue_link(assignments.teacher)}", follow_redirects=True)
            yield address, teacher, assignments


def settle(work: Classwork) -> None:
    wait_until(lambda: not work.status().busy)
    if error := work.status().error:
        raise RuntimeError(error)


def csrf_token(client: httpx2.Client) -> str:
    return client.cookies[f"rubricate_{CSRF.purpose}"]


def post_form(client: httpx2.Client, path: str, fields: dict[str, object], **options: object) -> None:
    form = fields | {"csrf": csrf_token(client)}
    client.post(path, data=form, follow_redirects=True, **options).raise_for_status()
