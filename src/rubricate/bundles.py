"""The example classes and starter rubrics that come with the package, for the commands and the web app to offer."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rubricate.kinds.inference import PLACEHOLDER

if TYPE_CHECKING:
    from rubricate.rubric import Rubric

PACKAGE = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class ExampleClass:
    """A folder with rubric.yaml, scored.csv and new.csv. The essays are model-written, the scores model-labelled."""

    title: str
    summary: str
    folder: Path


@dataclass(frozen=True, slots=True)
class Starter:
    title: str
    path: Path


DEFAULT_EXAMPLE = "science"
EXAMPLES = {
    DEFAULT_EXAMPLE: ExampleClass(
        "Why cities are hotter",
        "Science essays, with a rubric of the ideas that they should explain.",
        PACKAGE / "example",
    ),
    "argument": ExampleClass(
        "Should the buses be free?",
        "Argumentative essays, with a grid that runs from thesis to conventions.",
        PACKAGE / "example-argument",
    ),
}

COMMENTED_RUBRIC = PACKAGE / "starter" / "rubric.yaml"
STARTERS = {
    name: Starter(title, PACKAGE / "starter" / f"{name}.yaml")
    for name, title in {
        "argument": "Argument",
        "explanatory": "Explanatory essay",
        "literary-analysis": "Literary analysis",
        "lab-report": "Lab report",
        "short-answer": "Short answer",
    }.items()
}


def how_to_adapt(starter: "Rubric") -> str:
    advice = "Add your question, and change whatever does not fit."
    blanks = [f"“{topic.name}”" for topic in starter.topics if topic.description.startswith(PLACEHOLDER)]
    return f"{advice} Fill in what a good essay says under {' and '.join(blanks)}." if blanks else advice
