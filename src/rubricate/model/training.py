"""From essays, scored or not, to a model."""

from collections.abc import Iterable
from os import PathLike

from threadpoolctl import threadpool_limits

from rubricate.errors import InputError, warn
from rubricate.essay import Essay
from rubricate.model.learning import Course, learn_content, learn_organization
from rubricate.model.model import Model
from rubricate.model.screening import obstacle
from rubricate.organization.methods import DEFAULT, METHODS
from rubricate.progress import Progress, silent
from rubricate.rubric import Rubric
from rubricate.text.document import read_documents
from rubricate.text.encoder import open_encoder


def train(
    essays: Iterable[Essay],
    rubric: Rubric,
    *,
    organization: str = DEFAULT,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn from whatever there is: many scores, a few with gaps, unscored essays, or no essays at all.

    `organization` names a method. `encoder` is a folder that holds a sentence encoder, or "none".
    """
    if organization not in METHODS:
        raise InputError(f"There is no organization method '{organization}'. Use one of {', '.join(METHODS)}.")
    usable = [essay for essay in essays if _usable(essay, rubric)]
    opened = open_encoder(encoder)
    opened.prepare(progress)
    documents = read_documents([essay.text for essay in usable], rubric.language, opened, progress)
    course = Course(rubric, usable, documents, opened, progress)
    with threadpool_limits(1):  # sums in another order would give another model
        labeller, scorer, of_organization = learn_organization(course, organization)
        content, provisional, of_topics = learn_content(course)
    return Model(rubric, opened, content, labeller, scorer, provisional, of_topics | of_organization)


def _usable(essay: Essay, rubric: Rubric) -> bool:
    scales = rubric.scales
    for column, score in essay.scores.items():
        if column not in scales:
            raise InputError(f"Essay {essay.id} has a score for '{column}', but the rubric has {', '.join(scales)}.")
        if score not in scales[column]:
            raise InputError(
                f"Essay {essay.id}: {column} is {score:g}, but its scale is {scales[column]}. "
                "Correct the score, or leave it out if the essay was not scored."
            )
    if flag := obstacle(essay):
        warn(f"Not learning from essay {essay.id}. {flag.message}")
    return flag is None
