"""The web app, on a server whose admin has set up a second reader."""

import importlib.util
import threading
import time
from pathlib import Path

import pytest

from rubricate import Essay
from rubricate.errors import InputError
from rubricate.web.app import create_app
from rubricate.workspace import Marks, Workspace
from rubricate.workspace.training import backlog
from rubricate.workspace.training.rounds import work_once

_spec = importlib.util.spec_from_file_location("web_fixtures", Path(__file__).parents[1] / "web" / "conftest.py")
_spec.loader.exec_module(web := importlib.util.module_from_spec(_spec))
app, teacher, visit, client, stranger, server, page = (
    web.app, web.teacher, web.visit, web.client, web.stranger, web.server, web.page
)  # fmt: skip

DRAFT = "A <b>draft</b> by the machine."
TEXTS = ["Heat from the air melts the ice.", "Salt lowers the freezing point.", "Heat melts ice, and so does salt."]


@pytest.fixture
def workspace(tmp_path, stub, monkeypatch):
    monkeypatch.setenv("RUBRICATE_CACHE", str(tmp_path / "cache"))
    stub.script = [stub.everywhere(1, DRAFT)]
    with Workspace(tmp_path / "data", reader=stub.reader()) as workspace:
        yield workspace


@pytest.fixture
def work(workspace, teacher, ice):
    assignments = workspace.assignments(teacher)
    work = assignments.open(assignments.create("Ice", ice).id)
    work.intake.add([Essay(f"pupil-{n}", text) for n, text in enumerate(TEXTS)])
    return work


@pytest.fixture
def round_alone(workspace):
    return lambda: work_once(workspace.store, workspace._models, workspace.backlog)


def readings(work):
    return [review.suggestion.second_reading for review in work.reviews.all()]


def kept(tmp_path):
    return (tmp_path / "cache" / "vectors.sqlite").read_bytes().count(b"by the machine")


def test_the_first_pass_never_waits_and_the_requests_are_counted_first(workspace, work, stub, client, round_alone):
    round_alone()
    assert (work.get().assessed, work.status().busy, stub.asked) == (3, False, [])
    assert all("not read this essay yet" in own.caveat for own in readings(work))
    assert "0 of 3 requests" in client.get(f"/assignments/{work.id}").text
    workspace.backlog.work_once()
    assert "1 of 3 requests" in client.get(f"/assignments/{work.id}/learning").text
    workspace.work()
    work.retrain()
    workspace.work()
    assert all(own.opinions for own in readings(work))
    assert (len(stub.asked), work.status().to_read) == (3, 0)
    assert not any("pupil" in asked.raw for asked in stub.asked)


def test_the_worker_learns_while_the_reader_is_slow_and_resumes_after_a_restart(workspace, work, stub, round_alone):
    def until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    round_alone()
    released = threading.Event()
    stub.script = [lambda asked: released.wait() and stub.everywhere(1)(asked)]
    workspace.start_worker()
    until(lambda: stub.asked)
    work.retrain()
    until(lambda: not work.status().busy)
    released.set()
    until(lambda: all(own.opinions for own in readings(work)))
    assert len(stub.asked) == 3


def test_a_failing_reader_is_reported_and_tried_again_only_later(workspace, work, stub, client, monkeypatch):
    work.intake.add([Essay(str(n), f"Ice number {n} melts.") for n in range(3)])
    stub.script = [(404, {}, {})]
    workspace.work()
    assert (len(stub.asked), work.status().error) == (3, None)
    assert "without the second reader for 6 essays" in client.get(f"/assignments/{work.id}/learning").text
    stub.script = [stub.everywhere(1)]
    monkeypatch.setattr(backlog, "SECONDS_OF_REST", -1)
    work.retrain()
    workspace.work()
    assert all(own.opinions for own in readings(work))


def test_every_teachers_page_says_where_essays_go(tmp_path, workspace, work, stub, client, stranger):
    workspace.work()
    pages = ["/", "/account", *(f"/assignments/{work.id}{own}" for own in ("", "/review", "/criteria", "/uploads"))]
    assert all("stub on this server" in client.get(path).text for path in pages)
    assert "second reader" not in stranger.get("/sign-in").text
    workspace.reader = stub.reader("large:cloud", remote=True)
    assert "Essays leave this server" in client.get("/").text
    with Workspace(tmp_path / "data") as restarted:
        assert create_app(restarted).state.workspace.reader is None


