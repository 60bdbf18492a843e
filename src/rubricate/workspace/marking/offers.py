"""Which banked comments to offer on an essay: those that the teacher has put on a sentence like one of its own."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import select

from rubricate.encoders.encoder import open_encoder
from rubricate.essay import Span
from rubricate.numeric import Floats
from rubricate.text.document import read_documents, tidy
from rubricate.text.sentences import without_mark
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.tables import AssignmentRow, BankRow, EssayRow

LIKE = 0.75  # cosine
MOST_OFFERS = 5
MOST_ESSAYS, MOST_EXAMPLES = 400, 30  # to look through, and for one comment
LONGEST_EXAMPLE = 3  # sentences: a comment on more is about none of them


@dataclass(frozen=True, slots=True)
class CommentOffer(Span):
    words: str


def offers_for(scope: Scope, essay_id: str) -> list[CommentOffer]:
    """The examples are read from the essays each time, so they go when an essay does."""
    with scope.reading() as (db, assignment):
        essay, language = essay_of(db, assignment, essay_id), ScoreStore.of(assignment).rubric.language
        wanted = set(db.scalars(select(BankRow.words).filter_by(teacher_id=assignment.teacher_id)))
        wanted -= {own["words"] for own in essay.passages.values()}
        if essay.blind or not wanted:
            return []
        others = select(EssayRow.text, EssayRow.passages).join(AssignmentRow).limit(MOST_ESSAYS)
        others = others.where(AssignmentRow.teacher_id == assignment.teacher_id, EssayRow.passages != {})
        others = others.order_by(AssignmentRow.id != assignment.id, AssignmentRow.created.desc(), EssayRow.position)
        examples: dict[str, list[str]] = defaultdict(list)
        for writing, passages in db.execute(others.where(EssayRow.id != essay.id)):
            for own in passages.values():
                if own["words"] in wanted and len(own["sentences"]) <= LONGEST_EXAMPLE:
                    examples[own["words"]] += [writing[start:end] for start, end in own["sentences"]]
        text = essay.text
    if not examples:
        return []
    encoder = open_encoder()
    [document] = read_documents([text], language, encoder)
    sentences = {words: [tidy(without_mark(s)) for s in own[:MOST_EXAMPLES]] for words, own in examples.items()}
    distinct = {sentence: n for n, sentence in enumerate({s: None for own in sentences.values() for s in own})}
    vectors = encoder.encode(list(distinct))
    matches = best_matches(document.vectors, {w: vectors[[distinct[s] for s in own]] for w, own in sentences.items()})
    return [CommentOffer(document.spans[n].start, document.spans[n].end, words) for words, n in matches]


def best_matches(sentences: Floats, examples: Mapping[str, Floats]) -> list[tuple[str, int]]:
    """Comments, each with the one sentence that is nearest to any of its examples. The surest come first."""
    found = []
    for words, own in examples.items():
        if own.size and sentences.size and (nearness := (sentences @ own.T).max(axis=1)).max() >= LIKE:
            found.append((-float(nearness.max()), words, int(nearness.argmax())))
    return [(words, n) for _, words, n in sorted(found)[:MOST_OFFERS]]
