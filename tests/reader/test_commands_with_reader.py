import json
import zipfile

import pytest

import rubricate


def test_train_assess_and_evaluate(run, stub, ice, tmp_path):
    essays = [
        rubricate.Essay(str(n), f"Heat and salt melted {n} cubes of ice.", {"heat": n % 3, "salt": n // 3 % 3})
        for n in range(10, 40)
    ]
    rows = [json.dumps({"id": own.id, "text": own.text, **own.scores}) + "\n" for own in essays]
    (tmp_path / "scored.jsonl").write_text("".join(rows[:27]))
    (tmp_path / "new.jsonl").write_text("".join(rows[27:]))
    (tmp_path / "rubric.json").write_text(ice.model_dump_json(exclude_defaults=True))
    comment = "<img src=x onerror=alert(1)> Machine words."
    knowing = stub.knowing(essays, ice)
    stub.script = [lambda asked: {id: own | {"comment": comment} for id, own in knowing(asked).items()}]
    reader, asked = ["--reader", stub.url, "--reader-model", "commands"], 24
    scored = ["scored.jsonl", "--rubric", "rubric.json", "--encoder", "none"]

    said = run("train", *scored, *reader, "-o", "model").stderr
    assert f"Sending {asked} requests to commands on this machine." in said
    assert f"{asked} of {asked}" in said.partition("What the second reader adds")[2]

    said = run("evaluate", *scored, *reader, "--no-curve", "-o", "out.json", "-o", "validity.html").stderr
    assert "Sending" not in said
    assert len(stub.asked) == asked
    found = json.loads((tmp_path / "out.json").read_text())
    for id, own in found["second_reader"].items():
        assert own["reader"]["qwk"] == 1 >= own["both"]["qwk"] > own["own"]["qwk"]
        assert found["validity"][id]["rounded"]["qwk"]["value"] == pytest.approx(own["both"]["qwk"], abs=0.001)
    assert "Does the second reader help?" in (tmp_path / "validity.html").read_text()

    new = ["assess", "new.jsonl", "--model", "model"]
    assert "add --reader URL" in run(*new, "-o", "alone.csv").stderr
    outputs = [word for name in ("out.jsonl", "out.html", "out.csv", "out.parquet") for word in ("-o", name)]
    said = run(*new, *reader, *outputs, "--student-files", "students.zip", "--accept", "unproven").stderr
    assert said.index("one request for each of") < said.index("Sending")
    assert "scoring without" not in said
    assert comment in (tmp_path / "out.jsonl").read_text()
    assert "&lt;img src=x onerror=alert(1)&gt; Machine words." in (tmp_path / "out.html").read_text()
    with zipfile.ZipFile(tmp_path / "students.zip") as files:
        pages = [files.read(name) for name in files.namelist()]
    assert pages
    assert not any(b"Machine words" in page for page in (*pages, (tmp_path / "out.csv").read_bytes()))


def test_the_report_does_not_print_its_comments(browser, read, ice, tmp_path):
    rubricate.write_report(tmp_path / "report.html", read(), ice)
    page = browser.new_page(java_script_enabled=False)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.get_by_text("A draft by the machine.").first.is_visible()
    page.emulate_media(media="print")
    assert "A draft by the machine." not in page.inner_text("body")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--reader", "STUB"], "needs both"),
        (["--reader-remote"], "needs both"),
        (["--reader", "STUB", "--reader-model", "large:cloud"], "add --reader-remote"),
        (["--reader", "localhost", "--reader-model", "a"], "as in http://localhost:11434/v1"),
        (["--reader", "STUB", "--reader-model", " "], "needs the name"),
        (["--reader", "STUB", "--reader-model", "a", "--reader-timeout", "nan"], "seconds above 0"),
        (["--reader", "STUB", "--reader-model", "a", "--workers", "2"], "takes no --cluster or --workers"),
    ],
)
def test_wrong_calls(run, stub, example, words, said):
    words = [stub.url if word == "STUB" else word for word in words]
    done = run("assess", example / "new.csv", "--rubric", example / "rubric.yaml", *words)
    assert (done.exit_code, said in done.stderr, stub.asked) == (2, True, [])
