"""From essays, scored or not, to a model."""

import unicodedata
from collections.abc import Iterable, Sequence
from os import PathLike

from threadpoolctl import threadpool_limits

from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import NONE, Encoder, open_encoder
from rubricate.encoders.static import StaticEncoder
from rubricate.errors import InputError, warn
from rubricate.essay import Essay
from rubricate.model.learning import Course, learn_content, learn_organization
from rubricate.model.model import Model
from rubricate.model.screening import obstacle
from rubricate.organization.methods import DEFAULT, METHODS
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent
from rubricate.text.document import read_documents

EXPOSURE = {
    "knn-mil": "the students' sentences, with their essays' ids and scores",
    "knn-annotation": "a vector for each student sentence, which gives away much of it",
}


def train(
    essays: Iterable[Essay],
    rubric: Rubric,
    *,
    content: str = ContentSettings.method,
    space: str = ContentSettings.space,
    k: int | None = None,
    aggregate: str = ContentSettings.aggregate,
    references: str = ContentSettings.references,
    background: Sequence[str] = (),
    organization: str = DEFAULT,
    encoder: str | PathLike[str] | None = None,
    fast: bool = False,
    progress: Progress = silent,
) -> Model:
    """Learn from whatever there is: many scores, a few with gaps, unscored essays, or no essays at all.

    `content` and `organization` name methods. The options between them are for the nearest-neighbour content methods.
    `encoder` is a sentence encoder's folder or OWNER/NAME on Hugging Face, or "none".
    A `fast` model needs no neural network when it assesses, and finds evidence less well.
    """
    settings = ContentSettings(content, space, k, aggregate, references, background)
    if organization not in METHODS:
        raise InputError(f"There is no organization method '{organization}'. Use one of {', '.join(METHODS)}.")
    needed = settings.uses_encoder or (rubric.organization is not None and organization == DEFAULT)
    source = encoder or (None if needed else NONE)
    course = read_course(essays, rubric, StaticEncoder.open(source) if fast else source, progress)
    with threadpool_limits(1):  # sums in another order would give another model
        labeller, scorer, of_organization = learn_organization(course, organization)
        marker, of_topics = learn_content(course, settings)
    if (marker and content == DEFAULT) or (scorer and organization == DEFAULT):
        learned_from = set(map(id, course.screened.essays))
        for essay in course.essays:
            if id(essay) not in learned_from:
                warn(f"Not learning from essay {essay.id}. None of it counts, and assessing it will say why.")
    if course.essays and content in EXPOSURE:
        warn(f"A {content} model holds {EXPOSURE[content]}. Share its file only as you would share the essays.")
    return Model(rubric, course.encoder, course.screen, marker, labeller, scorer, of_topics | of_organization)


def read_course(
    essays: Iterable[Essay],
    rubric: Rubric,
    encoder: Encoder | str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Course:
    """Check, segment and encode the essays. One that cannot be read is left out, with a warning."""
    usable = [essay for essay in essays if _usable(essay, rubric)]
    opened = open_encoder(encoder) if isinstance(encoder, str | PathLike | None) else encoder
    if not _in_latin_letters(rubric) and not opened.reads("und"):
        opened = open_encoder(NONE)  # to an English encoder, all sentences in another script look alike
    opened.prepare(progress)
    documents = read_documents([essay.text for essay in usable], rubric.language, opened, progress)
    return Course(rubric, usable, documents, opened, progress)


def _in_latin_letters(rubric: Rubric) -> bool:
    letters = [letter for topic in rubric.content_topics for letter in topic.description if letter.isalpha()]
    return 2 * sum("LATIN" in unicodedata.name(letter, "") for letter in letters) >= len(letters)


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
