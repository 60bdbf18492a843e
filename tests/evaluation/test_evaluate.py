import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import rubricate
from rubricate.evaluation.naming import name_of, parse_content

RUBRIC = {
    "topics": [{"id": "heat", "description": "The sea is warm."}, {"id": "algae", "description": "Algae leave."}],
    "organization": {"scale": {"min": 1, "max": 4, "step": 1}},
}
KNN = "knn-mil:space=tfidf,k=5"


def row(n):
    parts = {"heat": f"Warm water came in year {n}." * (n % 2), "algae": f"Algae left reef {n}." * (n % 3 > 0)}
    text = "\n\n".join(filter(None, [f"I think of boat {n}.", *parts.values(), "In conclusion, we must act."]))
    spans = [[topic, text.index(part), text.index(part) + len(part)] for topic, part in parts.items() if part]
    scores = {topic: 2 * bool(part) for topic, part in parts.items()} | {"organization": 1 + len(spans)}
    further = {"heat_2": scores["heat"], "spans_2": spans[:1], "school": "AB"[n < 20]}
    return {"id": f"e{n}", "text": text, "spans": spans, **scores, **further}


ROWS = tuple(map(row, range(40)))


@pytest.fixture
def evaluate(run):
    Path("rubric.json").write_text(json.dumps(RUBRIC))

    def command(*words, rows=ROWS):
        Path("essays.jsonl").write_text("".join(json.dumps(own) + "\n" for own in rows))
        return run("evaluate", "essays.jsonl", "--rubric", "rubric.json", "--encoder", "none", "-o", "out.json", *words)

    return command


def written():
    return json.loads(Path("out.json").read_text(), parse_constant=pytest.fail)


def test_the_plain_command_gives_verdicts_and_curves(evaluate):
    done = evaluate("-o", "out.html", "--fairness-by", "school")
    assert done.exit_code == 0
    found = written()
    assert (
        list(found["validity"]) == [c["column"] for c in found["learning_curves"]] == ["heat", "algae", "organization"]
    )
    assert found["validity"]["heat"]["n"] == 40
    assert len(found["validity"]["heat"]["fairness"]["school"]["groups"]) == 2
    assert found["learned_spans"] is True
    assert found["annotators"][0]["sentence_r"] == pytest.approx(1)
    assert "How many more essays" in Path("out.html").read_text(encoding="utf-8")


def test_the_papers_experiments(evaluate):
    methods = ("--content", KNN, "--content", "default", "--organization", "hp", "--organization", "avg")
    assert evaluate(*methods, "--splits", 3, "--sweep", "--ablation", "--no-curve", "-o", "out.html").exit_code == 0
    found = written()
    assert [(own["method"], own["annotator"]) for own in found["content"]] == [
        (KNN, 1),
        ("default", 1),
        (KNN, 2),
        ("default", 2),
    ]
    assert found["content"][0]["mean"]["auc"]["value"] > 0.9
    assert found["content"][1]["against_first"][0]["test"] == "corrected resampled t"
    assert found["organization"][1]["mean"]["r"] == {"value": None, "sd": None, "skipped": 3}
    assert [step["k"] for step in found["sweeps"][0]["steps"]][:5] == [1, 2, 5, 10, 20]
    assert [len(own["groups"]) for own in found["ablation"] if own["kept"]] == [3, 2, 1]
    assert "saw no marked spans" in Path("out.html").read_text(encoding="utf-8")


def test_beside_others_the_default_method_is_blind_to_spans(evaluate):
    evaluate("--content", "default", "--content", KNN, "--organization", "none", "--no-curve", "--folds", 2)
    rubric = rubricate.Rubric.load("rubric.json")
    essays = rubricate.read_essays("essays.jsonl", rubric)

    def error(essays):
        found = rubricate.evaluate(essays, rubric, organization=[], folds=2, curve=False, encoder="none")
        return found.content[0].mean["S3"].value

    unmarked = [replace(essay, spans=None) for essay in essays]
    assert written()["content"][0]["mean"]["S3"]["value"] == error(unmarked) != error(essays)


def test_scores_that_teach_nothing(evaluate):
    rows = [{"text": row(n)["text"], "heat": 1, "organization": 2 + (n == 0)} for n in range(12)]
    methods = ("--content", KNN, "--content", "olr", "--organization", "rl", "--organization", "default")
    assert evaluate(*methods, "--sweep", "--ablation", "-o", "out.html", rows=rows).exit_code == 0
    assert {own["verdict"]["grade"] for own in written()["validity"].values()} == {"unknown"}


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (("--group-by", "class"), 1, "no further column 'class'. Use one of school"),
        (("--folds", 41), 1, "40 different essays"),
        (("--sweep",), 1, "a content method that has a k"),
        (("--content", "none", "--organization", "none"), 1, "nothing to evaluate"),
        (("--folds", 3, "--splits", 30), 2, "only one of"),
        (("--content", "knn-mil:tfidf"), 2, "Cannot read 'tfidf'"),
        (("--k", 5), 2, "applies to none"),
        (("-o", "out.csv"), 2, ".html or .json"),
        (("-o", "rubric.json"), 2, "one of the inputs"),
    ],
)
def test_mistakes_are_explained(evaluate, words, status, message):
    done = evaluate(*words)
    assert (done.exit_code, Path("out.json").exists()) == (status, False)
    assert message in done.stderr


@pytest.mark.parametrize("count", [0, 9])
def test_too_few_essays(evaluate, count):
    done = evaluate(rows=list(map(row, range(count))))
    assert done.exit_code == 1
    assert f"too few scored essays to evaluate: {count}" in done.stderr


def test_shared_options_go_to_the_methods_that_take_them():
    methods = parse_content(["olr", "knn-mil", "knn-manual:k=10,space=lsa"], {"space": "tfidf", "k": 5})
    assert list(map(name_of, methods)) == ["olr", KNN, "knn-manual:space=lsa,k=10"]


def test_the_benchmark_prints_a_table(tmp_path):
    folder = tmp_path / "localize" / "reef"
    folder.mkdir(parents=True)
    (folder / "rubric.json").write_text(json.dumps(RUBRIC))
    rows = (row(n) | {"fold": n % 5, "scores": {"heat": row(n)["heat"], "algae": row(n)["algae"]}} for n in range(30))
    (folder / "essays.jsonl").write_text("".join(json.dumps(own) + "\n" for own in rows))
    command = [sys.executable, "-m", "benchmarks.quality", tmp_path, "--methods", KNN]
    assert f"| `{KNN}` | " in subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ((), None),
        (("--content", KNN, "--content", "olr"), "Methods for content"),
        (("--fairness-by", "school"), "Fairness by school"),
        (("--organization", "avg", "--content", "none"), "Methods for organization"),
    ],
)
def test_what_was_asked_for_comes_first(evaluate, options, first):
    alone = () if "--organization" in options else ("--organization", "none")
    done = evaluate("--folds", 2, "--no-curve", "--no-tricks", "-o", "out.html", *alone, *options)
    captions = [line for line in done.stderr.splitlines() if line.endswith(":")]
    before_verdicts = Path("out.html").read_text(encoding="utf-8").partition('id="verdicts"')[0]
    assert captions[0].startswith(first or "How well it agrees")
    assert f"<h2>{first}</h2>" in before_verdicts if first else "<h2>" not in before_verdicts


def test_workers_change_no_figure(evaluate):
    assert evaluate("--workers", 1, "--no-tricks").exit_code == 0
    alone = written()
    assert evaluate("--workers", 3, "--no-tricks").exit_code == 0
    assert written() == alone
