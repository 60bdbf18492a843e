"""A trained model, and what it makes of an essay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from rubricate.encoders.encoder import Encoder, NeuralEncoder, reopen_encoder
from rubricate.encoders.static import StaticEncoder
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import LONGEST_ESSAY, Correction, Essay, Flag, LabelledSpan, standing_flags
from rubricate.feedback.advice import advise
from rubricate.feedback.craft import share_corrections
from rubricate.feedback.structure import explain_organization, main_reasons
from rubricate.grading.scorecard import Column, Scorecard, columns_of
from rubricate.insights.priority import review_priority
from rubricate.kinds import MANUAL, MOVE
from rubricate.model.archive import damaged, read_archive, write_archive
from rubricate.model.routing import Scoring
from rubricate.model.skimming import Skimming
from rubricate.model.stages import Stage, prepare_stages, run_stages
from rubricate.organization.labelling import has_cues
from rubricate.result import (
    DECIMALS,
    TEACHER,
    Agreement,
    Neighbour,
    OrganizationResult,
    Paragraph,
    ReaderAgreement,
    Result,
    SecondReading,
    Sentence,
    TopicResult,
)
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.runtime import Progress, silent
from rubricate.scale import Scale
from rubricate.scoring import Corpus, TopicPrediction
from rubricate.text.document import Document, encode_documents, segment_document, tidy

if TYPE_CHECKING:
    from rubricate.model.second_reading import AttachedReader
    from rubricate.reader.calibration import ReaderCalibration
    from rubricate.reader.settings import SecondReader

# Essays and characters. Small batches share out evenly among workers; a network's threads need large ones.
SMALL_BATCH, LARGE_BATCH = (50, 200_000), (500, 400_000)
BY_HAND = "The text does not show this, so it is yours to score."


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `train` or `load`."""

    rubric: Rubric
    encoder: Encoder = field(repr=False)
    stages: tuple[Stage, ...] = field(repr=False)
    calibration: "ReaderCalibration | None" = field(default=None, repr=False)  # of the reader that it learned with
    second: "AttachedReader | None" = field(default=None, repr=False)  # never saved

    @property
    def scoring(self) -> Scoring:
        return cast(Scoring, self.stages[-1])

    @property
    def agreement(self) -> Mapping[str, Agreement]:
        """Cross-validated, by score column: together with its reader, where one is set up and has any weight."""
        measured = self.second.calibration.agreement if self.second else {}
        return {**self.scoring.agreement, **{id: found.both for id, found in measured.items() if found.weight}}

    @property
    def reader_agreement(self) -> Mapping[str, ReaderAgreement]:
        """Empty unless it learned from scores with a second reader."""
        return self.calibration.agreement if self.calibration else {}

    def with_reader(
        self, reader: "SecondReader | None", *, progress: Progress = silent, notify: Notify = warn
    ) -> "Model":
        """The same model, asking this reader about each essay or, with None, asking none."""
        if reader is None or not self.scoring.routes:
            return replace(self, second=None)
        from rubricate.model.second_reading import AttachedReader

        if self.calibration and self.calibration.model == reader.model:
            return replace(self, second=AttachedReader(reader, self.calibration, progress, notify))
        return replace(self, second=AttachedReader.unproven(reader, self.rubric, self.scoring, progress, notify))

    @property
    def provisional(self) -> tuple[str, ...]:
        """The topics that are scored without the teacher's scores."""
        return self.scoring.provisional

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

    @property
    def skims(self) -> bool:
        return any(isinstance(stage, Skimming) for stage in self.stages)

    def batches(self, essays: Iterable[Essay]) -> Iterator[list[Essay]]:
        """The essays in lots of the size that this model handles best."""
        large = self.second or (self.runs_a_network and not self.skims)
        most_essays, most_characters = LARGE_BATCH if large else SMALL_BATCH
        batch, size = [], 0
        for essay in essays:
            batch.append(essay)
            size += len(essay.text)
            if len(batch) >= most_essays or size >= most_characters:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def neighbours(self, sentence: str, topic: str, count: int = 5) -> list[Neighbour]:
        """The scored sentences nearest to `sentence`, such as a piece of evidence. Only knn-mil keeps any."""
        if not (route := self.scoring.route(topic)):
            ids = ", ".join(id for own in self.scoring.routes for id in own.topics)
            raise InputError(f"The model does not score a topic '{topic}'. It scores {ids or 'none'}.")
        if count < 1 or not tidy(sentence):
            raise InputError("Give a sentence with some text in it, and a count of at least 1.")
        return route.scorer.neighbours(sentence, route.columns.index(topic), count, self.encoder)

    def save(self, path: str | PathLike[str]) -> None:
        parts = {"rubric": self.rubric, "encoder": self.encoder.id, "stages": self.stages}
        write_archive(Path(path), parts | ({"calibration": self.calibration} if self.calibration else {}))

    def read(self, essays: Sequence[Essay]) -> Corpus:
        """The essays as its first stage takes them."""
        documents = [segment_document(essay.text, self.rubric.language) for essay in essays]
        documents = documents if self.skims else encode_documents(documents, self.encoder)
        return Corpus(self.rubric, self.encoder, essays, documents)

    def _assess(self, essays: Sequence[Essay]) -> list[Result]:
        if not essays:
            return []
        corpus = run_stages(self.stages, self.read(essays))
        corpus, readings = self.second.apply(corpus) if self.second else (corpus, [None] * len(essays))
        return list(map(self._result, corpus.essays, corpus.documents, corpus.predictions, readings))

    def _result(
        self, essay: Essay, document: Document, found: Mapping[str, TopicPrediction], reading: SecondReading | None
    ) -> Result:
        rubric, spans, structure = self.rubric, document.spans, document.structure
        ids = [topic.id for topic in rubric.topics if topic.id in found]
        bare = replace(self._bare(essay), second_reading=reading)
        corrections = share_corrections(document.corrections, {id: bare.topics[id].aspects for id in ids})
        topics = {**bare.topics} | {
            id: self._topic(id, bare.topics[id], document, found[id], corrections[id], reading) for id in ids
        }
        strengths = np.reshape([found[id].strength for id in ids], (len(ids), len(spans))).T.round(DECIMALS).tolist()
        sentences = tuple(
            Sentence(span.start, span.end, function, dict(zip(ids, own, strict=True)))
            for span, function, own in zip(spans, structure.sentences, strengths, strict=True)
        )
        paragraphs = tuple(
            Paragraph(spans[rows[0]].start, spans[rows[-1]].end, function, frame)
            for rows, function, frame in zip(document.paragraphs, structure.paragraphs, structure.frames, strict=True)
        )
        organization = explain_organization(rubric, document, found.get(ORGANIZATION), has_cues(rubric.language))
        credited = {f"no_{own.aspects[0]}" for own in topics.values() if own.kind == MOVE and own.evidence}
        organization = replace(
            organization,
            gaps=tuple(gap for gap in organization.gaps if gap.kind not in credited),
            verdict=self._verdict(ORGANIZATION, reading),
            provisional=ORGANIZATION in self.provisional,
        )
        result = replace(bare, topics=topics, sentences=sentences, paragraphs=paragraphs, organization=organization)
        return replace(
            result,
            topics={id: replace(own, confidence=None) if own.provisional else own for id, own in topics.items()},
            total=Scorecard.of(result, self._columns).total,
            feedback=advise(rubric, result),
            priority=review_priority(rubric, result),  # an uncalibrated confidence can rank essays, but is not shown
        )

    def _topic(
        self,
        id: str,
        bare: TopicResult,
        document: Document,
        found: TopicPrediction,
        corrections: tuple[Correction, ...],
        reading: SecondReading | None,
    ) -> TopicResult:
        spans, claims = document.spans, found.findings.wrong.items()
        return replace(
            bare,
            score=found.score,
            expected=round(found.expected, DECIMALS),
            provisional=id in self.provisional,
            evidence=tuple(spans[row] for row in np.flatnonzero(found.evidence)),
            confidence=found.confidence and round(found.confidence, DECIMALS),
            misconceptions=tuple(LabelledSpan(spans[row].start, spans[row].end, text) for row, text in claims),
            verdict=self._verdict(id, reading),
            reasons=main_reasons(found.reasons, self._scales[id], self.rubric.language),
            corrections=corrections,
            caveat=found.findings.caveat or bare.caveat,
        )

    def _verdict(self, id: str, reading: SecondReading | None) -> str | None:
        """An essay that the reader missed does not get the verdict that the two earned together."""
        agreement = self.agreement if reading and reading.counts_in(id) else self.scoring.agreement
        return agreement[id].verdict if id in agreement else None

    def _unscored(self, essay: Essay, flag: Flag) -> Result:
        result = replace(self._bare(replace(essay, flags=tuple(dict.fromkeys((*essay.flags, flag))))), priority=1.0)
        return replace(result, total=Scorecard.of(result, self._columns).total)

    def _bare(self, essay: Essay) -> Result:
        """Every topic in the rubric's order, with no score but the teacher's for the manual ones."""
        own = {column.id: essay.scores[column.id] for column in self._columns if column.id in essay.scores}
        topics = {
            id: replace(blank, score=own[id], source=TEACHER, caveat=None)
            if blank.kind == MANUAL and id in own
            else blank
            for id, blank in self._blanks.items()
        }
        nothing, flags = OrganizationResult(), standing_flags(essay.flags, essay.overruled)
        return Result(essay.id, essay.text, topics, (), (), nothing, None, flags, (), essay.extra, 0, own)

    @cached_property
    def _blanks(self) -> dict[str, TopicResult]:
        natures = {topic.id: topic.nature for topic in self.rubric.topics}
        return {
            id: TopicResult(
                kind=kind, aspects=aspects, caveat=BY_HAND if kind == MANUAL else self.scoring.unscored.get(id)
            )
            for id, (kind, aspects) in natures.items()
        }

    @cached_property
    def _scales(self) -> dict[str, Scale]:
        return self.rubric.scales

    @cached_property
    def _columns(self) -> tuple[Column, ...]:
        return columns_of(self.rubric)


