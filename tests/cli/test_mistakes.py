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
    assert "Zanzibar" not in Path("feedback/report feedback.html").read_text(encoding="utf-8")


def test_a_rubric_in_a_script_that_the_encoder_cannot_read_gets_a_warning(run, example):
    Path("rubric.yaml").write_text("topics: [{id: heat, description: 海水变暖使珊瑚受到压力。}]", encoding="utf-8")
    Path("li.txt").write_text("我喜欢踢足球。", encoding="utf-8")
    assess = ("assess", "li.txt", "-o", "out.csv", "--rubric")
    assert "knows only English" in run(*assess, "rubric.yaml").stderr
    assert "knows only English" not in run(*assess, "rubric.yaml", "--encoder", "none").stderr
    assert "knows only English" not in run(*assess, example / "rubric.yaml").stderr
