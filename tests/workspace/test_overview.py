from dataclasses import replace

from sqlalchemy import update

from rubricate import Essay, Rubric
from rubricate.essay import MISCONCEPTION, Ruling, Span
from rubricate.grading.marks import Marks
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.summary import Summary
from rubricate.workspace.storage.tables import SuggestionRow

DENIAL = "Dark roads and roofs do not absorb sunlight."
LONG = (
    "Black asphalt soaks up the sun all day, and gives the heat back at night. Our street has no trees at all, so "
    "nobody walks along it at noon. The park behind the school stays cool because its old oaks give shade."
)


def findings(summary):
    insights = replace(summary.classroom.insights(), review=())
    return insights, summary.tallies, summary.shares, summary.gaps, summary.outlined, summary.flagged


def test_it_shows_what_the_whole_results_do_whatever_the_teacher_has_changed(workspace, work, mark, rubric):
    def shown():
        reviews = work.reviews.all()
        whole = Summary(reviews[0].rubric)
        for review in reviews:
            whole.add(review.result, Scorecard.of(review.result, columns_of(review.rubric)))
        assert findings(work.reviews.overview().summary) == findings(whole)
        return whole.classroom.insights()

    texts = [LONG, f"{LONG} I like it.", *(f"{DENIAL} Trees give shade to {n} houses." for n in range(4))]
    work.intake.add([Essay(f"m{n}", text, extra={"name": f"Writer {n}"}) for n, text in enumerate(texts)])
    ids = [entry.id for entry in work.reviews.entries()]
    assert len(shown().alike) == 1
    workspace.work()
    assert shown().misconceptions[0].essays == 4
    mark(ids[-1], Marks({"surfaces": 2}))
    mark(ids[-2], Marks({"surfaces": 0}))
    work.overrulings.add(ids[-3], [Ruling(MISCONCEPTION, "", (Span(0, len(DENIAL)),), "surfaces")])
    assert shown().misconceptions[0].essays == 2
    for id in ids:
        review = work.reviews.get(id)
        mark(id, replace(review.marks, scores={**review.marks.scores, "plants": 0}), checked=id in ids[:6])
    mark(ids[3], Marks({"plants": 2}, {"plants": (Span(0, 31),)}))
    assert shown().examples["plants"].text == "I went to the city last summer."
    work.change_rubric(Rubric.from_dict(rubric.model_dump() | {"sources": [LONG]}), 0)
    assert shown().alike == ()
    workspace.work()
    with workspace.store.writing() as db:  # as in a database from before there were any
        db.execute(update(SuggestionRow).values(synopsis=None))
    assert shown().examples


def test_a_blind_essay_gives_nothing_away(workspace, work):
    workspace.work()
    assert work.reviews.overview().summary.classroom.insights().examples
    assert len(work.queue.draw_blind()) == 4
    found = work.reviews.overview()
    assert not found.summary.classroom.insights().examples
    assert all(row.card.share is None for row in found.rows)
