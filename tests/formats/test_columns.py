import pytest

from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.formats.delimited import read_delimited
from rubricate.formats.essays import read_essays
from rubricate.formats.rows import Columns
from rubricate.rubric import Rubric

LONG = "Warm water makes the coral expel its algae and so it turns white and starves."
TWO = f"Timestamp,Username,Why does coral bleach?,What would help?\n2022/10/17,a@example.org,{LONG},No. {LONG}\n"


def test_a_forms_export_keeps_every_response(save):
    rows = "".join(f'"2022/10/17 6:3{n}:58 PM EST","a@example.org","7 B","{LONG}{n}"\n' for n in range(2))
    with pytest.warns(RubricateWarning) as notes:
        essays = read_essays(save("a.csv", f'"Timestamp","Username","Class","Why does coral bleach?"\n{rows}'))
    assert [essay.text for essay in essays] == [LONG + "0", LONG + "1"]
    said = " ".join(str(note.message) for note in notes)
    assert all(name in said for name in ("'Username'", "'Why does coral bleach?'", "a@example.org"))


def test_a_moodle_worksheet_gives_its_online_text_and_not_the_comments(save):
    content = f"Identifier,Status,Online text,Feedback comments\nParticipant 7,{LONG},Ice floats.,{LONG}\n"
    with pytest.warns(RubricateWarning):
        [essay] = read_essays(save("a.csv", content))
    assert (essay.id, essay.text) == ("Participant 7", "Ice floats.")


@pytest.mark.parametrize("content", [TWO, f"a,{LONG}\nb,{LONG}\n"], ids=["two questions", "no header"])
def test_doubt_is_left_to_the_user(save, content):
    with pytest.raises(InputError, match="Say which holds the essays"):
        read_essays(save("a.csv", content))


def test_the_first_words_choose_a_column(save):
    [essay] = read_essays(save("a.csv", TWO), id_column="timestamp", text_column="what would")
    assert (essay.id, essay.text) == ("2022/10/17", f"No. {LONG}")
    with pytest.raises(InputError, match="no single column is named 'wh'"):
        read_essays(save("a.csv", TWO), text_column="wh")


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "id,who,work\n1,a,Ice.\n"), ("a.jsonl", '{"id": "1", "who": "a", "work": "Ice."}')]
)
def test_a_chosen_column_displaces_the_usual_one(save, name, content):
    essays = read_essays(save(name, content), id_column="who", text_column="work")
    assert essays == [Essay("a", "Ice.", {}, {"id (2)": "1"})]


def test_a_title_names_a_score_column(save):
    rubric = Rubric.from_dict({"topics": [{"id": "t", "title": "Warm water", "description": "Heat."}]})
    [essay] = read_essays(save("a.csv", "text,WARM WATER,Warm water 2\nIce.,1,2\n"), rubric)
    assert (essay.scores, essay.second_scores) == ({"t": 1}, {"t": 2})


@pytest.mark.parametrize("posting", [",,,Manual Posting\n", ""])
def test_a_canvas_gradebook_has_only_students(save, energy, posting):
    content = f'Student,ID,Section,Energy (9)\n{posting}    Points Possible,,,10.00\n"Example, Ada",7001,A,2\n'
    path = save("a.csv", content + '"Student, Test",7002,A,\n')
    with pytest.warns(RubricateWarning, match="scores are read from"):
        [row] = read_delimited(path, Columns(energy, needed="id"))
    assert (row.cells["id"], row.cells["energy"]) == ("7001", "2")


def test_a_row_of_averages_is_no_essay(save, energy):
    with pytest.warns(RubricateWarning, match="row 3, 'Average'"):
        assert len(read_essays(save("a.csv", "id,text,energy\na,Ice.,1\nAverage,,1\n"), energy)) == 1
