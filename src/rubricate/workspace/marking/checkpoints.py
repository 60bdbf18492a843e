"""What a new rubric, or a score given out of sight, takes from a checked essay, kept so that undoing gives it back."""

from typing import Any

from sqlalchemy.orm import Session

from rubricate.workspace.marking.fields import fields_of
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.columns import digest
from rubricate.workspace.storage.tables import EssayRow, ReleaseRow, SuggestionRow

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
    return _restored(essay, read) if read and essay.checked else None


def displace(db: Session, essay: EssayRow, store: ScoreStore) -> None:
    """Before a score is changed out of sight. The feedback follows the scores, so it is then not what was read."""
    if essay.checked and (suggestion := db.get(SuggestionRow, essay.id)) and suggestion.kept:
        essay.displaced = {"state": _state(essay, store), "version": essay.version, "suggestion": _copy(suggestion)}
        suggestion.kept = False


def reinstate(db: Session, essay: EssayRow, store: ScoreStore) -> None:
    """After such a change. With everything back as it was read, the essay is as the teacher left it."""
    if (saved := essay.displaced) and saved["state"] == _state(essay, store):
        db.merge(_restored(essay, saved["suggestion"]))
        essay.reopened, essay.checked, essay.displaced = False, True, {}
        if (release := db.get(ReleaseRow, essay.id)) and release.version == saved["version"]:
            release.version = essay.version


def _state(essay: EssayRow, store: ScoreStore) -> str:
    marks = sorted(fields_of(store.read(essay)).items())
    return digest(repr([marks, essay.digest, essay.overruled, store.rubric.model_dump_json()]))


def _copy(suggestion: SuggestionRow) -> dict[str, Any]:
    return {key: getattr(suggestion, key) for key in SUGGESTED} | {"result": suggestion.result | {"text": ""}}


def _restored(essay: EssayRow, copy: dict[str, Any]) -> SuggestionRow:
    """A copy from before there were synopses must not get that of the row which it replaces."""
    return SuggestionRow(
        essay_id=essay.id, **{"synopsis": None} | copy | {"result": copy["result"] | {"text": essay.text}}
    )


def _checkpoint(essay: EssayRow, store: ScoreStore, suggestion: SuggestionRow | None) -> dict[str, Any]:
    unscored = [slot for slot in store.slots.values() if slot not in essay.scores]
    saved: dict[str, Any] = {"digest": essay.digest, "slots": store.slots, "unscored": unscored}
    if suggestion and suggestion.kept:
        saved["suggestion"] = _copy(suggestion)
    return saved
