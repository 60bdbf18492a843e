"""Each model's first download, as the page shows it."""

import errno
from types import SimpleNamespace

import pytest

from rubricate import Essay, Rubric
from rubricate.claims import entailment
from rubricate.encoders import encoder, hub, multilingual
from rubricate.workspace.training import retries, rounds
from rubricate.workspace.training.retries import DownloadRetries

MODELS = {
    "sentence encoder (23 MB": (encoder.DEFAULT_NAME, "en", "Comments on the ice."),
    "model that checks claims (292 MB": (entailment.NAME, "en", "Water expands when it freezes."),
    "multilingual encoder (480 MB": (multilingual.NAME, "es", "Comenta el hielo."),
}


class Connection:
    """Stands for the hub's client, for one model that is not here yet."""

    def __init__(self, name):
        self.name, self.fault, self.meanwhile = name, None, lambda: None

    def fetch(self, name, revision, filename, report=None, real=hub.fetch_pinned):
        if name == self.name:
            if self.fault:
                raise self.fault
            report(5 * 10**6, 20 * 10**6)
            self.meanwhile()
        return real(name, revision, filename, report)


@pytest.fixture
def waiting(workspace, teacher, monkeypatch):
    def waiting(title):
        name, language, description = MODELS[title]
        rubric = Rubric.from_dict({"language": language, "topics": [{"id": "ice", "description": description}]})
        assignments = workspace.assignments(teacher)
        work = assignments.open(assignments.create("Ice", rubric).id)
        work.intake.add([Essay("e1", description)])
        monkeypatch.setattr(hub, "fetch_pinned", (connection := Connection(name)).fetch)
        monkeypatch.setattr(hub, "is_reachable", lambda: not isinstance(connection.fault, ConnectionError))
        monkeypatch.setattr(rounds, "SECONDS_BETWEEN_REPORTS", 0)
        return work, connection

    return waiting


@pytest.mark.parametrize("title", MODELS)
def test_with_no_network_the_page_says_so_and_later_shows_the_download(workspace, client, waiting, title):
    work, connection = waiting(title)
    connection.fault, seen = ConnectionError(), []
    workspace.work()
    page = client.get(f"/assignments/{work.id}").text
    assert (title in page, "will keep trying" in page, "--encoder" in page) == (True, True, False)

    def look():
        seen.append(client.get(f"/assignments/{work.id}/progress").json())
        if seen[-1]["total"]:
            raise ConnectionError

    connection.fault, connection.meanwhile = None, look
    DownloadRetries(workspace.store).retry_if_due()
    workspace.work()
    assert title in seen[-1]["stage"]
    assert (seen[-1]["busy"], seen[-1]["total"] - seen[-1]["done"], seen[-1]["error"]) == (True, 15, None)


def test_the_page_clears_itself_once_the_download_has_worked(workspace, page, waiting):
    work, connection = waiting("sentence encoder (23 MB")
    connection.fault = ConnectionError()
    workspace.work()
    page.goto(f"/assignments/{work.id}")
    (notice := page.get_by_text("will keep trying")).wait_for()
    connection.fault = None
    DownloadRetries(workspace.store).retry_if_due()
    workspace.work()
    notice.wait_for(state="detached")
    assert work.get().assessed == 1


def test_a_full_disk_is_not_blamed_on_the_network_or_tried_again(workspace, waiting):
    work, connection = waiting("sentence encoder (23 MB")
    connection.fault = OSError(errno.ENOSPC, "full")
    workspace.work()
    DownloadRetries(workspace.store).retry_if_due()
    assert ("disk is full" in work.status().error, work.status().busy) == (True, False)


def test_deleting_the_assignment_does_not_cut_a_download_short(workspace, waiting):
    work, connection = waiting("sentence encoder (23 MB")
    steps = [lambda: None, work.delete]
    connection.meanwhile = lambda: steps.pop()()
    workspace.work()
    assert not steps


def test_nothing_is_tried_with_no_network_and_a_download_that_keeps_failing_ever_less(workspace, waiting, monkeypatch):
    work, connection = waiting("sentence encoder (23 MB")
    connection.fault, tried = ConnectionError(), []
    workspace.work()
    monkeypatch.setattr(retries, "time", clock := SimpleNamespace(now=0, monotonic=lambda: clock.now))
    downloads = DownloadRetries(workspace.store)
    for second in range(0, 300, 5):
        clock.now, connection.fault = second, ConnectionError() if second < 60 else TimeoutError()
        downloads.retry_if_due()
        tried += [second] * work.status().busy
        workspace.work()
    assert tried == [60, 90, 150, 270]
