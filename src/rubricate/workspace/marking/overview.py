"""The class at a glance. It reads whole results only where the teacher's marks change what they show."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from rubricate.grading.scorecard import Scorecard
from rubricate.insights.synopsis import Synopsis
from rubricate.report.authors import label_of
from rubricate.report.summary import Summary
from rubricate.rubric import Rubric
from rubricate.workspace.marking.entries import Entries, Line, lines_of
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import extra_of, reviews_of
from rubricate.workspace.records import EssaySummary
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, MemberRow, SuggestionRow


@dataclass(frozen=True, slots=True)
class ClassRow:
    entry: EssaySummary
    card: Scorecard
    text: str

    @property
    def suggested(self) -> bool:
        """Whether any of its scores is the model's."""
        return any(score.by == "model" for score in self.entry.scores.values())


@dataclass(frozen=True, slots=True)
class ClassOverview:
    rubric: Rubric
    rows: list[ClassRow]
    summary: Summary


def overview_of(db: Session, assignment: AssignmentRow) -> ClassOverview:
    score_store = ScoreStore.of(assignment)
    more = EssayRow.text, EssayRow.extra, MemberRow.extra.label("student_extra"), SuggestionRow.synopsis
    lines, entries = lines_of(db, assignment, EssayRow.counts, also=more), Entries(score_store)
    changed = [line.id for line in lines if _is_changed(score_store, line)]
    results = {own.id: own.result for own in reviews_of(db, assignment, EssayRow.id.in_(changed))} if changed else {}
    rows, summary = [], Summary(score_store.rubric)
    for line in lines:
        entry, card = entries.with_card(line)
        synopsis = Synopsis(**line.synopsis) if line.synopsis else Synopsis((), False, (), {})
        if line.id in results:
            synopsis = Synopsis.of(results[line.id], synopsis.signature)
        name = label_of(entry.key, extra_of(entry, line.extra, line.student_extra))
        summary.count(name, line.text, bool(entry.flags), card, synopsis)
        rows.append(ClassRow(entry, card, line.text))
    return ClassOverview(score_store.rubric, rows, summary)


def _is_changed(score_store: ScoreStore, line: Line) -> bool:
    """Whether the stored synopsis may not be that of the essay as the teacher sees it."""
    if line.synopsis is None:
        return line.suggested is not None  # it was stored before there were any
    if line.blind or line.highlights or line.overruled:
        return True
    own = score_store.scores(line.scores) if line.synopsis["wrong"] else {}
    return any(topic in own and own[topic] != line.suggested.get(topic) for topic, *_ in line.synopsis["wrong"])
