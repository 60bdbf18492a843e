"""The second reader's place in the pipeline: it reads what the stages have left, and is joined to their scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.errors import Notify, Problem, warn
from rubricate.languages import counted as how_many
from rubricate.model.learning import FOLDS
from rubricate.model.overruling import counted, without_overruled_claims
from rubricate.model.routing import Scoring
from rubricate.numeric import Bools, Floats
from rubricate.reader.appeals import find_appeals, flags_for
from rubricate.reader.asking import ReaderAnswer, ask, problems_in
from rubricate.reader.calibration import HeldOutReading, ReaderCalibration, cross_validate
from rubricate.reader.excerpts import ScoredExample, SentText, choose_examples
from rubricate.reader.joining import join, opinion_of
from rubricate.reader.replies import Judgement
from rubricate.reader.request import ReadingRequest, topics_to_read
from rubricate.reader.settings import SecondReader
from rubricate.reader.weighting import TopicSample, Weighting, fit_weightings
from rubricate.result import SecondReading
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent
from rubricate.scoring import ClaimFindings, Corpus

NOTHING_TO_READ = "none of the essay could be shown to it"


@dataclass(frozen=True)
class AttachedReader:
    """A reader at work for one model. It is no stage: it is never saved, so no file can make it connect."""

    reader: SecondReader
    calibration: ReaderCalibration
    progress: Progress = silent
    notify: Notify = warn

    @classmethod
    def unproven(
        cls, reader: SecondReader, rubric: Rubric, scoring: Scoring, progress: Progress, notify: Notify
    ) -> Self:
        """For a model that did not learn with it. It has no say where the teacher's scores have spoken."""
        scales, empty = rubric.scales, np.empty(0)
        weightings = {id: Weighting(scales[id]) for route in scoring.routes for id in route.topics}
        if weightings.keys() - scoring.provisional:
            cause = f"This model did not learn with {reader.model}, which therefore changes no score that it learned."
            notify(Problem("reader_unproven", cause, "Train it again with this reader."))
        for id in scoring.provisional:
            [weightings[id]] = fit_weightings([TopicSample(scales[id], empty, np.empty((2, 0)), empty)])
        return cls(reader, ReaderCalibration(reader.model, (), weightings), progress, notify)

    def apply(self, corpus: Corpus) -> tuple[Corpus, list[SecondReading]]:
        """`corpus` has been through every stage."""
        corpus, excerpts = _excerpts(replace(corpus, progress=self.progress, notify=self.notify))
        answers = _read(self.reader, corpus, self.calibration.examples, dict(enumerate(excerpts)))
        weightings, predictions, readings = self.calibration.weightings, [], []
        names = {topic.id: topic.name for topic in corpus.rubric.criteria}
        for n, (found, answer) in enumerate(zip(corpus.predictions, answers.values(), strict=True)):
            judged = {id: own for id, own in answer.judgements.items() if id in found}
            joined = {
                id: join(found[id], own, weightings[id], self.calibration.confidence.get(id))
                for id, own in judged.items()
            }
            spans = corpus.documents[n].spans
            opinions = {id: opinion_of(found[id], own, weightings[id], spans) for id, own in judged.items()}
            caveat = _caveat(answer, excerpts[n], [names[id] for id in found if id not in judged])
            predictions.append({**found, **joined})
            readings.append(SecondReading(self.reader.model, opinions, caveat))
        return replace(corpus, predictions=predictions), readings


