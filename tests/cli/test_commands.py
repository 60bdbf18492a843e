import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_demo(run):
    done = run("demo")
    assert done.exit_code == 0
    assert "report.html" in done.stdout
    assert "QWK" in done.stderr
    assert "<mark" in Path("rubricate-demo/report.html").read_text(encoding="utf-8")


def test_the_path_that_init_describes(run):
    assert run("init").exit_code == 0
    Path("essays").mkdir()
    Path("essays/a.txt").write_text("The sea gets too warm for the coral. It spits out its algae.")
    Path("essays/b.txt").write_text("I went to the beach.")
    with Path("scores.csv").open("a") as sheet:
        sheet.write("a,,Complete,2\nb.txt,,0,0\n")
    assert run("train", "essays", "--scores", "scores.csv", "--rubric", "rubric.yaml", "-o", "model").exit_code == 0
    assert run("assess", "essays", "--model", "model", "-o", "out.jsonl").exit_code == 0
    assert [(row["id"], row["total"]) for row in rows("out.jsonl")] == [("a", 1), ("b", 0)]


def test_init_keeps_what_is_there(run):
    Path("rubric.yaml").write_text("mine")
    assert "Kept rubric.yaml" in run("init").stderr
    assert Path("rubric.yaml").read_text() == "mine"


def test_one_pass_writes_every_format(run, example, model_file):
    outputs = ["-o", "a.jsonl", "-o", "a.csv", "-o", "a.html", "-o", "deeper/b.html"]
    done = run("assess", example / "new.csv", "--model", model_file, *outputs)
    assert (done.exit_code, done.stdout) == (0, "")
    with Path("a.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [int(row["plants"]) for row in csv.DictReader(table)] == [
            row["topics"]["plants"]["score"] for row in rows("a.jsonl")
        ]
    assert Path("a.html").read_bytes() == Path("deeper/b.html").read_bytes() != b""


def test_standard_output_holds_only_the_results(example):
    command = [sys.executable, "-m", "rubricate", "assess", example / "new.csv", "--rubric", example / "rubric.yaml"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [json.loads(line)["topics"]["plants"]["provisional"] for line in done.stdout.splitlines()] == [True] * 12
    assert "Provisional" in done.stderr


def test_bad_essays_are_counted_and_named(run, model_file):
    Path("in.jsonl").write_text(
        '{"id": "blank\\u001b[2J", "text": ""}\n{broken\n{"text": "Roofs get hot.", "class": 9}\n'
    )
    done = run("assess", "in.jsonl", "--model", model_file, "-o", "out.jsonl")
    assert done.exit_code == 0
    assert "3 essays. 2 flagged, of which 2 could not be scored" in done.stderr
    assert "blank\ufffd[2J: The essay has no text" in done.stderr
    assert rows("out.jsonl")[2]["extra"] == {"class": 9}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,essay\na,Hi.\n", "no 'text' column"),
        ("id,text,plants\na,Hi.,7\n", "row 2: plants"),
        ("id,text\n", "no essays"),
    ],
)
def test_input_that_cannot_be_used(table, message, run, example):
    Path("in.csv").write_text(table)
    Path("model").write_text("earlier")
    done = run("train", "in.csv", "--rubric", example / "rubric.yaml", "-o", "model")
    assert done.exit_code == 1
    assert message in done.stderr
    assert Path("model").read_text() == "earlier"


def test_a_failure_midway_leaves_the_earlier_output(run, example, model_file):
    Path("bad.csv").write_text("id,essay\na,Hi.\n")
    Path("out.csv").write_text("earlier")
    assert run("assess", example / "new.csv", "bad.csv", "--model", model_file, "-o", "out.csv").exit_code == 1
    assert Path("out.csv").read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["bad.csv", "out.csv"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--rubric", "rubric.yaml", "-o", "./scores.csv"], "one of the inputs"),
        (["--rubric", "rubric.yaml", "-o", "out.exe"], "which format"),
        (["-o", "out.csv"], "Give --model"),
    ],
)
def test_wrong_calls(words, message, run):
    run("init")
    done = run("assess", "scores.csv", *words)
    assert done.exit_code == 2
    assert message in done.stderr


def test_an_old_model_with_a_changed_rubric_names_the_mismatch(run, example, model_file):
    Path("new.yaml").write_text((example / "rubric.yaml").read_text().replace("id: plants", "id: trees"))
    done = run("assess", example / "new.csv", "--model", model_file, "--rubric", "new.yaml")
    assert done.exit_code == 2
    assert "has plants. Only new.yaml has trees" in done.stderr


def test_help_imports_no_heavy_library():
    probe = "import sys, rubricate.cli; print({'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


def test_a_first_pass_is_in_the_essays_language_unless_the_rubric_names_one(run, example):
    def flagged():
        run("assess", example / "new.csv", "--rubric", "rubric.yaml", "--encoder", "none", "-o", "out.jsonl")
        return {flag["kind"] for row in rows("out.jsonl") for flag in row["flags"]}

    topics = "topics:\n- {id: a, description: El Niño}\n- {id: b, description: La Niña}\n"
    Path("rubric.yaml").write_text(topics, "utf-8")
    assert "other_language" not in flagged()
    Path("rubric.yaml").write_text(f"language: es\n{topics}", "utf-8")
    assert "other_language" in flagged()
