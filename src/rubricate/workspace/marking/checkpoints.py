"""What a change of rubric takes from a checked essay, kept so that undoing the change gives it back."""

from typing import Any

from sqlalchemy.orm import Session

from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.tables import EssayRow, SuggestionRow

SUGGESTED = [column.key for column in SuggestionRow.__table__.columns if column.key != "essay_id"]


def carry_check(db: Session, essay: EssayRow, old: ScoreStore, new: ScoreStore) -> SuggestionRow | None:
    """Set whether the essay is checked under the new rubric. Gives the suggestion that was read under it, if any."""
    saved = essay.checkpoint if essay.checkpoint.get("digest") == essay.digest else {}
    returned = saved.get("slots") == new.slots
    read = saved.get("suggestion") if returned else None
    if essay.checked and not read and old.slots != new.slots:
        suggestion = db.get(SuggestionRow, essay.id)
        if (suggestion and suggestion.kept) or not saved:
            saved, returned = _checkpoint(essay, old, suggestion), False
    unscored = set(new.slots.values()) - essay.scores.keys()
    still = essay.checked and unscored <= set(old.slots.values())
    essay.checked = still or bool(saved and unscored <= set(saved["unscored"]))
    essay.checkpoint = {} if returned else saved
    if not (read and essay.checked):
        return None
    return SuggestionRow(essay_id=essay.id, **read | {"result": read["result"] | {"text": essay.text}})


def _checkpoint(essay: EssayRow, store: ScoreStore, suggestion: SuggestionRow | None) -> dict[str, Any]:
    unscored = [slot for slot in store.slots.values() if slot not in essay.scores]
    saved: dict[str, Any] = {"digest": essay.digest, "slots": store.slots, "unscored": unscored}
    if suggestion and suggestion.kept:
        read = {key: getattr(suggestion, key) for key in SUGGESTED}
        saved["suggestion"] = read | {"result": suggestion.result | {"text": ""}}
    return saved
