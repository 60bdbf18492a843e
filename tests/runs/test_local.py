import os
import signal
import subprocess
import sys
from functools import partial
from itertools import count, islice
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

import rubricate
from rubricate.essay import Essay
from rubricate.runs import local
from rubricate.runs.checkpoint import Checkpoint
from rubricate.runs.parts import Part, assess_batch


def test_workers_change_no_output(run, plain_file, table, expected, same):
    for n in (1, 2):
        done = run("assess", table, "--model", plain_file, "--workers", n, "-o", f"{n}.jsonl", "-o", f"{n}.csv")
        assert "Assessed 600 essays." in done.stderr
        assert same(Path(f"{n}.jsonl").read_bytes(), expected)
    assert len({Path(f"{n}.csv").read_bytes().replace(b",1.0,", b",1,") for n in (1, 2)}) == 1
    assert len(list(Path().iterdir())) == 4


def test_spawned_workers(plain_file, monkeypatch, new_essays):
    monkeypatch.setattr(local, "CAN_FORK", False)
    model = rubricate.load(plain_file)
    with local.dispatcher_for(model, None, workers=2) as dispatcher:
        assert [part.results() for part in dispatcher.assess(new_essays)] == [model.assess(new_essays)]


def test_endless_input_streams(plain_file):
    endless = (Essay(str(n), "Trees give shade.") for n in count())
    with local.dispatcher_for(rubricate.load(plain_file), None, workers=2) as dispatcher:
        ids = [result.id for part in islice(dispatcher.assess(endless), 3) for result in part.results()]
    assert ids == [str(n) for n in range(len(ids))]
    assert int(next(endless).id) < 1000


def test_a_small_input_starts_no_process(plain_file):
    with local.dispatcher_for(rubricate.load(plain_file), 30) as dispatcher:
        assert not dispatcher.ahead


def test_results_survive_the_journey(plain_file, new_essays):
    odd = Essay("\udc80", "Half \ud83c a pair.", extra={"\ud800": [1, {"a": None}]})
    part = assess_batch(rubricate.load(plain_file), [*new_essays, odd, Essay("empty", "")])
    assert Part(part.lines, part.tally).results() == part.fresh


@pytest.mark.skipif(os.name != "posix", reason="Needs signals.")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes(run, plain_file, table, expected, same, until, stop):
    words = ["assess", table, "--model", plain_file, "--workers", "2", "-o", "out.jsonl", "-o", "-"]
    folder = Path(".out.jsonl.resume")
    command = [sys.executable, "-m", "rubricate", *words]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a suite that runs in the background ignores it
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, start_new_session=True, preexec_fn=heed) as process:
        for _ in range(120):  # then the full pipe holds the run where it is
            process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        (os.kill if stop == "SIGKILL" else os.killpg)(process.pid, getattr(signal, stop))
        assert b"Traceback" not in process.communicate()[1]
    assert len(workers) == 2
    until(lambda: not any(map(alive, workers)))
    assert not Path("out.jsonl").exists()
    assert stop == "SIGKILL" or list(Path().iterdir()) == [folder]
    assert folder.stat().st_mode & 0o077 == 0
    assert "Resumed: 150 were already done." in run(*words[:-2]).stderr
    assert same(Path("out.jsonl").read_bytes(), expected)
    assert list(Path().iterdir()) == [Path("out.jsonl")]


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_only_the_same_work_is_reused(plain_file, tmp_path):
    essays, output = [Essay("a", "Trees give shade.", extra={"class": 1})], tmp_path / "out.jsonl"
    checkpoint = Checkpoint(output, b"model")
    key = checkpoint.key(essays)
    checkpoint.put(key, assess_batch(rubricate.load(plain_file), essays))
    assert checkpoint.get(key).tally.resumed == 1
    assert Checkpoint(output, b"model").key(essays) == key
    assert Checkpoint(output, b"another").key(essays) != key
    assert checkpoint.key([Essay("a", "Trees give shade.", extra={"class": 2})]) != key
    (kept,) = tmp_path.glob(".*/*")
    kept.write_bytes(kept.read_bytes()[:-10])
    assert checkpoint.get(key) is None
