import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

import rubricate
from rubricate.encoders.encoder import open_encoder
from rubricate.essay import LabelledSpan
from rubricate.evaluation.tampering import tampered
from rubricate.evaluation.validity import judge
from rubricate.evaluation.validity.tricks import judge_tricks
from rubricate.report.validity.evaluation import write_evaluation_report
from rubricate.scale import Scale
from rubricate.text.document import read_documents

EXAMPLE = Path(str(files("rubricate") / "example-argument"))
SCALE = Scale(min=1, max=4, step=1)
TOPICS = {
    "cars": {"title": "Car ownership", "description": "Many riders have no car."},
    "thesis": {"title": "Thesis", "description": "Takes a position."},
    "late": {"title": "On time", "description": "Handed in on time."},
    "conventions": {"title": "Conventions", "description": "Spelling and punctuation are correct."},
}
QUICK = {"folds": 3, "curve": False, "encoder": "none"}


def rubric_of(*ids, language="en", **keys):
    topics = [{"id": id, "scale": SCALE.model_dump(), **TOPICS[id], **keys.get(id, {})} for id in ids]
    return rubricate.Rubric.from_dict({"topics": topics, "language": language})


def essays_for(rubric):
    """The scores for cars are really for conventions, and each essay's first words are marked as its thesis."""
    essays = rubricate.read_essays(EXAMPLE / "scored.csv", rubricate.Rubric.load(EXAMPLE / "rubric.yaml"))
    tables = [{**essay.scores, "cars": essay.scores["conventions"], "late": 4} for essay in essays]
    return [
        replace(essay, scores={id: own[id] for id in rubric.scales}, spans=(LabelledSpan(0, 80, "thesis"),))
        for essay, own in zip(essays, tables, strict=True)
    ]


@pytest.fixture(scope="module")
def mixed():
    rubric = rubric_of(*TOPICS)
    return rubricate.evaluate(essays_for(rubric), rubric, content=["default", "olr"], **QUICK)


def test_each_kind_has_figures_of_its_own(mixed):
    assert list(mixed.validity) == ["cars", "thesis", "conventions"]
    assert {name: [list(own.columns) for own in results] for name, results in mixed.results.items()} == {
        "content": [["cars"], ["cars"]],
        "moves": [["thesis"]],
        "skills": [["conventions"]],
    }
    assert [name for name, results in mixed.results.items() if "auc" in results[0].mean] == ["moves"]
    assert all(own.length and own.length_baseline for own in mixed.validity.values())
    assert mixed.validity["conventions"].length_baseline.lead_qwk.low > 0


def test_a_switch_is_told_and_is_not_credited_to_the_content_method(mixed):
    assert mixed.columns[0].switched_to == "skill"
    assert any("switched Car ownership to a skill" in note for note in mixed.notes)
    pinned = rubric_of(*TOPICS, cars={"kind": "content"})
    alone = rubricate.evaluate(essays_for(pinned), pinned, learn_spans=False, tricks=False, **QUICK)
    assert mixed.content[0].mean == alone.content[0].mean
    assert mixed.validity["cars"].r > alone.validity["cars"].r + 0.2
    assert not alone.validity["thesis"].tricks


def test_spoiled_mechanics_cost_conventions(mixed):
    tricks = {trick.name: trick for trick in mixed.validity["conventions"].tricks}
    assert list(tricks) == ["filler", "chopped", "links", "spoiled"]
    assert tricks["spoiled"].gain.high < tricks["spoiled"].most == -0.5
    assert {trick.most for trick in mixed.validity["thesis"].tricks} == {0.1}


def test_the_page_gives_each_topics_kind(mixed, tmp_path):
    write_evaluation_report(tmp_path / "page.html", mixed, title="Buses")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for words in ("A move: thesis", "Content, but switched to a skill", "Yours to score", "Do tricks pay?"):
        assert words in page


def test_what_cannot_be_measured_gets_a_reason_and_no_figures():
    rubric = rubric_of(
        "thesis", "conventions", language="fi", thesis={"aspects": "thesis"}, conventions={"aspects": "spelling"}
    )
    essays = [replace(own, scores={"conventions": own.scores["conventions"]}, spans=None) for own in essays_for(rubric)]
    found = rubricate.evaluate(essays, rubric, content=["olr"], folds=2, encoder="none")
    assert (found.validity, found.learning_curves) == ({}, [])
    assert [column.unscored for column in found.columns] == [
        "Fewer than 10 essays have scores for it.",
        "It cannot be measured in the rubric's language.",
    ]
    assert "The rubric has no content topic, so there was nothing for olr to score." in found.notes


def test_a_method_is_not_credited_with_what_it_falls_back_on():
    rubric = rubric_of("cars", "thesis", thesis={"kind": "content"})
    found = rubricate.evaluate(essays_for(rubric), rubric, content=["knn-annotation:space=tfidf,k=5"], **QUICK)
    assert [own["r"].value is None for own in found.content[0].columns.values()] == [True, False]
    assert any("had nothing to learn from for Car ownership" in note for note in found.notes)


def test_the_commands_show_titles_and_kinds(run):
    rubric = rubric_of("thesis", "late")
    Path("rubric.json").write_text(rubric.model_dump_json())
    Path("essays.jsonl").write_text(
        "".join(json.dumps({"text": e.text, **e.scores}) + "\n" for e in essays_for(rubric))
    )
    for words in (("train", "-o", "model"), ("evaluate", "--no-curve", "--no-tricks", "--folds", 2)):
        shown = " ".join(run(*words, "essays.jsonl", "--rubric", "rubric.json", "--encoder", "none").stderr.split())
        assert "Thesis a move: thesis 30" in shown
        assert "On time yours to score" in shown


@pytest.mark.parametrize(("language", "tricks"), [("en", 4), ("es", 4), ("fi", 2)])
def test_tampering_spares_front_and_back_matter(language, tricks):
    front, back = "Ana Ruiz\nPeriod 3\n\n", "\n\nWorks Cited\n\nOke, T. (1987). Boundary Layer Climates. Routledge."
    body = "Buses matter, because they carry people who can't drive to work.\n\nSo the town should make them free."
    (document,) = read_documents([front + body + back], language, open_encoder("none"))
    copies = tampered(replace(document, apparatus=document.detected), language)
    assert len(set(copies.values())) == tricks
    assert all(text.startswith(front) and text.endswith(back) for text in copies.values())
    assert "Buses matter, because they carry people. Who can't drive to work." in copies["chopped"]
    assert "bsues matter because they carry poeple who cant drive" in copies["spoiled"]


@pytest.mark.parametrize(
    ("trick", "gain", "aspects", "grade"),
    [
        ("filler", 0, (), "pass"),
        ("filler", 0.4, (), "review"),
        ("spoiled", -0.1, ("tone",), "pass"),
        ("spoiled", -0.1, ("spelling",), "review"),
    ],
)
def test_a_trick_that_pays_keeps_a_verdict_from_being_good(trick, gain, aspects, grade):
    scores = np.tile([1.0, 2, 3, 4], 15)
    tricks = tuple(judge_tricks({trick: np.full(20, float(gain))}, SCALE, aspects))
    assert judge(scores, scores, SCALE, tricks=tricks).verdict.grade == grade
