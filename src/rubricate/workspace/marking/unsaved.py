"""What the teacher has typed and not yet saved. It lies apart from the marks, so it neither counts nor teaches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from rubricate.workspace.marking.fields import Edits, FieldEdit, Fields, is_mark, words_in
from rubricate.workspace.storage.tables import EssayRow, UnsavedRow


@dataclass(frozen=True, slots=True)
class BrowserTab:
    """One opening of an essay's page. It has taken over the `adopted` rows, which were there when it opened."""

    id: str
    adopted: Collection[str] = ()


@dataclass(frozen=True, slots=True)
class Unsaved:
    """All the tabs' edits together, and the rows that they came from."""

    ids: tuple[str, ...]
    edits: Edits

    @classmethod
    def of(cls, rows: Sequence[UnsavedRow], saved: Fields) -> Self:
        edits: dict[str, FieldEdit] = {}
        for row in sorted(rows, key=lambda row: row.created):
            for name, (was, now) in row.edits.items():
                if now != saved.get(name):
                    edits[name] = FieldEdit(was, _reconciled(name, edits[name].now, now) if name in edits else now)
        return cls(tuple(row.id for row in rows), edits if any(map(is_mark, edits)) else {})


def _reconciled(name: str, earlier: str | None, later: str | None) -> str | None:
    """Two tabs' versions of a field. The later one wins, except that no words are lost."""
    if not (earlier and later) or earlier in later or not name.startswith(("feedback:", "comment", "passage:")):
        return later
    if later in earlier:
        return earlier
    return f"{later}\n{words_in(name, earlier)}"


def unsaved_rows(db: Session, essay: EssayRow) -> Sequence[UnsavedRow]:
    return db.scalars(select(UnsavedRow).filter_by(essay_id=essay.id)).all()


def keep_unsaved(db: Session, essay: EssayRow, tab: BrowserTab, edits: Edits) -> None:
    """In place of all that the tab had. Other tabs' work stays."""
    own = (UnsavedRow.tab == tab.id) | UnsavedRow.id.in_(tab.adopted)
    db.execute(delete(UnsavedRow).where(UnsavedRow.essay_id == essay.id, own))
    if any(map(is_mark, edits)):
        db.add(UnsavedRow(essay_id=essay.id, tab=tab.id, edits=dict(edits)))