@dataclass(frozen=True)
class ScoredReadings:
    """The reader's levels for a corpus's scored essays. The examples are not read, and count as unscored."""

    model: str
    corpus: Corpus
    examples: tuple[ScoredExample, ...]
    texts: Sequence[str]
    answers: Mapping[int, ReaderAnswer]

    @classmethod
    def of(cls, reader: SecondReader, corpus: Corpus) -> Self:
        """`corpus` has been screened, and its claims checked."""
        corpus, excerpts = _excerpts(corpus)
        topics = topics_to_read(corpus.rubric)
        examples = choose_examples(corpus.essays, excerpts, topics)
        scored = np.flatnonzero(~np.isnan(corpus.score_table(topics)).all(axis=1)).tolist()
        shown = {example.text for example in examples}
        answers = _read(reader, corpus, examples, {n: excerpts[n] for n in scored if excerpts[n].text not in shown})
        return cls(reader.model, corpus, examples, [own.text for own in excerpts], answers)

    def calibrate(
        self, own: Mapping[str, Floats], splits: Iterable[Sequence[Bools]] = ()
    ) -> tuple[ReaderCalibration, dict[str, HeldOutReading]]:
        """`own` is our own model's held-out (score, expected) x essays, by column."""
        samples = {id: self._sample(id, held_out) for id, held_out in own.items()}
        found = cross_validate(samples, splits or self._folds())
        return ReaderCalibration.fit(self.model, self.examples, samples, found), found

    def _sample(self, id: str, own: Floats) -> TopicSample:
        scores, levels = np.full((2, len(self.texts)), np.nan)
        for n, answer in self.answers.items():
            scores[n] = self.corpus.essays[n].scores.get(id, np.nan) if np.isfinite(own[:, n]).all() else np.nan
            levels[n] = answer.judgements[id].level if id in answer.judgements else np.nan
        return TopicSample(self.corpus.rubric.scales[id], scores, own, levels)

    def _folds(self) -> list[tuple[Bools, Bools]]:
        """Copies of one essay stay together."""
        places: dict[str, int] = {}
        folds = np.full(len(self.texts), -1)
        folds[list(self.answers)] = [places.setdefault(self.texts[n], len(places)) % FOLDS for n in self.answers]
        return [(folds != fold, folds == fold) for fold in range(FOLDS)]


def learn_with(reader: SecondReader, corpus: Corpus, held_out: Mapping[str, Floats]) -> ReaderCalibration:
    calibration, _ = ScoredReadings.of(reader, corpus).calibrate(held_out)
    if calibration.examples:
        cause = f"This model holds {how_many(len(calibration.examples), 'scored essay')}, as the reader's examples."
        corpus.notify(Problem("exposure", cause, "Share its file only as you would share the essays."))
    return calibration


def _excerpts(corpus: Corpus) -> tuple[Corpus, list[SentText]]:
    """With a flag on each essay that addresses the grader. What earns nothing is not sent either."""
    essays, excerpts = [], []
    for n, (essay, document) in enumerate(zip(corpus.essays, corpus.documents, strict=True)):
        appeals = find_appeals(document) & ~counted(essay, document)
        essays.append(replace(essay, flags=(*essay.flags, *flags_for(document, appeals))))
        excerpts.append(SentText.of(document, appeals | corpus.hidden(n, bool(corpus.void), False)))
    return without_overruled_claims(replace(corpus, essays=essays)), excerpts


def _read(
    reader: SecondReader, corpus: Corpus, examples: Sequence[ScoredExample], excerpts: Mapping[int, SentText]
) -> dict[int, ReaderAnswer]:
    """No essay is its own example."""
    requests = [
        ReadingRequest(corpus.rubric, [example for example in examples if example.text != own.text], own)
        for own in excerpts.values()
    ]
    answers = ask(reader, requests, corpus.progress)
    for problem in problems_in(answers):
        corpus.notify(problem)
    return {n: _admitted(own, corpus, n) for n, own in zip(excerpts, answers, strict=True)}


def _admitted(answer: ReaderAnswer, corpus: Corpus, n: int) -> ReaderAnswer:
    """A sentence that gets a topic wrong, or asserts nothing, is no evidence for it, whoever cites it."""
    findings, scales, kept = corpus.findings[n] if corpus.findings else {}, corpus.rubric.scales, dict[str, Judgement]()
    for id, own in answer.judgements.items():
        barred = findings.get(id, ClaimFindings())
        rows = tuple(row for row in own.rows if row not in barred.wrong and row not in barred.unasserted)
        if own.level == scales[id].min:
            kept[id] = own
        elif rows:
            kept[id] = replace(own, rows=rows)
    return replace(answer, judgements=kept)


def _caveat(answer: ReaderAnswer, excerpt: SentText, lacking: Sequence[str]) -> str | None:
    if answer.fault or not excerpt.rows:
        return f"Scored without the second reader: {answer.fault or NOTHING_TO_READ}."
    return f"The second reader gave no level with evidence for {', '.join(lacking)}." if lacking else None
