"""The default labeller: rules, with corrections if any essays were marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rubricate.errors import Problem
from rubricate.numeric import Floats
from rubricate.organization.labelling.argument import Argument, meanings_of
from rubricate.organization.labelling.cues import has_cues, load_cues
from rubricate.organization.labelling.learning import Corrections, MarkedEssay, marked_labels
from rubricate.organization.labelling.rules import OBJECTING, apply_rules, find_landmarks
from rubricate.scoring import Corpus
from rubricate.text.document import Document, Structure, tidy
from rubricate.text.words import split_words

_OPENING = ("lead", "prompt", "thesis")


@dataclass(frozen=True)
class RuleLabeller:
    language: str
    prompt: Floats | None = None  # its meaning, as a vector
    corrections: Corrections | None = None
    objecting: float = 0.5

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        """It takes marked functions of two kinds or more to learn anything."""
        rubric = corpus.rubric
        if rubric.organization and not has_cues(rubric.language):
            cause = f"No cue phrases are known for '{rubric.language}': labels will rest on position and similarity."
            corpus.notify(Problem("no_cues", cause, facts={"language": rubric.language}))
        prompt = prompt_meaning(corpus)
        examples = []
        for document, essay in zip(corpus.documents, corpus.essays, strict=True):
            if essay.functions and len(document):
                argument = Argument.of(document, load_cues(rubric.language), prompt)
                marked = marked_labels([document.spans[n] for n in argument.rows], essay.functions)
                examples.append(MarkedEssay(argument, apply_rules(argument, find_landmarks(argument)), marked))
        labels = tuple(sorted({label for example in examples for label in example.marked if label}))
        if len(labels) < 2:
            return cls(rubric.language, prompt, objecting=OBJECTING)
        corpus.progress("Learning the marked functions", 0, 1)
        corrections = Corrections.fit(examples, labels)
        corpus.progress("Learning the marked functions", 1, 1)
        return cls(rubric.language, prompt, corrections, OBJECTING)

    def label(self, documents: Sequence[Document]) -> list[Structure]:
        return [self._label(document) for document in documents]

    def _label(self, document: Document) -> Structure:
        argument = Argument.of(document, load_cues(self.language), self.prompt)
        labels = apply_rules(argument, find_landmarks(argument), self.objecting)
        if self.corrections:
            labels = self.corrections.apply(argument, labels)
        return build_structure(document, argument, labels)


def prompt_meaning(corpus: Corpus) -> Floats | None:
    text = tidy(corpus.rubric.prompt or "")
    return meanings_of([split_words(text)], corpus.encoder.encode([text]))[0] if text else None


def build_structure(document: Document, argument: Argument, labels: Sequence[str]) -> Structure:
    """A frame takes the role of the paragraph that it introduces or closes, so it never adds a part to the essay."""
    sentences = ["transition"] * len(document)
    for row, label in zip(argument.rows, labels, strict=True):
        sentences[row] = label
    roles: list[str] = []
    alone = argument.frames.count(None) == 1
    for n, (frame, rows) in enumerate(zip(argument.frames, document.paragraphs, strict=True)):
        if not frame:
            role = _role(sentences[rows.start : rows.stop], roles[-1] if roles else None, alone)
            roles += [role] * (n + 1 - len(roles))
    roles += roles[-1:] * (len(argument.frames) - len(roles))
    return Structure(tuple(sentences), tuple(roles), argument.frames)


def _role(labels: Sequence[str], previous: str | None, alone: bool) -> str:
    proposals = labels.count("solution") + labels.count("suggestion")
    concludes = "conclusion" in labels or previous == "conclusion"
    if concludes and 2 * (labels.count("conclusion") + proposals) > len(labels):
        return "conclusion"
    opening = sum(label in _OPENING for label in labels)
    if 2 * opening > len(labels):
        return "introduction"
    if opening and not alone and (previous is None or (labels[-1] == "thesis" and "main_idea" not in labels)):
        return "introduction"
    objections = labels.count("rebuttal")
    if 2 * objections >= len(labels) or (labels[0] == "rebuttal" and not alone):
        return "rebuttal"
    return "body"
