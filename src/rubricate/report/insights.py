"""The class overview's findings as rows of text, for a spreadsheet."""

from collections.abc import Iterator

from rubricate.insights import Insights
from rubricate.report.rendering import percent
from rubricate.report.summary import Summary

HEADER = (("finding", 26), ("about", 30), ("detail", 100), ("essays", 40))


def insight_rows(summary: Summary) -> Iterator[tuple[str, str, str, str]]:
    insights = summary.classroom.insights()
    names = {column.id: column.name for column, _ in summary.tallies}
    for review in insights.review:
        yield "Read first", f"Priority {review.priority:.2f}", " ".join(review.reasons), review.essay.name
    for column, tally in summary.missed:
        detail = f"{tally.count - tally.at_high} of {tally.count} lost points; {tally.at_low} got the lowest score."
        yield "Missed", column.name, detail + (" Provisional." if tally.provisional else ""), ""
    for name, count in summary.gaps.most_common():
        yield "Structure", name, f"{count} of {summary.outlined} essays.", ""
    for held in insights.misconceptions:
        belief = held.belief or f"Says the opposite, as in: {held.quotations[0].text}"
        essays = ", ".join(quotation.essay.name for quotation in held.quotations)
        yield "Misconception", names[held.topic], f"{held.essays} of {summary.essays}: {belief}", essays
    for id, example in insights.examples.items():
        yield "Strong example", names[id], example.text, example.essay.name
    for pair in insights.entangled:
        detail = f"r = {pair.r:.2f} on {pair.essays} essays, so their evidence cannot be told apart."
        yield "Scores move together", f"{names[pair.first]} and {names[pair.second]}", detail, ""
    yield from _alike(insights)


def _alike(insights: Insights) -> Iterator[tuple[str, str, str, str]]:
    for group in insights.alike:
        detail = f"About {percent(round(group.overlap, 1))} of their wording is the same. That does not say why."
        yield "Near-identical essays", "", detail, ", ".join(essay.name for essay in group.essays)
    if insights.uncompared:
        yield "Near-identical essays", "", f"The last {insights.uncompared:,} essays were not compared.", ""
