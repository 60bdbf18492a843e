"""Feedback on how the essay is built."""

from collections.abc import Iterator, Mapping

from rubricate.feedback.remarks import STRENGTH, Remark
from rubricate.result import Feedback, OrganizationResult
from rubricate.rubric import Organization

WEAK, STRONG = 0.6, 0.8  # shares of the scale
MOST_WEAKNESSES = 2
SAID_BY_GAP = {"no_paragraphs": "paragraphs", "long_paragraph": "paragraphs"} | dict.fromkeys(
    ("late_thesis", "late_introduction", "early_conclusion"), "order"
)


def structure_remarks(asked: Organization, found: OrganizationResult, phrases: Mapping[str, str]) -> Iterator[Remark]:
    """No one change earns all the points that are left, so each further one counts for less."""
    changes = [Feedback(gap.kind, gap.message, None, gap.start, gap.end) for gap in found.gaps]
    share = 0.5 if asked.scale is None or found.score is None else (found.score - asked.scale.min) / asked.scale.width
    if share < WEAK:
        said = {SAID_BY_GAP.get(gap.kind) for gap in found.gaps}
        weak = [reason.kind for reason in found.reasons if reason.points < 0 and reason.kind not in said]
        changes += [Feedback(f"weak_{kind}", phrases[f"improve.{kind}"]) for kind in weak[:MOST_WEAKNESSES]]
        if not changes and found.score is not None:
            changes.append(Feedback("weak_structure", phrases["improve.structure"]))
    elif share >= STRONG and not changes:
        yield from [Remark(Feedback(STRENGTH, reason.message)) for reason in found.reasons if reason.points > 0][:1]
    left = asked.weight * (1 - share) * asked.scale.width if asked.scale else 0
    for n, change in enumerate(changes, 1):
        yield Remark(change, round(left / n, 6), share)
