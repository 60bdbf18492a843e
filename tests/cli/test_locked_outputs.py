"""Outputs that another program has open, which Windows refuses to rename or replace."""

import os
from pathlib import Path

import pytest

import rubricate
from rubricate import files
from rubricate.cli import outputs


@pytest.fixture
def locked(monkeypatch):
    """Add a file's name to lock it."""
    names, replace = set(), os.replace

    def refusing(source, target):
        if Path(target).name in names:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "SECONDS_TO_WAIT", 0)
    return names


@pytest.mark.parametrize(
    "command",
    [
        "assess new.csv --rubric rubric.yaml -o fine.csv -o open.xlsx",
        "assess new.csv --rubric rubric.yaml --student-files open.zip",
        "train scored.csv --rubric rubric.yaml -o open.rubricate",
        "evaluate scored.csv --rubric rubric.yaml -o open.html",
        "compare new.csv new.csv --rubric rubric.yaml -o open.html",
    ],
)
def test_it_is_found_before_any_work(run, example, locked, monkeypatch, command):
    *words, name = (example / word if (example / word).is_file() else word for word in command.split())
    Path(name).write_text("old")
    locked.add(name)
    monkeypatch.setattr(rubricate, "read_rubric", lambda path: pytest.fail("The work began."))
    done = run(*words, name)
    assert (done.exit_code, f"Cannot write {name}: it is open in another program" in done.stderr) == (1, True)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(name, "old")]


@pytest.mark.parametrize("path", ["file/out.xlsx", "folder.xlsx", f"{'long' * 80}.xlsx"])
def test_so_is_a_place_where_no_file_can_be(run, example, monkeypatch, path):
    Path("file").touch()
    Path("folder.xlsx").mkdir()
    monkeypatch.setattr(rubricate, "read_rubric", lambda path: pytest.fail("The work began."))
    done = run("assess", example / "new.csv", "--rubric", example / "rubric.yaml", "-o", "new/a.csv", "-o", path)
    assert (done.exit_code, "Cannot write" in done.stderr) == (1, True)
    assert sorted(path.name for path in Path().iterdir()) == ["file", "folder.xlsx"]


def test_one_that_is_opened_during_the_run_costs_nothing(run, example, model_file, locked, monkeypatch):
    def opening(*given, write=outputs.write_outputs):
        locked.update(["a.csv", "b.xlsx"])
        return write(*given)

    for name in ("a.csv", "a (new).csv"):
        Path(name).write_text("old")
    monkeypatch.setattr(outputs, "write_outputs", opening)
    done = run("assess", example / "new.csv", "--model", model_file, "-o", "c.jsonl", "-o", "a.csv", "-o", "b.xlsx")
    assert (done.exit_code, "Wrote" in done.stderr) == (1, False)
    assert ("a (new 2).csv" in done.stderr, "b (new).xlsx" in done.stderr) == (True, True)
    sizes = {path.name: path.stat().st_size > len("old") for path in Path().iterdir()}
    assert sizes == {"a.csv": False, "a (new).csv": False, "a (new 2).csv": True, "b (new).xlsx": True, "c.jsonl": True}


def test_a_lock_that_passes_is_waited_for(locked, monkeypatch, tmp_path):
    locked.add("out.txt")
    with pytest.raises(rubricate.InputError, match="open in another program"):
        files.write_text(tmp_path / "out.txt", "new")
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(files.time, "sleep", lambda seconds: locked.clear())
    files.write_text(tmp_path / "out.txt", "a\r\nb\n")
    assert (tmp_path / "out.txt").read_bytes() == b"a\r\nb\n"
