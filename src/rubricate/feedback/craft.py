"""Feedback on a move or a skill: the level reached, what the next one asks, and the place in this essay to start."""

from collections.abc import Iterator, Mapping, Sequence

from rubricate.essay import Correction, Span
from rubricate.feedback.levels import from_descriptors, own_words
from rubricate.feedback.remarks import MISSING, PARTIAL, STRENGTH, Remark
from rubricate.kinds import MOVE
from rubricate.kinds.nature import MECHANICS
from rubricate.result import Feedback, Result, TopicResult
from rubricate.rubric import ORGANIZATION, Topic

SLIPS = MECHANICS | {"variety": ("run_on", "fragment")}  # the kinds that are marked for each skill
# The skill to work on, by the reason that cost most.
SKILL_OF = {"links": "cohesion", "phrasing": "vocabulary", "sentences": "variety", "development": "length"}
WHOLE = (ORGANIZATION, "length", "writing")  # no one sentence is the place to start
FEWEST_CHARACTERS = 40  # of a sentence that is worth reworking


def share_corrections(
    found: Sequence[Correction], aspects: Mapping[str, Sequence[str]]
) -> dict[str, tuple[Correction, ...]]:
    """Each sure one goes to the topic that is most nearly about it. A rubric that asks for none gets none."""
    owners: dict[str, str] = {}
    for aspect, kinds in SLIPS.items():
        for id in (id for id, own in aspects.items() if aspect in own):
            owners = dict.fromkeys(kinds, id) | owners
    return {id: tuple(slip for slip in found if slip.sure and owners.get(slip.kind) == id) for id in aspects}


def craft_remarks(topic: Topic, result: Result, phrases: Mapping[str, str]) -> Iterator[Remark]:
    """It goes by the score that counts, so it never asks for more at full marks, nor praises the lowest."""
    found, scale = result.topics[topic.id], topic.scale
    if (score := found.score) is None:
        return
    kind = STRENGTH if score >= scale.max else PARTIAL if score > scale.min else MISSING
    strength = {Span(own.start, own.end): own.strength.get(topic.id, 0) for own in result.sentences}
    if kind == STRENGTH:
        action, span = phrases[f"praise.{next(iter(found.aspects), 'writing')}"], _best(found.evidence, strength)
    elif found.kind == MOVE:
        action, span = _move(found, kind, strength, phrases)
    else:
        action, span = _skill(found, result, strength, phrases)
    message = (
        own_words(topic, score) or f"{from_descriptors(topic, score, found.provisional, phrases)} {action}".strip()
    )
    start, end = (span.start, span.end) if span else (None, None)
    item = Feedback(kind, message, topic.id, start, end, None if kind == STRENGTH else topic.example)
    yield Remark(item, topic.weight * (scale.max - score), (score - scale.min) / scale.width)


def _move(
    found: TopicResult, kind: str, strength: Mapping[Span, float], phrases: Mapping[str, str]
) -> tuple[str, Span | None]:
    span = None if kind == MISSING else _best(found.evidence, strength)
    return phrases[f"{'build' if span else 'add' if kind == MISSING else 'strengthen'}.{found.aspects[0]}"], span


def _skill(
    found: TopicResult, result: Result, strength: Mapping[Span, float], phrases: Mapping[str, str]
) -> tuple[str, Span | None]:
    if found.corrections:
        worst = max(strength, key=lambda span: sum(map(span.overlaps, found.corrections)))
        return phrases["rework.marked"], worst
    if ORGANIZATION in found.aspects and result.organization.gaps:
        gap = result.organization.gaps[0]
        return gap.message, None if gap.start is None or gap.end is None else Span(gap.start, gap.end)
    costly = (SKILL_OF.get(reason.kind, reason.kind) for reason in found.reasons if reason.points < 0)
    aspect = next((own for own in costly if own in found.aspects), next(iter(found.aspects), "writing"))
    argued = [own for own in result.paragraphs if not own.frame]
    candidates = [
        span
        for span, own in strength.items()
        if own
        and span.end - span.start >= FEWEST_CHARACTERS
        and span not in found.evidence
        and any(map(span.overlaps, argued))
    ]
    if aspect in WHOLE or aspect in MECHANICS or not candidates:
        return phrases[f"strengthen.{aspect}"], None
    return phrases[f"rework.{aspect}"], min(candidates, key=strength.__getitem__)


def _best(evidence: Sequence[Span], strength: Mapping[Span, float]) -> Span | None:
    return max(evidence, key=lambda span: strength.get(span, 0), default=None)
