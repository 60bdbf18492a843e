"""Faults that users of similar tools have met, each from the file to the result."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from lxml import html

import rubricate
from rubricate.exports import read_gradebook
from rubricate.grading.rule import Consent, held_back
from tests.documents import docx, lines, pdf, text_box

ENERGY = {"topics": [{"id": "energy", "description": "Heat moves.", "scale": {"max": 3, "step": 0.5}}]}


@pytest.fixture
def save(run):
    def save(name, content):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return save


@pytest.fixture
def assess(run, save, model_file):
    def assess(content, name="essay.txt"):
        done = run("assess", save(name, content), "--model", model_file, "-o", "out.jsonl", "-o", "out.html")
        assert done.exit_code == 0
        return json.loads(Path("out.jsonl").read_text(encoding="utf-8"))

    return assess


def spans(result):
    return [(sentence["start"], sentence["end"]) for sentence in result["sentences"]]


def sentences(result):
    return [result["text"][start:end] for start, end in spans(result)]


def scores(result):
    return {id: (topic["score"], topic["expected"]) for id, topic in result["topics"].items()}


def test_list_numbers(assess):
    assert spans(assess("1) Heat rises. 2) Cold sinks.")) == [(0, 14), (15, 29)]


def test_runs_of_dots(assess):
    text = "We waited .... Nothing moved .. Then it fell."
    result = assess(text)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans(result)))
    assert "".join(sentences(result)).replace(" ", "") == text.replace(" ", "")
    assert all(sentence.strip(". ") for sentence in sentences(result))


def test_abbreviations(assess):
    assert sentences(assess("Diaz et al. tested metals, e.g. tin and zinc. Both bent."))[1:] == ["Both bent."]


def test_an_emoji(assess):
    assert spans(assess("I like 🌋 a lot. Lava is hot."))[1] == (16, 28)


def test_windows_line_ends(assess):
    result = assess("Ice melts.\r\n\r\nSeas rise.")
    assert (len(result["paragraphs"]), spans(result)[1], sentences(result)[1]) == (2, (14, 24), "Seas rise.")
    assert scores(result) == scores(assess("Ice melts.\n\nSeas rise."))


def test_a_word_text_box(assess):
    result = assess(docx(f"<w:p>{text_box('Magnets attract iron.')}</w:p>"), "essay.docx")
    assert result["text"] == "Magnets attract iron."
    assert "empty" not in [flag["kind"] for flag in result["flags"]]


def test_pdf_line_ends(assess):
    result = assess(pdf(lines("The pendu-", "lum swings more", "slowly now.")), "essay.pdf")
    assert (sentences(result), len(result["paragraphs"])) == (["The pendulum swings more slowly now."], 1)


def test_pdf_ligatures(assess):
    whole = assess(pdf(lines("The 1rst 2ask"), glyphs={"1": "ﬁ", "2": "ﬂ"}), "essay.pdf")
    assert (whole["text"], scores(whole)) == ("The first flask", scores(assess("The first flask")))
    damaged = assess(pdf(lines(r"The \000rst \000ask")), "essay.pdf")
    assert "damaged_text" in [flag["kind"] for flag in damaged["flags"]]
    assert "damaged text" in html.parse("out.html").getroot().text_content()


def test_semicolons_and_decimal_commas(save):
    path = save("a.csv", "id;text;energy\na;Heat rises, then cools.;2,5")
    essays = rubricate.read_essays(path, rubricate.Rubric.from_dict(ENERGY))
    assert essays == [rubricate.Essay("a", "Heat rises, then cools.", {"energy": 2.5})]


def test_a_byte_order_mark(assess):
    assert assess("\ufeffid,text\na,Ice floats.", "a.csv")["id"] == "a"


@pytest.mark.parametrize("extra", [",,,Manual Posting\n", ""])
def test_an_extra_canvas_row(save, extra):
    sheet = f'Student,ID,Section,Essay (9)\n{extra}    Points Possible,,,10.00\n"Example, Ada",7001,A,'
    book = read_gradebook(Path(save("grades.csv", sheet)))
    assert ([student.id for student in book.students], book.points) == (["7001"], 10)


def test_bad_score_cells(run, save):
    save("a.csv", "text,energy\n" + "".join(f"Heat rises.,{cell}\n" for cell in ("2", "good", "7", "", "0")))
    done = run("train", "a.csv", "--rubric", save("rubric.json", json.dumps(ENERGY)), "-o", "model")
    assert done.exit_code == 1
    assert "row 3: energy is 'good'" in done.stderr
    assert "row 4: energy is '7'" in done.stderr
    essays = list(rubricate.iter_essays("a.csv", rubricate.Rubric.from_dict(ENERGY)))
    assert [(essay.scores, essay.flags) for essay in essays[3:]] == [({}, ()), ({"energy": 0}, ())]


def agreement(run, *more):
    columns = ("--human", "human1", "--machine", "machine", "--min", 1, "--max", 4)
    done = run("agreement", "s.csv", *columns, *more, "-o", "out.json")
    return json.loads(Path("out.json").read_text(encoding="utf-8")), done.stderr


def test_an_unused_level(run, save):
    save("s.csv", "human1,machine\n1,1\n2,4\n4,4\n4,2\n1,2\n2,2\n")
    assert agreement(run)[0]["qwk"] == pytest.approx(0.4706, abs=1e-4)


def test_a_second_rater_with_no_usable_scores(run, save):
    save("s.csv", "human1,human2,machine\n1,,1.2\n2,,2.1\n3,,2.8\n2,3,")
    found, said = agreement(run, "--second", "human2")
    assert (found["n"], found["prmse"], found["left_out"]) == (3, None, ["s.csv, row 5"])
    assert "0 essays are double-scored" in said


def test_a_rubric_worth_no_points(run, save):
    topic = {"id": "Voice", "description": "A voice.", "scale": {"min": 0, "max": 0}, "levels": {"None": 0}}
    done = run("assess", save("a.txt", "Ice."), "--rubric", save("rubric.json", json.dumps({"topics": [topic]})))
    assert done.exit_code == 1
    assert "must be above min (0)" in done.stderr


def test_a_rubric_that_changes_after_scoring(run, save):
    rubric = json.dumps({"topics": [{"id": id, "description": "Heat moves."} for id in ("Claim", "Data")]})
    assert run("train", "--rubric", save("rubric.json", rubric), "-o", "model").exit_code == 0
    save("rubric.json", rubric.replace("Data", "Evidence"))
    run("assess", save("a.txt", "Heat moves."), "--model", "model", "-o", "out.jsonl")
    assert list(json.loads(Path("out.jsonl").read_bytes())["topics"]) == ["Claim", "Data"]
    done = run("assess", "a.txt", "--model", "model", "--rubric", "rubric.json")
    assert done.exit_code == 2
    assert "has Data. Only rubric.json has Evidence" in done.stderr


SAMPLES = Path(__file__).parent / "samples/documents"
ROOFS = "Dark roofs and roads absorb sunlight and store it as heat."
TREES = "Trees cool the air with shade and by evaporating water."


@pytest.fixture
def sample(run):
    def sample(name, *more):
        done = run("assess", SAMPLES / name, "--rubric", SAMPLES / "rubric.yaml", "-o", "out.jsonl", *more)
        assert done.exit_code == 0
        return [json.loads(line) for line in Path("out.jsonl").read_text(encoding="utf-8").splitlines()]

    return sample


def flags(result):
    return [flag["kind"] for flag in result["flags"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("form.pdf", f"give your reasons.\n\n{ROOFS} {TREES}"),
        ("smartart.docx", f"in order.\n\n{ROOFS}"),
        ("equation.docx", "reflects 1/2 of the light, and warms by 3(x+4) degrees."),
        ("accents.pdf", "El árbol da sombra y la energía del sol no llega al suelo."),
        ("rotated.pdf", "is clear. One reason is"),
        ("rotated.pdf", "that few trees are"),
        ("essay.rtf", f"{ROOFS}\n\n{TREES}"),
        ("renamed.pdf", ROOFS),
    ],
)
def test_what_the_student_sees_is_read(name, text):
    [essay] = rubricate.read_essays(SAMPLES / name)
    assert text in essay.text
    assert not essay.flags


def test_a_picture_of_the_work_gets_no_grade():
    rubric = rubricate.Rubric.load(SAMPLES / "rubric.yaml")
    results = rubricate.train([], rubric, notify=print).assess(list(rubricate.iter_essays(SAMPLES / "photo")))
    assert ["partly_read" in [flag.kind for flag in result.flags] for result in results] == [True, True]
    assert {held_back(result, rubric, Consent(provisional=True)).kind for result in results} == {"flagged"}


def test_crossed_out_text(sample):
    assert sample("struck.docx")[0]["topics"]["surfaces"]["score"] == 0


def test_white_text(sample):
    [result] = sample("white.docx")
    assert "hidden_text" in flags(result)
    assert "energy" not in result["text"]


def test_a_notes_mark_ends_its_sentence(sample):
    ends = [[sentence.rpartition(".")[2] for sentence in sentences(result)] for result in sample("markers.csv")]
    assert ends == [["[1]", "[2][3]", ""], ["1", "2", ""], ["¹", "²", ""]]


def test_footnotes(sample):
    [result] = sample("footnotes.pdf")
    assert not result["flags"]
    assert any(sentence.endswith("heat.1") for sentence in sentences(result))


def test_a_list_of_references(sample):
    cited, plain = sample("refs")
    assert (scores(cited), cited["organization"]["expected"]) == (scores(plain), plain["organization"]["expected"])
    assert cited["organization"]["gaps"] == plain["organization"]["gaps"]
    assert [item["kind"] for item in cited["feedback"]] == [item["kind"] for item in plain["feedback"]]


def test_a_name_block(sample):
    def outline(result):
        labels = [paragraph["function"] for paragraph in result["paragraphs"] if not paragraph["frame"]]
        return labels, result["organization"]["score"], result["organization"]["expected"]

    named, plain = map(outline, sample("mla"))
    assert named == plain
    assert named[0][0] == "introduction"


def test_an_editors_html_in_a_cell(sample):
    [result] = sample("htmlcells.csv")
    assert (len(result["paragraphs"]), len(result["sentences"]), "<" in result["text"]) == (2, 3, False)


def test_percent_cells():
    essays = rubricate.read_essays(SAMPLES / "percent.xlsx", rubricate.Rubric.load(SAMPLES / "percent.yaml"))
    assert [essay.scores["grade"] for essay in essays] == [85, 70, 40]
