"""The default labeller."""

from collections.abc import Sequence
from dataclasses import dataclass

from rubricate.essay import LabelledSpan
from rubricate.organization.frames import find_frames
from rubricate.organization.structure import Labeller, Structure
from rubricate.progress import Progress, silent
from rubricate.rubric import Rubric
from rubricate.text.document import Document, language_code
from rubricate.text.encoder import Encoder


@dataclass(frozen=True)
class RuleLabeller:
    language: str

    def label(self, documents: Sequence[Document]) -> list[Structure]:
        return [self._label(document) for document in documents]

    def _label(self, document: Document) -> Structure:
        last = len(document.paragraphs) - 1
        roles = tuple("introduction" if not n else "conclusion" if n == last else "body" for n in range(last + 1))
        names = {"introduction": "lead", "body": "support", "conclusion": "conclusion"}
        sentences = tuple(names[role] for role, rows in zip(roles, document.paragraphs, strict=True) for _ in rows)
        return Structure(sentences, roles, find_frames(document))


RECORDS = (RuleLabeller,)


def has_cues(language: str) -> bool:
    return language_code(language) in ("en", "es")


def fit_labeller(
    rubric: Rubric,
    encoder: Encoder,
    documents: Sequence[Document],
    functions: Sequence[Sequence[LabelledSpan]],
    progress: Progress = silent,
) -> Labeller:
    return RuleLabeller(rubric.language)
