"""How an essay is built, in words: the reasons for its organization score, and what to change."""

from collections.abc import Iterator, Mapping

from rubricate.feedback.gaps import find_gaps
from rubricate.feedback.remarks import STRENGTH, Remark
from rubricate.languages import phrases_for
from rubricate.result import DECIMALS, READER, Feedback, OrganizationResult, Reason
from rubricate.rubric import ORGANIZATION, Organization, Rubric
from rubricate.scale import Scale
from rubricate.scoring import TopicPrediction
from rubricate.text.document import Document

MOST_REASONS = 3
LEAST_REASON = 0.015  # of the scale's width
WEAK, STRONG = 0.6, 0.8  # shares of the scale
MOST_WEAKNESSES = 2
SAID_BY_GAP = {"no_paragraphs": "paragraphs", "long_paragraph": "paragraphs"} | dict.fromkeys(
    ("late_thesis", "late_introduction", "early_conclusion"), "order"
)


def explain_organization(
    rubric: Rubric, document: Document, estimate: TopicPrediction | None, cued: bool
) -> OrganizationResult:
    """`cued` says that the labeller knew the language's cue phrases."""
    if not rubric.shows_structure:
        return OrganizationResult()
    phrases = phrases_for(rubric.language)
    gaps, caveat = find_gaps(document, document.structure, phrases), None if cued else phrases["caveat.no_cues"]
    if estimate is None:
        return OrganizationResult(gaps=gaps, caveat=caveat)
    reasons = main_reasons(estimate.reasons, rubric.scales[ORGANIZATION], rubric.language)
    return OrganizationResult(estimate.score, round(estimate.expected, DECIMALS), reasons, gaps, caveat)


def main_reasons(points: Mapping[str, float], scale: Scale, language: str) -> tuple[Reason, ...]:
    phrases, least = phrases_for(language), LEAST_REASON * scale.width
    largest = sorted(points, key=lambda kind: -abs(points[kind]))[:MOST_REASONS]
    return tuple(
        Reason(kind, phrases[f"{'raised' if points[kind] > 0 else 'lowered'}.{kind}"], round(points[kind], 2))
        for kind in largest
        if abs(points[kind]) >= least
    )


def structure_remarks(asked: Organization, found: OrganizationResult, phrases: Mapping[str, str]) -> Iterator[Remark]:
    """No one change earns all the points that are left, so each further one counts for less."""
    changes = [Feedback(gap.kind, gap.message, None, gap.start, gap.end) for gap in found.gaps]
    share = 0.5 if asked.scale is None or found.score is None else (found.score - asked.scale.min) / asked.scale.width
    if share >= 1:
        changes = []  # full marks leave nothing to ask for
    if share < WEAK:
        said = {SAID_BY_GAP.get(gap.kind) for gap in found.gaps}
        weak = [reason.kind for reason in found.reasons if reason.points < 0 and reason.kind not in said]
        weak = [kind for kind in weak if f"improve.{kind}" in phrases]
        changes += [Feedback(f"weak_{kind}", phrases[f"improve.{kind}"]) for kind in weak[:MOST_WEAKNESSES]]
        if not changes and found.score is not None:
            changes.append(Feedback("weak_structure", phrases["improve.structure"]))
    elif share >= STRONG and not changes:
        praised = [reason for reason in found.reasons if reason.points > 0 and reason.kind != READER]
        yield from [Remark(Feedback(STRENGTH, reason.message)) for reason in praised[:1]]
    left = asked.weight * (1 - share) * asked.scale.width if asked.scale else 0
    for n, change in enumerate(changes, 1):
        yield Remark(change, round(left / n, 6), share)
