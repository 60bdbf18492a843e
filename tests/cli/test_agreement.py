import json
from pathlib import Path

import pytest

CALL = ("--human", "human1", "--second", "human2", "--machine", "machine", "--min", 0, "--max", 5)
SAMPLE = Path(__file__).parents[1] / "evaluation/validity/data/scores.csv"


def test_json_and_html_in_one_run(run):
    done = run("agreement", SAMPLE, *CALL, "--group", "group", "-o", "out.json", "-o", "out.html")
    assert (done.exit_code, done.stdout) == (0, "")
    found = json.loads(Path("out.json").read_text())
    figures = [found[key] for key in ("qwk", "r", "smd", "prmse")]
    assert figures == pytest.approx([0.8128186896, 0.8200914099, 0.0368019639, 0.8596451421], abs=1e-6)
    assert "Have a person check these scores" in Path("out.html").read_text(encoding="utf-8")


def test_a_second_rater_with_no_usable_scores(run):
    Path("s.csv").write_text("human1,human2,machine\n1,,1.2\n2,,2.1\n3,,2.8\n2,3,\n")
    done = run("agreement", "s.csv", *CALL, "-o", "out.json", "-o", "out.html")
    found = json.loads(Path("out.json").read_text())
    assert (found["n"], found["prmse"], found["left_out"]) == (3, None, ["s.csv, row 5"])
    assert "0 essays are double-scored" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["-o", "out.pdf"], 2, ".html or .json"),
        (["-o", "s.json"], 2, "one of the inputs"),
        (["--step", 2], 2, "do not make a scale"),
        (["--second", "human1"], 2, "named twice"),
        (["--group", "class"], 1, "no column named 'class'"),
        ([], 1, "No row of s.csv"),
    ],
)
def test_mistakes_are_explained(run, words, status, message):
    Path("s.csv").write_text("human1,human2,machine\n1,1,\n")
    Path("s.json").hardlink_to("s.csv")
    done = run("agreement", "s.csv", *CALL, "-o", "out.json", *words)
    assert done.exit_code == status
    assert message in done.stderr
    assert not Path("out.json").exists()