def obstacle(essay: Essay) -> Flag | None:
    """Why the essay cannot be scored, if it cannot."""
    if len(essay.text) > LONGEST_ESSAY:
        size = f"The essay has {len(essay.text):,} characters, and the limit is {LONGEST_ESSAY:,}."
        return Flag("too_long", f"{size} Check that it is one essay, or split it.")
    if not (tidy(essay.text[:100]) or tidy(essay.text)):
        return essay.flags[0] if essay.flags else Flag("empty", "The essay has no text. Check what was handed in.")
    return None


def load(
    path: str | PathLike[str],
    *,
    encoder: str | PathLike[str] | None = None,
    reader: "SecondReader | None" = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> Model:
    """Open a model file. `encoder` says where to find the encoder that it was trained with, where that is needed.

    It asks a second reader only if it is given one here.
    """
    parts = read_archive(Path(path))
    try:
        fast = parts["encoder"] == StaticEncoder.id
        parts["encoder"] = (
            StaticEncoder.open(encoder, progress) if fast else reopen_encoder(parts["encoder"], encoder, progress)
        )
        model = Model(**parts, second=None)
        model.encoder.prepare(progress)
        prepare_stages(model.stages, progress)
        model.assess(["A trial."])  # parts that do not fit together fail here, and not in the middle of a class
        if model.calibration and not reader:
            cause = f"{path} learned with a second reader, {model.calibration.model}, and is scoring without it."
            notify(Problem("no_reader", cause, "To use it, give the reader to `load`.", str(path)))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise damaged(Path(path), error) from error
    return model.with_reader(reader, progress=progress, notify=notify)
