"""A shared server: what one user can do to another, and what the machine can do to both."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from sqlalchemy import event

from rubricate import InputError, Rubric
from rubricate.cli.serve import _invite
from rubricate.web.app import create_app
from rubricate.workspace.training.models import Models
from tests.serving import connect, wait_until

PASSWORD = "a few plain words"


@pytest.mark.parametrize(
    ("passwords", "shared", "linked"),
    [
        ([], False, True),
        ([PASSWORD], False, True),
        ([PASSWORD], True, False),
        ([PASSWORD, PASSWORD], False, False),
        ([None, PASSWORD], True, True),
    ],
)
def test_serve_prints_a_link_only_for_a_lone_teacher_or_one_with_no_password(
    workspace, capsys, passwords, shared, linked
):
    for n, password in enumerate(passwords):
        workspace.accounts.add(f"Teacher {n}", password)
    _invite(workspace.accounts, "http://127.0.0.1", shared)
    assert ("/sign-in/" in capsys.readouterr().out) == linked


def test_a_hosts_tracing_records_no_link(workspace, monkeypatch):
    provider, spans = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    with trace.get_tracer("host").start_as_current_span("the host's own"):
        TestClient(create_app(workspace), base_url="http://127.0.0.1").get("/s/secret-link")
    assert [span.name for span in spans.get_finished_spans()] == ["the host's own"]


def test_waiting_calls_to_assess_leave_the_pages_open(server, workspace, teacher, classwork, monkeypatch):
    go, assess, checked = threading.Event(), Models.assess, []
    monkeypatch.setattr(Models, "assess", lambda *given: go.wait() and assess(*given))
    by_token = workspace.accounts.by_api_token
    monkeypatch.setattr(workspace.accounts, "by_api_token", lambda token: checked.append(1) or by_token(token))
    bearer = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(teacher, 'test')}"}
    path, body = f"/api/v1/assignments/{classwork.id}", {"essays": [{"id": "1", "text": "Trees give shade."}]}
    with connect(server, headers=bearer) as client, ThreadPoolExecutor(70) as threads:
        try:
            calls = [threads.submit(client.post, f"{path}/assess", json=body) for _ in range(70)]
            wait_until(lambda: len(checked) == 70)
            assert [client.get(own).status_code for own in ("/healthz", "/sign-in", path)] == [200] * 3
        finally:
            go.set()
        assert {call.result().status_code for call in calls} == {200}


def test_a_full_database_says_that_the_disk_is_full(app, workspace, client, classwork):
    workspace.store.engine.dispose()
    event.listen(workspace.store.engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1"))
    patient = TestClient(app, "http://127.0.0.1", False, headers=client.headers, cookies=client.cookies)
    answer = patient.post(f"/assignments/{classwork.id}/uploads", files={"files": ("a.txt", b"Long. " * 30_000)})
    assert (answer.status_code, "The disk is full" in answer.text) == (507, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a device that is always full.")
def test_a_full_disk_on_the_command_line(example, model_file):
    command = [sys.executable, "-m", "rubricate", "assess", example / "new.csv", "--model", model_file]
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, "disk is full" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.mark.parametrize(
    "key", [{"scale": {"max": 1e160}}, {"scale": {"max": 1e-300}}, {"weight": 1e308}, {"weight": 1e-320}]
)
def test_an_absurd_number_is_refused_at_the_door_but_a_stored_one_opens(key, workspace, teacher, client):
    rubric = {"topics": [{"id": "heat", "description": "Water warms.", **key}]}
    with pytest.raises(InputError, match="1,000,000"):
        Rubric.from_dict(rubric)
    bearer = {"Authorization": f"Bearer {workspace.accounts.issue_api_token(teacher, 'test')}"}
    assert client.post("/api/v1/assignments", json={"title": "A", "rubric": rubric}, headers=bearer).status_code == 422
    workspace.assignments(teacher).create("Old", Rubric.stored(rubric))
    assert client.get("/api/v1/assignments", headers=bearer).json()["total"] == 1


def test_a_deep_value_is_refused_and_its_essay_kept(client, workspace, classwork):
    row = json.dumps({"id": "deep", "text": "Trees give shade.", "more": None}).replace("null", "[" * 300 + "]" * 300)
    here = f"/assignments/{classwork.id}"
    assert "nested over 20 deep" in client.post(f"{here}/uploads", files={"files": ("a.jsonl", row)}).text
    workspace.work()
    assert classwork.reviews.all()[-1].result.sentences
    assert [client.get(here + page).status_code for page in ("", "/export/report.html")] == [200, 200]