def test_the_learning_page_has_three_agreements(workspace, work, stub, client, ice):
    essays = [
        Essay(str(n), f"Heat and salt melted {n} cubes.", {"heat": n % 3, "salt": n // 3 % 3}) for n in range(10, 34)
    ]
    stub.script = [stub.knowing(essays, ice)]
    work.intake.add(essays)
    workspace.work()
    found = work.learning()
    assert found.second_reader["heat"].both.qwk > found.second_reader["heat"].own.qwk
    assert found.cross_validated["heat"] == found.second_reader["heat"].both
    assert "It gave a level in 21 of 21 essays" in client.get(f"/assignments/{work.id}/learning").text


def test_an_essay_on_which_the_two_differ_comes_first(workspace, work, stub, round_alone):
    round_alone()
    last = next(work.reviews.get(own.id) for own in work.queue.entries()[::-1] if own.scores["salt"].value != 1)
    level = 2 - last.suggestion.topics["salt"].score
    stub.script = [lambda asked: stub.everywhere(level if last.result.text in asked.sentences else 1)(asked)]
    assert work.queue.entries()[0].id != last.id
    workspace.work()
    assert work.queue.entries()[0].id == last.id


def test_a_comment_reaches_a_student_only_once_the_teacher_takes_it(workspace, work, page, stranger):
    workspace.work()
    first, second = work.queue.entries()[:2]
    for entry in (first, second):
        page.goto(f"/assignments/{work.id}/essays/{entry.id}")
        assert f"Machine-written draft: {DRAFT}" in page.inner_text("#feedback")
        if entry is second:
            page.get_by_role("button", name="Use as my note: heat").click()
        page.locator("[name='score:neat'][value='2']").check()
        with page.expect_navigation():
            page.click("#save")
    work.releases.publish()
    links = work.releases.issue_links([first.id, second.id])
    assert {own.key: stranger.get(f"/s/{own.token}").text.count("by the machine") for own in links} == {
        first.key: 0,
        second.key: 1,
    }


def test_a_blind_essay_shows_nothing_of_the_reader(workspace, work, client):
    workspace.work()
    shown = client.get(f"/assignments/{work.id}/essays/{work.queue.draw_blind(1)[0].id}").text
    assert "by the machine" not in shown
    assert "would give" not in shown


def test_drafts_go_to_it_only_if_the_teacher_says_so(workspace, work, stub, client, stranger, tmp_path):
    workspace.work()
    entry = work.queue.entries()[0]
    work.reviews.save(entry.id, entry.version, Marks({"heat": 1, "salt": 1, "neat": 1}))
    work.releases.publish()
    link = f"/s/{work.releases.issue_links([entry.id])[0].token}/drafts"
    for sent, tick in enumerate(({}, {"reader": "true"})):
        client.post(f"/assignments/{work.id}/students/drafts", data={"limit": 5, **tick})
        shown = stranger.post(link, data={"text": f"Warm air melts {sent + 2} blocks of ice."}).text
        assert "Your two drafts" in shown
        assert "by the machine" not in shown
        assert any("blocks of ice" in asked.raw for asked in stub.asked) == bool(sent)
    assert all(draft.result.second_reading is None for draft in work.drafts(entry.id))
    work.delete_essay(entry.id)
    assert kept(tmp_path) == 2 * 2  # two topics, in each of the essays that are left


def test_a_deleted_essay_is_not_sent_and_a_reply_on_its_way_is_not_kept(workspace, work, stub, round_alone, tmp_path):
    round_alone()
    stub.script = [lambda asked: work.delete() or stub.everywhere(1)(asked)]
    workspace.work()
    assert (len(stub.asked), kept(tmp_path)) == (1, 0)


def test_it_needs_the_cache(tmp_path, stub, monkeypatch):
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    with pytest.raises(InputError, match="in the cache"):
        Workspace(tmp_path, reader=stub.reader())
