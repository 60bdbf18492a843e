"""Reference sentences for a rubric, from the students who did best."""

from collections.abc import Iterable
from os import PathLike

import numpy as np
from threadpoolctl import threadpool_limits

from rubricate.content.hellman.suggestions import suggest
from rubricate.content.methods import ContentSettings
from rubricate.errors import InputError, warn
from rubricate.essay import Essay
from rubricate.model.learning import content_lesson, fit_content
from rubricate.model.training import read_course
from rubricate.progress import Progress, silent
from rubricate.rubric import Reference, Rubric


def suggest_references(
    essays: Iterable[Essay],
    rubric: Rubric,
    count: int = 3,
    *,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> dict[str, list[Reference]]:
    """Up to `count` for each topic id. The default model finds the sentences; a person should accept each."""
    course = read_course(essays, rubric, encoder, progress)
    lesson = content_lesson(course)
    if np.isnan(lesson.scores).all():
        raise InputError("No topic has two different scores, so no essay stands out. Score some essays first.")
    with threadpool_limits(1):
        marks = fit_content(course, ContentSettings()).mark(course.documents, course.encoder)
    found = {topic.id: suggest(lesson, marks, n, count) for n, topic in enumerate(lesson.topics)}
    if lacking := [id for id, references in found.items() if not references]:
        warn(
            f"Nothing to suggest for {', '.join(lacking)}: no essay stands out, or the rubric has its sentence already."
        )
    return {id: references for id, references in found.items() if references}
