"""The one list of stages that training, assessing and evaluation all run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

from threadpoolctl import threadpool_limits

from rubricate.essay import Essay, Flag, Ruling
from rubricate.model.claims import ClaimCheck
from rubricate.model.overruling import counted
from rubricate.model.proofreading import Proofreading
from rubricate.model.routing import Scoring
from rubricate.model.skimming import Skimming
from rubricate.organization.frames import with_apparatus
from rubricate.organization.labelling import RuleLabeller
from rubricate.rubric import Rubric
from rubricate.runtime import Progress
from rubricate.scoring import Config, Corpus, Labeller
from rubricate.screening.gaming import Screen
from rubricate.text.document import Document, Structure
from rubricate.text.spool import each

NO_ESSAY = Flag("no_essay", "There is no essay, only a name, notes or references. Check what was handed in.")
_COUNT_ALL = Ruling.against(NO_ESSAY)


class Stage(Protocol):
    """A frozen dataclass, kept in the model file."""

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        """The stage, if anything needs it, and the training essays as the later stages should see them."""

    def apply(self, corpus: Corpus) -> Corpus: ...


@dataclass(frozen=True)
class SettingAside:
    """The later stages read each essay as if its front and back matter were not there."""

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        return cls(), cls().apply(corpus)

    def apply(self, corpus: Corpus) -> Corpus:
        def aside(essay: Essay, own: Document) -> Document:
            return replace(own, apparatus=own.detected) if own.detected and _COUNT_ALL not in essay.overruled else own

        documents = each(aside, corpus.essays, corpus.documents)
        essays = [
            replace(essay, flags=(*essay.flags, NO_ESSAY)) if own.apparatus and all(own.matter) else essay
            for essay, own in zip(corpus.essays, documents, strict=True)
        ]
        return replace(corpus, essays=essays, documents=documents)


@dataclass(frozen=True)
class Screening:
    """Flags gaming, and marks the sentences that earn nothing."""

    screen: Screen

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        needed = any(method.screened for method in config.used_by(corpus.rubric))
        if config.scores_only and not needed:
            return None, corpus
        stage = cls(Screen.fit(corpus.rubric, corpus.documents, corpus.encoder))
        return stage, stage.apply(corpus) if needed else corpus

    def apply(self, corpus: Corpus) -> Corpus:
        texts, fine = [e.text for e in corpus.essays], each(counted, corpus.essays, corpus.documents)
        findings = self.screen.inspect(corpus.rubric, texts, corpus.documents, corpus.encoder, fine)
        essays = [replace(e, flags=e.flags + found.flags) for e, found in zip(corpus.essays, findings, strict=True)]
        return replace(corpus, essays=essays, void=[found.void for found in findings])


@dataclass(frozen=True)
class Labelling:
    """Gives each sentence and paragraph its function."""

    labeller: Labeller
    screened: bool = True  # it reads each essay without its apparatus

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        needed = next((method.labeller for method in config.methods if method.labeller), None)
        if config.scores_only and not needed:
            return None, corpus
        screened = all(method.screened for method in config.methods if method.labeller)
        stage = cls((needed or RuleLabeller).fit(replace(corpus, documents=_read(corpus, screened))), screened)
        return stage, stage.apply(corpus) if needed else corpus

    def apply(self, corpus: Corpus) -> Corpus:
        def labelled(own: Document, found: Structure) -> Document:
            return replace(own, structure=with_apparatus(own, found))

        structures = self.labeller.label(_read(corpus, self.screened))
        return replace(corpus, documents=each(labelled, corpus.documents, structures))


def _read(corpus: Corpus, screened: bool) -> Sequence[Document]:
    """A labeller needs a sentence, so a document that is all apparatus is read whole."""
    return each(lambda document: (screened and document.essay_proper()) or document, corpus.documents)


STAGES: tuple[type[Stage], ...] = (SettingAside, Screening, Skimming, ClaimCheck, Labelling, Proofreading, Scoring)


def fit_stages(corpus: Corpus, config: Config) -> tuple[tuple[Stage, ...], Rubric]:
    """The stages, and the rubric to run them with."""
    stages, learned = learn_stages(corpus, config)
    return stages, learned.rubric


def learn_stages(corpus: Corpus, config: Config) -> tuple[tuple[Stage, ...], Corpus]:
    stages = []
    with threadpool_limits(1):  # sums in another order would give another model
        for kind in STAGES:
            stage, corpus = kind.fit(corpus, config)
            stages.append(stage)
    return tuple(filter(None, stages)), corpus


def prepare_stages(stages: Sequence[Stage], progress: Progress) -> None:
    """Download now, in plain sight, what they will need."""
    for stage in stages:
        if isinstance(stage, ClaimCheck):
            stage.prepare(progress)


def run_stages(stages: Sequence[Stage], corpus: Corpus) -> Corpus:
    for stage in stages:
        corpus = stage.apply(corpus)
    return corpus
