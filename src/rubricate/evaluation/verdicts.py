"""The validity of one method's held-out scores."""

from collections.abc import Sequence

import numpy as np

from rubricate.evaluation.cross_validation import CrossValidation
from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.splits import column_values
from rubricate.evaluation.validity import Validity, judge
from rubricate.model.learning import Course


def judge_columns(
    course: Course, validation: CrossValidation, parts: Sequence[Predictions], by: Sequence[str]
) -> dict[str, Validity]:
    """An essay that was held out several times counts once, the first: a mean would be better than any one model."""
    pooled = Predictions.pool(parts)
    essays, rows = np.unique(pooled.essays, return_index=True)
    groups = {column: np.array(column_values(course.essays, column)) for column in by}
    lengths = np.array([sum(map(len, document.words)) for document in course.documents])
    first, second = (annotator.scores for annotator in validation.annotators)
    validities = {}
    for n, column in enumerate(validation.columns):
        known = ~np.isnan(first[essays, n])
        chosen = essays[known]
        validities[column] = judge(
            first[chosen, n],
            pooled.expected[rows[known], n],
            course.rubric.scales[column],
            scores=pooled.score[rows[known], n],
            others=[second[chosen, n]],
            groups={name: values[chosen].tolist() for name, values in groups.items()},
            lengths=lengths[chosen],
            ids=[course.essays[row].id for row in chosen],
        )
    return validities
