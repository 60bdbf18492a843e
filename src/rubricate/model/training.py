"""From essays, scored or not, to a model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from rubricate.content.methods import ContentSettings
from rubricate.encoders.defaults import default_encoder
from rubricate.encoders.encoder import NONE, Encoder, open_encoder
from rubricate.encoders.static import StaticEncoder
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay
from rubricate.kinds import CONTENT
from rubricate.languages.detection import UNKNOWN
from rubricate.methods import DEFAULT, ORGANIZATION, find_method
from rubricate.model.language import in_class_language, with_kinds_by_meaning
from rubricate.model.model import Model, obstacle
from rubricate.model.skimming import is_worth_skimming
from rubricate.model.stages import learn_stages, run_stages
from rubricate.numeric import Floats
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent
from rubricate.scoring import Config, Corpus
from rubricate.text.document import Document, encode_documents, segment_document
from rubricate.text.spool import MOST_HELD, each, spooled

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader

BATCH = 200  # essays that are encoded at a time, where they wait on disk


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
    reader: "SecondReader | None" = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> Model:
    """Learn from whatever there is: many scores, a few with gaps, unscored essays, or no essays at all.

    `content` and `organization` name methods. The options between them are for the nearest-neighbour content methods.
    `encoder` is a sentence encoder's folder or OWNER/NAME on Hugging Face, or "none". The default goes by the language.
    A `fast` model needs no neural network when it assesses, and finds evidence less well.
    A `reader` is asked about each scored essay, and weighted by how well it did. The model goes on asking it.
    `notify` takes each problem that does not stop the training; left out, they become warnings.
    """
    settings = ContentSettings(content, space, k, aggregate, references, background)
    chosen = {CONTENT: settings.configured(), ORGANIZATION: find_method(ORGANIZATION, organization)}

    def config_for(rubric: Rubric) -> Config:
        return Config([*chosen.values(), *(find_method(kind) for kind in rubric.kinds if kind not in chosen)])

    source = encoder or config_for(rubric).default_encoder(rubric)
    opened = StaticEncoder.open(source, progress) if fast else source
    corpus = read_corpus(essays, rubric, opened, progress, notify, config_for)
    stages, learned = learn_stages(corpus, config_for(corpus.rubric))
    model = Model(learned.rubric, corpus.encoder, stages)
    if reader is None:
        return model
    from rubricate.model.second_reading import learn_with

    screened = run_stages(stages[:-1], replace(corpus, rubric=learned.rubric)) if corpus.essays else learned
    return replace(model, calibration=learn_with(reader, screened, learned.held_out)).with_reader(reader)


def read_corpus(
    essays: Iterable[Essay],
    rubric: Rubric,
    encoder: Encoder | str | PathLike[str] | None = None,
    progress: Progress = silent,
    notify: Notify = warn,
    config_for: Callable[[Rubric], Config] | None = None,
) -> Corpus:
    """Check, segment and encode the essays. One that cannot be read is left out, with a warning.

    Its rubric is fitted to their language, so it is the one to go on with. Where the config for that rubric will
    skim them, the encoding is left to that stage. Very many documents to train on wait on disk.
    """
    usable = [essay for essay in essays if _usable(essay, rubric, notify)]
    texts = [essay.text for essay in usable]
    rubric = in_class_language(rubric, texts, notify)
    if not encoder:
        opened = default_encoder(rubric, progress)
    else:
        opened = open_encoder(encoder, progress) if isinstance(encoder, str | PathLike) else encoder
    if not rubric.in_latin_letters and not opened.reads(UNKNOWN):
        opened = open_encoder(NONE)  # to an English encoder, all sentences in another script look alike
    opened.prepare(progress)
    rubric = with_kinds_by_meaning(rubric, opened)
    segmented = (segment_document(text, rubric.language) for text in texts)
    documents = spooled(segmented) if config_for and len(texts) > MOST_HELD else list(segmented)
    corpus = Corpus(rubric, opened, usable, documents, progress, notify)
    if config_for and is_worth_skimming(corpus, config_for(rubric)):
        return replace(corpus, documents=list(documents))
    if isinstance(documents, list):
        return replace(corpus, documents=encode_documents(documents, opened, progress))
    vectors = spooled(_vectors(documents, opened, progress))
    return replace(corpus, documents=each(lambda own, rows: replace(own, vectors=rows), documents, vectors))


def _vectors(documents: Sequence[Document], encoder: Encoder, progress: Progress) -> Iterator[Floats]:
    for start in range(0, len(documents), BATCH):
        progress("Reading essays", start, len(documents))
        yield from (own.vectors for own in encode_documents(documents[start : start + BATCH], encoder))
    progress("Reading essays", len(documents), len(documents))


def _usable(essay: Essay, rubric: Rubric, notify: Notify) -> bool:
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
        notify(Problem("not_learned", f"Not learning from essay {essay.id}. {flag.message}", facts={"essay": essay.id}))
    return flag is None
