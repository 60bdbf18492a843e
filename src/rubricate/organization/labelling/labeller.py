"""The default labeller: rules, with corrections if any essays were marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from rubricate.essay import LabelledSpan
from rubricate.numeric import Floats
from rubricate.organization.labelling.cues import load_cues
from rubricate.organization.labelling.learning import Corrections, Lesson, marked_labels
from rubricate.organization.labelling.reading import Reading, meanings_of
from rubricate.organization.labelling.roles import build_structure
from rubricate.organization.labelling.rules import apply_rules
from rubricate.organization.structure import Labeller, Structure
from rubricate.progress import Progress, silent
from rubricate.rubric import Rubric
from rubricate.text.document import Document, tidy
from rubricate.text.encoder import Encoder
from rubricate.text.words import split_words


@dataclass(frozen=True)
class RuleLabeller:
    language: str
    prompt: Floats | None = None  # its meaning, as a vector
    corrections: Corrections | None = None

    def label(self, documents: Sequence[Document]) -> list[Structure]:
        return [self._label(document) for document in documents]

    def _label(self, document: Document) -> Structure:
        reading = Reading.of(document, load_cues(self.language), self.prompt)
        labels = apply_rules(reading)
        if self.corrections:
            labels = self.corrections.apply(reading, labels)
        return build_structure(document, reading, labels)


def fit_labeller(
    rubric: Rubric,
    encoder: Encoder,
    documents: Sequence[Document],
    functions: Sequence[Sequence[LabelledSpan]],
    progress: Progress = silent,
) -> Labeller:
    """`functions` runs in step with `documents`. It takes marks of two kinds or more to learn anything."""
    text = tidy(rubric.prompt or "")
    prompt = meanings_of([split_words(text)], encoder.encode([text]))[0] if text else None
    lessons = []
    for document, marks in zip(documents, functions, strict=True):
        if marks and len(document):
            reading = Reading.of(document, load_cues(rubric.language), prompt)
            marked = marked_labels([document.spans[n] for n in reading.rows], marks)
            lessons.append(Lesson(reading, apply_rules(reading), marked))
    labels = tuple(sorted({label for lesson in lessons for label in lesson.marked if label}))
    if len(labels) < 2:
        return RuleLabeller(rubric.language, prompt)
    progress("Learning the marked functions", 0, 1)
    corrections = Corrections.fit(lessons, labels)
    progress("Learning the marked functions", 1, 1)
    return RuleLabeller(rubric.language, prompt, corrections)
