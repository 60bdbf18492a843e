"""Writing the page."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rubricate.evaluation.validity import Validity
from rubricate.files import replacing
from rubricate.report.rendering import Asset, render
from rubricate.report.validity import drawing
from rubricate.report.validity.evidence import evidence
from rubricate.report.validity.sections import Section

STYLE = Asset.join("base.css", "validity.css")


def write_validity_report(
    path: Path, validities: Mapping[str, Validity], *, title: str, sections: Sequence[Section] = ()
) -> None:
    """Write a verdict for each topic, then the evidence for each, then `sections`."""
    topics = [(name, validity, list(evidence(validity))) for name, validity in validities.items()]
    page = render("validity/page.html", title=title, topics=topics, draw=drawing, sections=sections, style=STYLE)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
