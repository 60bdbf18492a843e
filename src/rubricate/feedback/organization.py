"""An essay's organization, in words."""

from collections.abc import Mapping

from rubricate.feedback.gaps import find_gaps
from rubricate.feedback.phrases import phrases_for
from rubricate.organization.scorer import Estimate
from rubricate.organization.structure import Structure
from rubricate.result import DECIMALS, OrganizationResult, Reason
from rubricate.rubric import Rubric
from rubricate.text.document import Document

MOST_REASONS = 3
LEAST_REASON = 0.015  # of the scale's width


def explain_organization(
    rubric: Rubric, document: Document, structure: Structure, estimate: Estimate | None, cued: bool
) -> OrganizationResult:
    """`cued` says that the labeller knew the language's cue phrases."""
    if rubric.organization is None:
        return OrganizationResult()
    phrases = phrases_for(rubric.language)
    gaps, caveat = find_gaps(document, structure, phrases), None if cued else phrases["caveat.no_cues"]
    if estimate is None or rubric.organization.scale is None:
        return OrganizationResult(gaps=gaps, caveat=caveat)
    reasons = _main_reasons(estimate.reasons, LEAST_REASON * rubric.organization.scale.width, phrases)
    return OrganizationResult(estimate.score, round(estimate.expected, DECIMALS), reasons, gaps, caveat)


def _main_reasons(points: Mapping[str, float], least: float, phrases: Mapping[str, str]) -> tuple[Reason, ...]:
    largest = sorted(points, key=lambda kind: -abs(points[kind]))[:MOST_REASONS]
    return tuple(
        Reason(kind, phrases[f"{'raised' if points[kind] > 0 else 'lowered'}.{kind}"], round(points[kind], 2))
        for kind in largest
        if abs(points[kind]) >= least
    )
