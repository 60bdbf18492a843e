from pathlib import Path

import pytest

from rubricate import Rubric, read_essays
from rubricate.bundles import EXAMPLES, STARTERS


def test_one_demo_after_the_other_keeps_their_files_apart(run):
    assert "--example argument" in run("demo").stderr
    first = {path: path.read_bytes() for path in Path("rubricate-demo").iterdir()}
    done = run("demo", "--example", "argument")
    assert done.exit_code == 0
    assert "model-written" in done.stderr
    assert {path: path.read_bytes() for path in first} == first
    folder = Path("rubricate-demo/argument")
    assert (folder / "scored.csv").read_bytes() == (EXAMPLES["argument"].folder / "scored.csv").read_bytes()
    assert str((folder / "report.html").resolve()) in done.stdout
    assert "Counterclaim" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_comes_with_a_sheet_to_match(name, run):
    assert run("init", "class", "--starter", name).exit_code == 0
    rubric = Rubric.load("class/rubric.yaml")
    assert rubric == Rubric.load(STARTERS[name].path)
    with Path("class/scores.csv").open("a") as sheet:
        sheet.write("a,An essay." + ",2" * len(rubric.topics) + "\n")
    [essay] = read_essays("class/scores.csv", rubric)
    assert essay.scores == {topic.id: 2 for topic in rubric.topics}


@pytest.mark.parametrize("mine", ["rubric.yaml", "scores.csv"])
def test_a_starter_is_not_mixed_with_files_that_are_there(mine, run):
    Path("class").mkdir()
    Path("class", mine).write_text("mine")
    done = run("init", "class", "--starter", "argument")
    assert (done.exit_code, "another folder" in done.stderr) == (1, True)
    assert {path.name: path.read_text() for path in Path("class").iterdir()} == {mine: "mine"}


@pytest.mark.parametrize("call", [("demo", "--example"), ("init", "--starter")])
def test_an_unknown_name_gets_the_choices(call, run):
    done = run(*call, "sonnet")
    assert (done.exit_code, "argument" in done.stderr) == (2, True)
