"""Templates, their filters, and the style and script that go inside the page."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Self

from jinja2 import Environment, PackageLoader, StrictUndefined

from rubricate.essay import Correction
from rubricate.feedback.advice import first_steps
from rubricate.files import UNWRITABLE
from rubricate.grading.trust import written_qwk
from rubricate.languages import words_for
from rubricate.languages.direction import direction
from rubricate.report.authors import label
from rubricate.rubric import gist


@dataclass(frozen=True, slots=True)
class Asset:
    """Source to inline, with the digest by which the Content Security Policy allows it and nothing else."""

    source: str
    digest: str

    @classmethod
    def join(cls, *names: str) -> Self:
        folder = files("rubricate.report") / "static"
        source = "\n".join((folder / name).read_text(encoding="utf-8") for name in names)
        return cls(source, "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode())


STYLE = Asset.join("base.css", "overview.css", "essay.css", "outline.css", "print.css")
STUDENT_STYLE = Asset.join("base.css", "essay.css", "student.css")
SCRIPT = Asset.join("table.js", "evidence.js", "navigation.js")


def number(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def percent(share: float) -> str:
    return f"{share:z.0%}"


def signed(points: float) -> str:
    return f"{points:+.2f}".replace("-", "−")


def slip_name(slip: Correction, language: str = "en") -> str:
    return words_for(language, "slip")[slip.kind]


environment = Environment(
    loader=PackageLoader("rubricate.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters.update(
    number=number,
    percent=percent,
    signed=signed,
    label=label,
    gist=gist,
    direction=direction,
    first_steps=first_steps,
    slip_name=slip_name,
    qwk=written_qwk,
)


def render(template: str, **context: object) -> str:
    return UNWRITABLE.sub("\ufffd", environment.get_template(template).render(context))


def stream(template: str, **context: object) -> Iterator[str]:
    """Slower than `render`, but never holds the whole page."""
    for chunk in environment.get_template(template).generate(context):
        yield UNWRITABLE.sub("\ufffd", chunk)
