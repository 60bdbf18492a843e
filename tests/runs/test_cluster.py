import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster

import rubricate
from rubricate import cluster
from rubricate.cluster.partitions import partition
from rubricate.cluster.storage import Location
from rubricate.formats.rows import Columns


@pytest.fixture(scope="module")
def client():
    nowhere = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **nowhere) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def plain(plain_file):
    return rubricate.load(plain_file)


@pytest.mark.parametrize("most_bytes", [1, 2, 3, 7, 16, 17, 1000])
def test_every_line_is_in_one_partition(most_bytes):
    fsspec.filesystem("memory").pipe(
        "/a.jsonl", b'\xef\xbb\xbf{"text":"a"}\n\n{"text":"b"}\r\n{"text":"c"}\r{"text":"d"}'
    )
    rows, before = [], 0
    for own in partition(Path("a.jsonl"), Location.of("memory://a.jsonl"), most_bytes):
        rows += own.after(before).rows(Columns(None))
        before += own.lines()
    assert [(row.name, row.cells["text"]) for row in rows] == [("a-1", "a"), ("a-3", "b"), ("a-4", "c"), ("a-5", "d")]


def test_the_command_equals_a_local_run(run, client, plain_file, example):
    Path("a.jsonl").write_text('{"text": "Roofs get hot."}\n{broken\n')
    words = ["assess", "a.jsonl", example / "new.csv", "--model", plain_file, "-o", "deeper/out.jsonl"]
    here, results = run(*words), Path("deeper/out.jsonl").read_bytes()
    Path("deeper/out.jsonl").write_text("earlier")
    assert run(*words, "--cluster", client.scheduler.address).stderr == here.stderr
    assert {path.name: path.read_bytes() for path in Path("deeper").iterdir()} == {"out.jsonl": results}


def test_a_network_takes_one_thread(client, model, example, tmp_path):
    def threads():
        from threadpoolctl import threadpool_info

        from rubricate.runtime import cores

        return {cores(), *(pool["num_threads"] for pool in threadpool_info())}

    assert cluster.assess(client, example / "new.csv", model, tmp_path / "out.jsonl").essays == 12
    assert {1} in client.run(threads).values()


@pytest.mark.parametrize(("setting", "message"), [("none", "is set there, but not on the client"), ("empty", "has no")])
def test_a_worker_that_cannot_check_claims_says_so(client, model, example, tmp_path, setting, message):
    def configure(value):
        os.environ["RUBRICATE_ENTAILMENT"] = value

    client.run(configure, setting)
    try:
        with pytest.raises(rubricate.InputError, match=f"The worker at tcp://127.0.0.1.*{message}"):
            cluster.assess(client, example / "new.csv", model, tmp_path / "out.jsonl")
    finally:
        client.run(configure, os.environ.get("RUBRICATE_ENTAILMENT", ""))
    assert not list(tmp_path.iterdir())


def test_parquet_is_partitioned(run, client, plain, plain_file, scored_essays):
    pq.write_table(pa.table({"text": [essay.text for essay in scored_essays]}), "in.parquet", row_group_size=25)
    run("assess", "in.parquet", "--model", plain_file, "-o", "here.parquet")
    assert len(partition(Path("in.parquet"), Location.of("in.parquet"), 3000)) > len(scored_essays) / 25 + 1
    cluster.assess(client, "in.parquet", plain, Path("there.parquet").absolute().as_uri(), partition_bytes=3000)
    ours, theirs = pq.read_table("there.parquet"), pq.read_table("here.parquet")
    assert ours.schema == theirs.schema
    assert ours.select(["id", "text", "total"]) == theirs.select(["id", "text", "total"])


def test_finished_partitions_are_not_redone(client, plain, table, expected, same, tmp_path):
    def stop(stage, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluster.assess(client, table, plain, tmp_path / "out.jsonl", partition_bytes=20_000, progress=stop)
    (folder,) = tmp_path.iterdir()
    assert folder.stat().st_mode & 0o077 == 0
    finished = sum(json.loads(path.read_text())["essays"] for path in folder.glob("*.tally"))
    tally = cluster.assess(client, table, plain, tmp_path / "out.jsonl", partition_bytes=20_000)
    assert 0 < finished <= tally.resumed < tally.essays == 600
    assert same((tmp_path / "out.jsonl").read_bytes(), expected)


def test_a_killed_worker_loses_and_doubles_nothing(client, plain, table, expected, same, tmp_path):
    victim = next(iter(client.run(os.getpid).values()))

    def kill(stage, done, total):
        if done == 4:
            os.kill(victim, signal.SIGKILL)

    tally = cluster.assess(client, table, plain, tmp_path / "out.jsonl", partition_bytes=8000, progress=kill)
    assert victim not in client.run(os.getpid).values()
    assert (tally.essays, tally.resumed) == (600, 0)
    assert same((tmp_path / "out.jsonl").read_bytes(), expected)
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.jsonl", None, "Cannot read"),
        ("in.jsonl", "", "There are no essays"),
        ("in.jsonl", '{"essay": "Roofs."}', "there is no 'text' column"),
        ("in.txt", "Roofs.", "reads tables"),
        ("in.parquet", "Roofs.", "is not Parquet"),
    ],
)
def test_bad_input(run, client, plain_file, name, content, message):
    if content is not None:
        Path(name).write_text(content)
    done = run("assess", name, "--model", plain_file, "-o", "out.jsonl", "--cluster", client.scheduler.address)
    assert done.exit_code == 1
    assert message in done.stderr
    assert {path.name for path in Path().iterdir()} <= {name}


def test_wrong_call(run, plain_file, table):
    assert run("assess", table, "--model", plain_file, "-o", "out.html", "--cluster", "unused").exit_code == 2


def test_without_dask():
    code = "import sys; sys.modules['distributed'] = None; import rubricate.cluster"
    assert ".[cluster]" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
