"""What assessing an essay gives. `dataclasses.asdict` of a Result is its row in JSON Lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, Literal

from rubricate.essay import Correction, Flag, LabelledSpan, Span
from rubricate.kinds import CONTENT, Kind, Nature

DECIMALS = 6

# Whose a score, a highlight or a comment is: the teacher's, or the model's, which the teacher has checked or not.
Authorship = Literal["teacher", "checked", "unchecked"]
TEACHER: Final = "teacher"
CHECKED: Final = "checked"
UNCHECKED: Final = "unchecked"

READER: Final = "reader"  # the kind of Reason that a second reader gives

# The caveats of a topic that states a claim.
NOT_CHECKED: Final = "Not checked for correctness: a wrong statement in the right words may earn this score."
UNSURE: Final = "Check this: a sentence on this topic may contradict the rubric."


class Verdict(StrEnum):
    """How well a model agrees with the teacher on one topic."""

    NO_SCORES = "No scores"
    ALL_SAME = "All scores the same"
    TOO_FEW = "Too few examples"
    WEAK = "Weak"
    FAIR = "Fair"
    GOOD = "Good"


@dataclass(frozen=True, slots=True)
class Reason:
    """One aspect of the essay, and the points that it added to a score or took from it."""

    kind: str
    message: str
    points: float


@dataclass(frozen=True, slots=True)
class TopicResult:
    """`score` lies on the scale, `expected` is the unrounded estimate. A provisional score rests on no scores.

    A manual topic carries the teacher's score, where the essay came with one, and no evidence.
    `confidence` is the chance that the teacher would give the same score or, with more than three levels, one within a
    step. `misconceptions` earned nothing: each is labelled with the rubric's misconception that it states, or with ""
    where it denies or reverses the topic's claim. `verdict` is the model's on this topic. Where the teacher's score
    has taken the place of the model's, that one is kept as `suggested`. A move or a skill has `reasons`, and a skill
    may have `corrections`. `caveat` tells the teacher why the model gave no score, or what limits it.
    """

    score: float | None = None
    expected: float | None = None
    provisional: bool = False
    evidence: tuple[Span, ...] = ()
    confidence: float | None = None
    misconceptions: tuple[LabelledSpan, ...] = ()
    source: Authorship = UNCHECKED
    evidence_source: Authorship = UNCHECKED
    verdict: str | None = None
    suggested: float | None = None
    kind: Kind = CONTENT
    aspects: tuple[str, ...] = ()
    reasons: tuple[Reason, ...] = ()
    corrections: tuple[Correction, ...] = ()
    caveat: str | None = None

    @property
    def nature(self) -> Nature:
        return Nature(self.kind, self.aspects)


@dataclass(frozen=True, slots=True)
class Sentence(Span):
    """`strength` says, from 0 to 1, how well the sentence serves each topic."""

    function: str | None
    strength: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Paragraph(Span):
    """One that stands outside the argument has a `frame`: title, greeting, heading, sign_off, or a kind of matter."""

    function: str | None
    frame: str | None = None


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that the structure lacks or, with offsets, a passage that is out of place."""

    kind: str
    message: str
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, slots=True)
class OrganizationResult:
    """`caveat` says what limits the labels, such as a language for which no cue phrases are known."""

    score: float | None = None
    expected: float | None = None
    reasons: tuple[Reason, ...] = ()
    gaps: tuple[Gap, ...] = ()
    caveat: str | None = None
    source: Authorship = UNCHECKED
    verdict: str | None = None
    suggested: float | None = None
    provisional: bool = False


@dataclass(frozen=True, slots=True)
class Feedback:
    """One thing to tell the student. `link` leads to a worked example."""

    kind: str
    message: str
    topic: str | None = None
    start: int | None = None
    end: int | None = None
    link: str | None = None
    source: Authorship = UNCHECKED


@dataclass(frozen=True, slots=True)
class ReaderOpinion:
    """A second reader's `level` for one score column, as it gave it and `calibrated` to the teacher's standard.

    `own` is the score without it, and `weight` its share in the score with it. The `draft_comment` is machine-written.
    """

    level: float
    calibrated: float
    own: float
    differs: bool
    weight: float
    evidence: tuple[Span, ...]
    draft_comment: str


@dataclass(frozen=True, slots=True)
class SecondReading:
    """For the teacher alone. `caveat` says where the language `model` was not used, and why."""

    model: str
    opinions: Mapping[str, ReaderOpinion]
    caveat: str | None = None

    def counts_in(self, column: str) -> bool:
        return column in self.opinions and self.opinions[column].weight > 0


@dataclass(frozen=True, slots=True)
class Result:
    """`total` is the share of the rubric's points that was earned; None while a score that counts is missing.

    `teacher_scores` came with the essay. They count in place of the model's, in `total` and in every output.
    """

    id: str
    text: str
    topics: Mapping[str, TopicResult]
    sentences: tuple[Sentence, ...]
    paragraphs: tuple[Paragraph, ...]
    organization: OrganizationResult
    total: float | None
    flags: tuple[Flag, ...]
    feedback: tuple[Feedback, ...]
    extra: Mapping[str, Any]
    priority: float = 0  # from 0 to 1: how much the essay needs a human
    teacher_scores: Mapping[str, float] = field(default_factory=dict)
    second_reading: SecondReading | None = None


@dataclass(frozen=True, slots=True)
class Agreement:
    """How well a model matched the teacher, for one score column, on essays that it had not learned from.

    The figures are None where there were too few scores to measure them. `verdict` is one of the Verdict values, and
    `advice` is a sentence that a teacher can act on.
    """

    scored: int
    qwk: float | None
    exact: float | None
    verdict: str
    advice: str


@dataclass(frozen=True, slots=True)
class ReaderAgreement:
    """On the scored essays but the reader's examples. `reader` covers those of them for which it gave a level."""

    own: Agreement
    reader: Agreement
    both: Agreement
    weight: float


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A training sentence, the essay that it came from, that essay's score for the topic, and its cosine."""

    text: str
    essay: str
    score: float
    similarity: float
