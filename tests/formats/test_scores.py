import pytest

from rubricate import Rubric
from rubricate.errors import InputError, RubricateWarning
from rubricate.formats.essays import iter_essays, read_essays
from rubricate.formats.scores import parse_score
from rubricate.scale import Scale

MIXED = "id,text,energy\na,A.,2\nb,B.,good\nc,C.,7\nd,D.,\ne,E.,0\nf,F., FULL \n"


def test_training_lists_every_bad_score_at_once(save, energy):
    with pytest.raises(InputError) as raised:
        read_essays(save("a.csv", MIXED), energy)
    good, seven = str(raised.value).splitlines()
    assert "a.csv, row 3: energy is 'good', but its scale is 0 to 3" in good
    assert "a.csv, row 4: energy is '7'" in seven
    assert "leave the cell empty" in seven


def test_assessing_flags_a_bad_score_and_keeps_the_essay(save, energy):
    essays = list(iter_essays(save("a.csv", MIXED), energy))
    assert [essay.scores.get("energy") for essay in essays] == [2, None, None, None, 0, 3]
    assert [(e.text, flag.kind) for e in essays for flag in e.flags] == [("B.", "bad_score"), ("C.", "bad_score")]


@pytest.mark.parametrize("cell", ["nan", "inf", "1_0", "2/3", "1,000", "1.000", True, [1], 10**400, -1])
def test_a_doubtful_cell_is_not_guessed_at(cell):
    with pytest.raises(ValueError, match=r"scale is|may mean 1000"):
        parse_score(cell, Scale(max=1000), {})


def test_a_sheet_joins_by_id_or_file_name(save, energy, tmp_path):
    for name in ("ada.txt", "ben.md", "zoe\u0308.txt"):
        save(name, "Ice.")
    sheet = save("scores.csv", "id,text,energy,class\nAda,,2,7B\nben.md,,0,7C\nzoë,,,7B\n")
    assert [(e.text, e.scores, e.extra) for e in read_essays(tmp_path, energy, scores=sheet)] == [
        ("Ice.", {"energy": 2}, {"class": "7B"}),
        ("Ice.", {"energy": 0}, {"class": "7C"}),
        ("Ice.", {}, {"class": "7B"}),
    ]


def test_a_sheet_names_whoever_did_not_match_or_was_overruled(save, energy):
    essays = save("a.csv", "id,text,energy\nada,A.,1\nben,B.,1\n")
    with pytest.warns(RubricateWarning) as caught:
        ada, ben = read_essays(essays, energy, scores=save("s.csv", "id,energy\nada,2\ncy,3\n"))
    assert (ada.scores, ben.scores) == ({"energy": 2}, {"energy": 1})
    spare, absent, overruled = (str(warning.message) for warning in caught)
    assert "match no essay: 'cy'" in spare
    assert "no row for these essays: 'ben'" in absent
    assert "came with these essays: 'ada'" in overruled


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("who,energy\nada,1\n", "no 'id' column.*'who', 'energy'"),
        ("id,mark\nada,1\n", "no score column.*'id', 'mark'.*'energy'"),
        ("id,energy\nada,1\nada,2\n", "row 3: 'ada' is in the sheet twice"),
        ("id,energy\nada.txt,9\nada.md,1\n", "row 2: energy is '9'"),
        ("id,energy\nada,1\n", "the row for 'ada' fits two essays"),
    ],
)
@pytest.mark.filterwarnings("ignore:More than one essay")
def test_a_sheet_that_cannot_be_used_says_why(save, energy, sheet, message):
    with pytest.raises(InputError, match=f"s.csv.*{message}"):
        read_essays([save("ada.txt", "A."), save("ada.md", "B.")], energy, scores=save("s.csv", sheet))


def test_a_sheet_by_name_is_joined_and_says_so(tmp_path):
    rubric = Rubric.from_dict({"topics": [{"id": id, "description": "Heat."} for id in ("heat", "light")]})
    (tmp_path / "e.csv").write_text("Last name,First name,text\nO'Example,Zoë,Hot.\nSample,Ben,Cold.\n", "utf-8")
    (tmp_path / "s.csv").write_text('Student,heat,Light /2,Criterion 2\n"O’Example, Zoe",2,,1\n', "utf-8")
    notes = []
    essays = read_essays(tmp_path / "e.csv", rubric, scores=tmp_path / "s.csv", notify=notes.append)
    assert [(essay.id, essay.scores) for essay in essays] == [("Zoë O'Example", {"heat": 2}), ("Ben Sample", {})]
    assert "matched_by_name" in {note.kind for note in notes}
    (tmp_path / "s.csv").write_text("id,heat,Criterion 2,Period\nBen Sample,1,1,1\n")
    read_essays(tmp_path / "e.csv", rubric, scores=tmp_path / "s.csv", notify=notes.append)
    assert ["from 'Criterion 2', since" in note.cause for note in notes if note.kind == "unread_scores"] == [True]
