"""Each score column by itself: how it was scored, and the evidence on its held-out scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rubricate.evaluation.cross_validation import CrossValidation
from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.held_out import HeldOut, predict_by_length
from rubricate.evaluation.splits import column_values
from rubricate.evaluation.validity import Validity, judge
from rubricate.evaluation.validity.tricks import judge_tricks
from rubricate.kinds import Kind, Nature
from rubricate.languages import counted
from rubricate.model.stages import SettingAside
from rubricate.numeric import Floats
from rubricate.rubric import Topic
from rubricate.scoring import Corpus


@dataclass(frozen=True, slots=True)
class ScoreColumn:
    """`kind` and `aspects` are the rubric's. In `switched` of the splits, the scores chose the kind `switched_to`."""

    id: str
    name: str
    kind: Kind
    aspects: tuple[str, ...]
    switched: int = 0
    switched_to: Kind | None = None
    unscored: str | None = None  # why it has no figures

    @classmethod
    def of(cls, topic: Topic, parts: Sequence[HeldOut] = (), unscored: str | None = None) -> "ScoreColumn":
        kinds = [part.switched[topic.id].kind for part in parts if topic.id in part.switched]
        return cls(topic.id, topic.name, *topic.nature, len(kinds), next(iter(kinds), None), unscored)

    @property
    def label(self) -> str:
        own = Nature(self.kind, self.aspects).label
        if not self.switched_to:
            return own
        return f"{own}, but switched to {Nature(self.switched_to).label} in {counted(self.switched, 'split')}"


def judge_columns(
    corpus: Corpus,
    validation: CrossValidation,
    parts: Sequence[HeldOut],
    by: Sequence[str],
    joined: Mapping[str, Floats],
) -> Iterator[tuple[str, Validity]]:
    """An essay that was held out several times counts once, the first: a mean would be better than any one model.

    A column that the model never scores is left out. Scores that are `joined` with a second reader's levels, as
    (score, expected) x essays, take the place of the model's own.
    """
    topics, pooled = corpus.rubric.kinds[validation.kind], Predictions.pool([part.given for part in parts])
    essays, rows = np.unique(pooled.essays, return_index=True)
    groups = {column: np.array(column_values(corpus.essays, column)) for column in by}
    lengths = np.array([sum(map(len, own.essay_proper().words)) for own in SettingAside().apply(corpus).documents])
    baseline = Predictions.pool(list(map(partial(predict_by_length, corpus, topics, lengths), validation.splits)))
    first, second = (annotator.scores for annotator in validation.annotators)
    gains = _gains(parts, first.shape)
    for n, topic in enumerate(topics):
        if np.isnan(pooled.expected[:, n]).all():
            continue
        given = joined[topic.id][:, essays] if joined else np.array([pooled.score[rows, n], pooled.expected[rows, n]])
        known = ~np.isnan(first[essays, n] + (given[1] if joined else 0))
        chosen, own = essays[known], rows[known]
        tricks = judge_tricks({trick: gain[:, n] for trick, gain in gains.items()}, topic.scale, topic.nature.aspects)
        validity = judge(
            first[chosen, n],
            given[1, known],
            topic.scale,
            scores=given[0, known],
            others=[second[chosen, n]],
            groups={name: values[chosen].tolist() for name, values in groups.items()},
            lengths=lengths[chosen],
            by_length=(baseline.expected[own, n], baseline.score[own, n]),
            tricks=tuple(tricks),
            ids=[corpus.essays[row].id for row in chosen],
        )
        yield topic.id, validity


def _gains(parts: Sequence[HeldOut], shape: tuple[int, ...]) -> dict[str, Floats]:
    """By trick, essays x columns: what the copy gets, less what the same model gives the essay itself."""
    gains: dict[str, Floats] = {}
    for part in reversed(parts):
        for trick, copies in part.tampered.items():
            honest = part.given.expected[np.searchsorted(part.given.essays, copies.essays)]
            gains.setdefault(trick, np.full(shape, np.nan))[copies.essays] = copies.expected - honest
    return gains
