"""The one list of stages that training, assessing and evaluation all run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

from threadpoolctl import threadpool_limits

from rubricate.kinds import CONTENT
from rubricate.model.routing import Scoring
from rubricate.organization.labelling import RuleLabeller
from rubricate.scoring import Config, Corpus, Labeller
from rubricate.screening.gaming import Screen
from rubricate.screening.misconceptions import SYNONYMOUS, find_misconceptions


class Stage(Protocol):
    """A frozen dataclass, kept in the model file."""

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        """The stage, if anything needs it, and the training essays as the later stages should see them."""

    def apply(self, corpus: Corpus) -> Corpus: ...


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
        findings = self.screen.inspect(corpus.rubric, [e.text for e in corpus.essays], corpus.documents, corpus.encoder)
        essays = [replace(e, flags=e.flags + found.flags) for e, found in zip(corpus.essays, findings, strict=True)]
        return replace(corpus, essays=essays, void=[found.void for found in findings])


@dataclass(frozen=True)
class ClaimCheck:
    """Finds the sentences that state a misconception, or deny a topic's claim."""

    synonymous: float = SYNONYMOUS

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        needed = any(method.screened and method.kind == CONTENT for method in config.used_by(corpus.rubric))
        return cls() if needed else None, corpus

    def apply(self, corpus: Corpus) -> Corpus:
        topics = corpus.rubric.content_topics
        found = find_misconceptions(corpus.rubric, corpus.documents, corpus.encoder, self.synonymous)
        wrong: list[dict[str, dict[int, str]]] = [{} for _ in found]
        for own, claims, void in zip(wrong, found, corpus.void, strict=True):
            for claim in claims:
                if not void[claim.sentence]:
                    own.setdefault(topics[claim.topic].id, {})[claim.sentence] = claim.misconception
        return replace(corpus, wrong_claims=wrong)


@dataclass(frozen=True)
class Labelling:
    """Gives each sentence and paragraph its function."""

    labeller: Labeller

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        needed = next((method.labeller for method in config.methods if method.labeller), None)
        if config.scores_only and not needed:
            return None, corpus
        stage = cls((needed or RuleLabeller).fit(corpus))
        return stage, stage.apply(corpus) if needed else corpus

    def apply(self, corpus: Corpus) -> Corpus:
        pairs = zip(corpus.documents, self.labeller.label(corpus.documents), strict=True)
        return replace(corpus, documents=[replace(document, structure=own) for document, own in pairs])


STAGES: tuple[type[Stage], ...] = (Screening, ClaimCheck, Labelling, Scoring)


def fit_stages(corpus: Corpus, config: Config) -> tuple[Stage, ...]:
    stages = []
    with threadpool_limits(1):  # sums in another order would give another model
        for kind in STAGES:
            stage, corpus = kind.fit(corpus, config)
            stages.append(stage)
    return tuple(filter(None, stages))


def run_stages(stages: Sequence[Stage], corpus: Corpus) -> Corpus:
    for stage in stages:
        corpus = stage.apply(corpus)
    return corpus
