"""A trained model, and what it makes of an essay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rubricate.encoders.encoder import Encoder, NeuralEncoder, reopen_encoder
from rubricate.encoders.static import StaticEncoder
from rubricate.errors import InputError
from rubricate.essay import Essay, Flag
from rubricate.feedback.advice import advise
from rubricate.feedback.structure import explain_organization
from rubricate.insights.priority import review_priority
from rubricate.model.archive import damaged, read_archive, write_archive
from rubricate.model.credit import estimate_without
from rubricate.model.screening import obstacle
from rubricate.model.topics import Marked, TopicMarker
from rubricate.numeric import Bools
from rubricate.organization.coherence.model import Coherence
from rubricate.organization.labelling import has_cues
from rubricate.organization.scorer import Estimate, OrganizationScorer
from rubricate.organization.structure import Labeller, Structure
from rubricate.result import DECIMALS, Agreement, OrganizationResult, Paragraph, Result, Sentence, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.runtime import Progress, silent
from rubricate.screening.gaming import Screen
from rubricate.text.document import Document, read_documents, tidy

if TYPE_CHECKING:
    from rubricate.content.hellman.knn import Neighbour

# Essays and characters. Small batches share out evenly among workers; a network's threads need large ones.
SMALL_BATCH, LARGE_BATCH = (50, 200_000), (500, 400_000)


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train` or `load`. `agreement` is cross-validated, by score column."""

    rubric: Rubric
    encoder: Encoder = field(repr=False)
    screen: Screen = field(repr=False)
    content: TopicMarker | None = field(repr=False)
    labeller: Labeller = field(repr=False)
    organization: OrganizationScorer | None = field(repr=False)
    agreement: Mapping[str, Agreement]

    @property
    def provisional(self) -> tuple[str, ...]:
        """The topics that are scored without the teacher's scores."""
        return self.content.provisional if self.content else ()

    def assess(self, essays: Iterable[Essay | str]) -> list[Result]:
        """A result for each essay, in order. A plain text gets its position, from 1, as its id."""
        return list(self.stream(essays))

    def stream(self, essays: Iterable[Essay | str]) -> Iterator[Result]:
        """The same as `assess`, holding only a batch at a time."""
        if isinstance(essays, str):
            raise TypeError("Give a list of essays, even for one: assess([text]).")
        named = (Essay(str(n), essay) if isinstance(essay, str) else essay for n, essay in enumerate(essays, 1))
        for batch in self.batches(named):
            obstacles = [obstacle(essay) for essay in batch]
            results = iter(self._assess([essay for essay, flag in zip(batch, obstacles, strict=True) if not flag]))
            for essay, flag in zip(batch, obstacles, strict=True):
                yield self._unscored(essay, flag) if flag else next(results)

    @property
    def runs_a_network(self) -> bool:
        return isinstance(self.encoder, NeuralEncoder)

    def batches(self, essays: Iterable[Essay]) -> Iterator[list[Essay]]:
        """The essays in lots of the size that this model handles best."""
        most_essays, most_characters = LARGE_BATCH if self.runs_a_network else SMALL_BATCH
        batch, size = [], 0
        for essay in essays:
            batch.append(essay)
            size += len(essay.text)
            if len(batch) >= most_essays or size >= most_characters:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def neighbours(self, sentence: str, topic: str, count: int = 5) -> list["Neighbour"]:
        """The scored sentences nearest to `sentence`, such as a piece of evidence. Only knn-mil keeps any."""
        from rubricate.content.hellman.examples import Sample
        from rubricate.content.hellman.knn import nearest

        ids = [own.id for own in self.rubric.content_topics]
        if not self.content or topic not in ids:
            raise InputError(f"The model does not score a topic '{topic}'. It scores {', '.join(ids) or 'none'}.")
        if count < 1 or not tidy(sentence):
            raise InputError("Give a sentence with some text in it, and a count of at least 1.")
        return nearest(self.content.scorer, Sample.read([sentence], self.encoder), ids.index(topic), count)

    def save(self, path: str | PathLike[str]) -> None:
        parts = {part.name: getattr(self, part.name) for part in fields(self)}
        write_archive(Path(path), parts | {"encoder": self.encoder.id})

    def _assess(self, essays: Sequence[Essay]) -> list[Result]:
        if not essays:
            return []
        rubric, encoder, texts = self.rubric, self.encoder, [essay.text for essay in essays]
        documents = read_documents(texts, rubric.language, encoder)
        findings = self.screen.inspect(rubric, texts, documents, encoder)
        voids = [finding.void for finding in findings]
        if self.content:
            marked = self.content.mark(rubric, documents, voids, encoder)
        else:
            marked = [Marked({}, np.empty((len(document), 0))) for document in documents]
        structures = self.labeller.label(documents)
        estimates = self._estimates(documents, structures, voids)
        flagged = [replace(e, flags=e.flags + found.flags) for e, found in zip(essays, findings, strict=True)]
        return [self._result(*parts) for parts in zip(flagged, documents, marked, structures, estimates, strict=True)]

    def _estimates(
        self, documents: Sequence[Document], structures: Sequence[Structure], voids: Sequence[Bools]
    ) -> Sequence[Estimate | None]:
        if isinstance(self.organization, Coherence):
            return estimate_without(self.organization, self.rubric.scales[ORGANIZATION], documents, voids)
        return self.organization.estimate(documents, structures) if self.organization else [None] * len(documents)

    def _result(
        self, essay: Essay, document: Document, marked: Marked, structure: Structure, estimate: Estimate | None
    ) -> Result:
        spans, topics = document.spans, self._by_teacher(essay) | marked.topics
        sentences = tuple(
            Sentence(span.start, span.end, function, dict(zip(marked.topics, own, strict=True)))
            for span, function, own in zip(
                spans, structure.sentences, marked.strength.round(DECIMALS).tolist(), strict=True
            )
        )
        paragraphs = tuple(
            Paragraph(spans[rows[0]].start, spans[rows[-1]].end, function, frame)
            for rows, function, frame in zip(document.paragraphs, structure.paragraphs, structure.frames, strict=True)
        )
        organization = explain_organization(self.rubric, document, structure, estimate, has_cues(self.rubric.language))
        total = self.rubric.total({id: t.score for id, t in topics.items()} | {ORGANIZATION: organization.score})
        result = Result(
            essay.id, essay.text, topics, sentences, paragraphs, organization, total, essay.flags, (), essay.extra
        )
        return replace(result, feedback=advise(self.rubric, result), priority=review_priority(self.rubric, result))

    def _unscored(self, essay: Essay, flag: Flag) -> Result:
        flags = tuple(dict.fromkeys((*essay.flags, flag)))
        return Result(
            essay.id,
            essay.text,
            self._by_teacher(essay),
            (),
            (),
            OrganizationResult(),
            None,
            flags,
            (),
            essay.extra,
            1.0,
        )

    def _by_teacher(self, essay: Essay) -> dict[str, TopicResult]:
        """Every topic in the rubric's order, with no score but the teacher's for the manual ones."""
        return {t.id: TopicResult(essay.scores.get(t.id) if t.manual else None) for t in self.rubric.topics}


def load(
    path: str | PathLike[str], *, encoder: str | PathLike[str] | None = None, progress: Progress = silent
) -> Model:
    """Open a model file. `encoder` says where to find the encoder that it was trained with, where that is needed."""
    parts = read_archive(Path(path))
    try:
        fast = parts["encoder"] == StaticEncoder.id
        parts["encoder"] = StaticEncoder.open(encoder) if fast else reopen_encoder(parts["encoder"], encoder)
        model = Model(**parts)
        model.encoder.prepare(progress)
        model.assess(["A trial."])  # parts that do not fit together fail here, and not in the middle of a class
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(Path(path), error) from error
    return model
