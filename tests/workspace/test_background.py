import subprocess
import sys

import pytest

from rubricate import Rubric
from rubricate.workspace.training import rounds as learning
from tests.serving import wait_until

SERVER = """
import sys, time
from rubricate.workspace import Marks, Workspace
workspace = Workspace(sys.argv[1], sys.argv[2] or None)
workspace.start_worker()
work = workspace.assignments(workspace.accounts.teachers()[0]).open(sys.argv[3])
work.reviews.save(sys.argv[4], 0, Marks({"plants": 2}))
print("saved", flush=True)
time.sleep(120)
"""


def test_a_killed_server_loses_nothing_takes_its_worker_along_and_resumes(workspace, database, work, ids):
    command = [sys.executable, "-c", SERVER, workspace.folder, database or "", work.id, ids[0]]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline().strip() == b"saved"
        server.kill()
        server.communicate(timeout=60)  # the worker holds the same pipe, so this ends only when it has
    assert work.reviews.get(ids[0]).marks.scores == {"plants": 2}

    workspace.start_worker()
    wait_until(lambda: not work.status().busy)
    assert (work.get().assessed, work.learning().taught) == (4, 1)


@pytest.mark.parametrize("database", [None])
def test_a_failure_is_reported_and_can_be_retried(workspace, work, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(learning, "train", lambda *_, **__: 1 / 0)
        workspace.work()
    assert "scores are safe" in work.status().error
    assert work.retrain().busy
    workspace.work()
    assert work.status().error is None


@pytest.mark.parametrize("database", [None])
def test_a_crashed_worker_is_replaced(workspace, work):
    workspace.start_worker()
    crashed = workspace.worker.process
    crashed.kill()
    wait_until(lambda: not work.status().busy)
    assert workspace.worker.process is not crashed
    assert work.get().assessed == 4


KILLER = """
import os, sys
from rubricate.workspace import Workspace
from rubricate import Rubric
from rubricate.workspace.training import rounds
train = rounds.train
rounds.train = lambda essays, rubric, **more: os._exit(9) if rubric.prompt else train(essays, rubric, **more)
Workspace(sys.argv[1]).work()
"""


@pytest.mark.parametrize("database", [None])
def test_a_job_that_kills_the_worker_waits_for_the_others_and_is_given_up(workspace, assignments, rubric):
    deadly = assignments.open(assignments.create("Deadly", rubric.model_copy(update={"prompt": "Die."})).id)
    other = assignments.open(assignments.create("Other", rubric).id)
    ends = [
        (subprocess.run([sys.executable, "-c", KILLER, workspace.folder], check=False).returncode, other.status().busy)
        for _ in range(4)
    ]
    assert ends[1:] == [(9, False), (9, False), (0, False)]
    assert "stopped each time" in deadly.status().error


@pytest.mark.parametrize(
    ("description", "language"), [("El Niño y La\nNiña", "en"), ("Explica por qué hace calor en la ciudad.", "es")]
)
def test_a_language_guessed_from_headings_gives_way_to_the_class(workspace, work, description, language, monkeypatch):
    monkeypatch.setenv("RUBRICATE_ENCODER", "none")
    rubric = Rubric.from_dict({"topics": [{"id": "heat", "description": description}]})
    work.change_rubric(rubric, work.get().version)
    assert work.get().rubric.language == "es"
    workspace.work()
    assert (work.get().rubric.language, work.model().rubric.language) == (language, "en")
