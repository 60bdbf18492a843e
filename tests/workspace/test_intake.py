import pytest
from sqlalchemy import event

from rubricate import Essay
from rubricate.workspace import File, InputError, example_rubric, rubric_from_text, rubric_to_text
from tests.documents import moodle_zip as moodle


def outcomes(upload):
    return [(arrival.key, arrival.outcome) for arrival in upload.arrivals]


def test_nothing_is_lost_or_replaced(workspace, empty):
    first = moodle(("Student One_11", "a.txt", "Roads get hot."), ("Student Two_12", "b.docx", "broken"))
    upload = empty.intake.upload([first, File("../../odd.csv", b"a,b\n1,2\n")])
    assert outcomes(upload) == [("11", "added"), ("12", "unreadable")]
    assert [arrival.name for arrival in upload.arrivals] == ["Student One", "Student Two"]
    assert (upload.problems[0].kind, upload.problems[0].place) == ("no_column", "odd.csv")
    assert str(workspace.folder) not in repr(upload)
    assert empty.intake.get(upload.id) == upload
    workspace.work()
    assert empty.queue.entries()[0].flags

    second = moodle(("Student One_11", "a.txt", "Roofs get hot."), ("Student Two_12", "b.txt", "Trees cool."))
    assert outcomes(empty.intake.upload([second])) == [("11", "newer"), ("12", "repaired")]
    assert outcomes(empty.intake.upload([second])) == [("11", "unchanged"), ("12", "unchanged")]
    workspace.work()
    assert [result.text for result in empty.reviews.results()] == ["Trees cool.", "Roofs get hot."]
    assert not list((workspace.folder / "scratch").iterdir())


def test_a_score_sheet_fills_gaps_and_overwrites_nothing(empty):
    sheet = File("essays.csv", b"id,text,plants\ne1,Trees cool the air.,2\n")
    empty.intake.upload([sheet, File("e2.txt", b"Roads get hot.")])
    upload = empty.intake.upload([File("scores.csv", b"id,plants,surfaces\ne1,0,1\ne2.txt,0,2\nnobody,1,1\n")])
    scores = {review.key: review.marks.scores for review in empty.reviews.all()}
    assert scores == {"e1": {"plants": 2, "surfaces": 1}, "e2": {"plants": 0, "surfaces": 2}}
    assert "keeps your 2" in upload.problems[0].cause
    (waiting,) = empty.sheets.all()
    assert ([row.who for row in waiting.unmatched], waiting.differing) == (["nobody"], ["e1"])
    assert empty.learning().sighted.overall.essays == 0


def test_awkward_text_keeps_its_offsets_and_a_bad_score_adds_nothing(empty):
    with pytest.raises(InputError, match="scale"):
        empty.intake.add([Essay("a", "Fine."), Essay("b", "Fine too.", {"plants": 7})])
    empty.intake.add([Essay("\0'", "a\0b\ud800 🌳\r\n", extra={"note": "\0"})])
    assert [result.text for result in empty.reviews.results()] == ["a\ufffdb\ufffd 🌳\r\n"]


def test_rubrics_from_text():
    assert rubric_from_text(rubric_to_text(example_rubric())) == example_rubric()
    assert rubric_from_text("Criterion\tDescription\nTrees\tTrees give shade.\n").topics[0].name == "Trees"
    with pytest.raises(InputError, match=r"^The rubric"):
        rubric_from_text("topics: [{id: a}]")


def test_rows_with_one_id_cost_no_more_statements_than_a_few(workspace, empty):
    def statements(count):
        made = []
        event.listen(workspace.store.engine, "before_cursor_execute", lambda *_: made.append(1))
        upload = empty.intake.add([Essay("same", f"Essay number {n}.") for n in range(count)])
        return len(made), upload.arrivals[-1].key

    (few, _), (many, last) = statements(3), statements(600)
    assert (many <= few + 2, last) == (True, "same (600)")
