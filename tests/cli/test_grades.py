"""What reaches a student or a gradebook from the command line, with default settings."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

import rubricate

pytestmark = pytest.mark.filterwarnings("ignore::rubricate.RubricateWarning", "ignore::DeprecationWarning")

WORKSHEET = "Identifier,Status,Grade,Maximum Grade,Feedback comments\n" + "".join(
    f"Participant {n},Submitted,,100,\n" for n in (1, 2)
)
EVERYWHERE = ("--gradebook", "grades.csv", "--student-files", "files", "-o", "a.xlsx", "-o", "a.csv", "-o", "a.html")
NOTICE = "your teacher has not checked"


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def workbook():
    header, *rows = CalamineWorkbook.from_path("a.xlsx").get_sheet_by_name("Scores").to_python()
    return [dict(zip(header, row, strict=True)) for row in rows]


def given():
    """The grades in the filled sheet and in the workbook, and who has a file."""
    files = sorted(path.name[0] for path in Path("files").glob("*.html"))
    sent = {row["Identifier"]: row["Grade"] for row in table("grades-filled.csv")}
    return [sent.get(f"Participant {n}", "") for n in (1, 2)], [row["grade"] for row in workbook()], files


@pytest.fixture
def assess(run, new_essays):
    def assess(model, *options, first=None):
        rows = [{"id": str(n), "text": new_essays[n].text} for n in (1, 2)]
        Path("in.jsonl").write_text("\n".join(map(json.dumps, [rows[0] | (first or {}), rows[1]])))
        Path("grades.csv").write_text(WORKSHEET)
        model.save("model")
        return run("assess", "in.jsonl", "--model", "model", *EVERYWHERE, *options).stderr

    return assess


@pytest.fixture(scope="module")
def weak(scored_essays, heat_rubric):
    """One topic's scores belong to other essays."""
    pairs = zip(scored_essays, scored_essays[7:] + scored_essays[:7], strict=True)
    essays = [replace(essay, scores={**essay.scores, "plants": other.scores["plants"]}) for essay, other in pairs]
    model = rubricate.train(essays, heat_rubric)
    assert model.agreement["plants"].verdict == "Weak"
    return model


def test_a_model_from_two_essays_gives_no_grade_unasked(assess, heat_rubric, scored_essays):
    ends = ({id: getattr(scale, end) for id, scale in heat_rubric.scales.items()} for end in ("min", "max"))
    model = rubricate.train([replace(e, scores=own) for e, own in zip(scored_essays, ends, strict=False)], heat_rubric)
    said = assess(model)
    assert given() == (["", ""], ["", ""], [])
    assert all(words in said for words in ("Too few examples", "--accept unproven"))


def test_one_weak_topic_holds_a_grade_back_until_it_is_accepted(assess, weak):
    assess(weak, "--accept", "unproven")
    assert all(all(own) and len(own) == 2 for own in given())
    assert "(Weak)" in assess(weak)
    assert given() == (["", ""], ["", ""], [])  # the earlier run's files are gone too


def test_a_weak_topic_does_not_count_once_the_teacher_has_scored_it(assess, weak):
    assess(weak, first={"plants": 1})
    assert [bool(own[0]) for own in given()[:2]] == [True, True]
    assert given()[2] == ["1"]


def test_every_output_counts_the_teachers_scores_and_names_the_models(assess, model, new_essays):
    suggested = model.assess([new_essays[1]])[0].topics["surfaces"].score
    own = dict.fromkeys(model.rubric.scales, 1) | {"surfaces": 0 if suggested else 2}
    total = sum(own.values()) / 14
    assess(model, "-o", "a.jsonl", first=own)
    sheet, book, line = table("a.csv")[0], workbook()[0], json.loads(Path("a.jsonl").read_text().splitlines()[0])
    totals = float(given()[0][0]) / 100, book["total"], book["grade"], float(sheet["total"]), line["total"]
    assert totals == pytest.approx([total] * 5, abs=1e-4)
    assert (sheet["surfaces"], sheet["not checked"]) == (str(own["surfaces"]), "")
    assert f"surfaces: {suggested:g}" in sheet["model's scores, not counted"]
    assert (line["topics"]["surfaces"]["score"], line["teacher_scores"]) == (suggested, own)
    assert f"counts in place of the model’s {suggested:g}" in Path("a.html").read_text(encoding="utf-8")
    page = Path("files/1 feedback.html").read_text(encoding="utf-8")
    assert f"Total: {sum(own.values())} / 14 ({total:.0%})" in page
    assert "highlights and suggestions come from a computer" in page


def test_a_flagged_essay_is_graded_only_if_the_teacher_scored_all_of_it(assess, model, new_essays):
    repeated = {"text": "\n\n".join([new_essays[1].text] * 2)}
    assert "--accept flagged" in assess(model, first=repeated | {"plants": 1})
    assert (given()[0][0], given()[2]) == ("", ["2"])
    assess(model, first=repeated | dict.fromkeys(model.rubric.scales, 1))
    assert (given()[0][0], given()[2]) == ("42.86", ["1", "2"])


def test_an_unchecked_total_says_so_wherever_a_student_sees_it(assess, model):
    import docx

    assess(model)
    word = " ".join(paragraph.text for paragraph in docx.Document("files/1 feedback.docx").paragraphs)
    page, comment = Path("files/1 feedback.html").read_text(encoding="utf-8"), table("grades-filled.csv")[0]
    assert all(NOTICE in own and "%, not checked)" in own for own in (word, page, comment["Feedback comments"]))
