"""Easy mistakes that would otherwise give wrong results without a word."""

import json
from pathlib import Path


def test_a_report_left_among_the_essays_is_not_an_essay(run, model_file):
    Path("essays").mkdir()
    Path("essays/ada.txt").write_text("Dark roofs soak up the sun in Zanzibar.")
    run("assess", "essays", "--model", model_file, "-o", "essays/report.html")
    done = run("assess", "essays", "--model", model_file, "-o", "out.jsonl", "--student-files", "feedback")
    _, report = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert report["total"] is None
    assert "is a report that rubricate wrote" in done.stderr
    assert not list(Path("feedback").glob("report*"))


def test_a_script_that_the_encoder_cannot_read_is_scored_by_spelling(run):
    Path("rubric.yaml").write_text("topics: [{id: heat, description: 海水变暖使珊瑚受到压力。}]", encoding="utf-8")
    Path("in.csv").write_text("text\n我喜欢踢足球。\n海水变暖，珊瑚就会受到压力。\n", encoding="utf-8")
    run("assess", "in.csv", "-o", "out.jsonl", "--rubric", "rubric.yaml")
    assert [json.loads(line)["total"] for line in Path("out.jsonl").read_text().splitlines()] == [0, 1]


def test_a_students_file_has_the_teachers_score_and_not_the_models(run):
    Path("rubric.yaml").write_text("topics: [{id: roofs, description: Dark roofs absorb heat.}]")
    Path("in.csv").write_text("id,text,roofs\nmarked,Dark roofs absorb heat.,0\nunmarked,Dark roofs absorb heat.,\n")
    done = run("assess", "in.csv", "--rubric", "rubric.yaml", "--student-files", "out", "--accept", "provisional")
    assert "your own 1 score" in done.stderr
    marked, unmarked = (Path(f"out/{id} feedback.html").read_text(encoding="utf-8") for id in ("marked", "unmarked"))
    assert "<mark" in unmarked
    assert "<mark" not in marked


def test_students_files_are_kept_away_from_the_essays(run, model_file):
    Path("essays").mkdir()
    Path("essays/a.txt").write_text("Dark roofs soak up the sun.")
    done = run("assess", "essays", "--model", model_file, "--student-files", "essays/feedback")
    assert done.exit_code == 2
    assert "--student-files lies among the essays" in done.stderr
