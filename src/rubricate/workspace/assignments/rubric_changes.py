"""Changing the rubric midway."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.rubric import Rubric
from rubricate.scale import Scale
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.marking.checkpoints import carry_check
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.suggestions import carry_suggestions
from rubricate.workspace.records import Conversion, RubricChange
from rubricate.workspace.storage.scope import ask_to_learn, discard_model, essays_of
from rubricate.workspace.storage.tables import AssignmentRow


class RubricMigration:
    """Works out what a rubric would do, and changes nothing until `apply`."""

    def __init__(
        self,
        db: Session,
        assignment: AssignmentRow,
        rubric: Rubric,
        renames: Mapping[str, str],
        conversions: Mapping[str, Conversion],
    ) -> None:
        self._db, self._assignment, self._old = db, assignment, ScoreStore.of(assignment)
        _check(self._old.rubric, rubric, renames)
        self._keys = {column: key for column, key in assignment.keys.items() if column not in renames}
        self._keys |= {new: assignment.keys[old] for old, new in renames.items()}
        old, new = self._old, ScoreStore(rubric, self._keys)
        self._new = new
        by_key = {new.keys[column]: column for column in new.slots}
        heirs = {column: by_key[old.keys[column]] for column in old.slots if old.keys[column] in by_key}
        self._heirs = heirs
        scales, new_scales = old.rubric.scales, rubric.scales
        self._essays = essays_of(db, assignment.id)
        self._scores = [dict(essay.scores) for essay in self._essays]
        aside: Counter[str] = Counter()
        kept = converted = restored = 0
        for n, filed in enumerate(self._scores):
            carried = 0
            for column, score in old.scores(filed).items():
                heir = heirs.get(column)
                if heir and new.slots[heir] != old.slots[column] and new.slots[heir] in old.equivalents(filed, column):
                    continue  # the score that it had on that scale comes back, and not a conversion of a conversion
                moved = _moved(score, scales[column], new_scales[heir], conversions.get(heir)) if heir else None
                if heir is None or moved is None:
                    aside[column] += 1
                else:
                    if new.slots[heir] != old.slots[column]:
                        filed = self._scores[n] = old.converted(filed, column, new.slots[heir], moved)
                    kept, converted, carried = kept + (moved == score), converted + (moved != score), carried + 1
            restored += len(new.scores(filed)) - carried
        self.change = RubricChange(
            added=tuple(column for column in new.slots if column not in heirs.values()),
            removed=tuple(column for column in old.slots if column not in heirs),
            rescaled=tuple(heir for column, heir in heirs.items() if old.slots[column] != new.slots[heir]),
            kept=kept,
            converted=converted,
            restored=restored,
            set_aside=dict(aside),
        )

    def apply(self) -> None:
        assignment, old, new = self._assignment, self._old, self._new
        if (old.rubric, old.keys) == (new.rubric, new.keys):
            return
        fresh = {new.slots[column] for column in (*self.change.added, *self.change.rescaled)}
        read = []
        for essay, scores in zip(self._essays, self._scores, strict=True):
            essay.scores = scores
            read.append(carry_check(self._db, essay, old, new))
            essay.version += 1
        assignment.rubric, assignment.keys = rubric_to_data(new.rubric), self._keys | new.keys
        assignment.version += 1
        discard_model(self._db, assignment)
        carry_suggestions(self._db, assignment, None if fresh else self._heirs, bool(self.change.removed))
        for suggestion in filter(None, read):
            self._db.merge(suggestion)
        ask_to_learn(self._db, assignment)


def _moved(score: float, old: Scale, new: Scale, conversion: Conversion | None) -> float | None:
    """2 out of 2 is not 2 out of 4, so a new range needs the teacher's word. So do new points for the same levels."""
    repointed = old.levels != new.levels and len(old.levels) == len(new.levels)
    if conversion == "stretch" and repointed:
        return new.levels[old.levels.index(old.nearest(score))]
    if conversion == "stretch" and old != new:
        return new.nearest(new.min + (score - old.min) / old.width * new.width)
    means_the_same = (old.min, old.max) == (new.min, new.max) and not repointed
    return score if score in new and (conversion or means_the_same) else None


def _check(old: Rubric, new: Rubric, renames: Mapping[str, str]) -> None:
    for names, rubric, which in ((renames.keys(), old, "present"), (renames.values(), new, "new")):
        if unknown := set(names) - {topic.id for topic in rubric.topics}:
            raise InputError(f"The {which} rubric has no topic '{min(unknown)}', so it cannot be part of a rename.")
    staying = {topic.id for topic in old.topics} - renames.keys()
    if shared := [id for id, n in Counter([*renames.values(), *staying]).items() if n > 1]:
        raise InputError(f"Two topics would both become '{shared[0]}'. Give each its own id.")
