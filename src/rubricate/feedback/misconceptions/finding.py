"""Each sentence against each topic."""

from collections.abc import Sequence
from dataclasses import dataclass

from rubricate.rubric import Rubric
from rubricate.text.document import Document
from rubricate.text.encoder import Encoder
from rubricate.text.words import split_words


@dataclass(frozen=True, slots=True)
class Slip:
    """`topic` indexes the content topics. `misconception` is empty where the topic's own claim is contradicted."""

    sentence: int
    topic: int
    misconception: str


def find_misconceptions(rubric: Rubric, documents: Sequence[Document], encoder: Encoder) -> list[tuple[Slip, ...]]:
    known = {split_words(text): (n, text) for n, t in enumerate(rubric.content_topics) for text in t.misconceptions}
    return [tuple(Slip(n, *known[words]) for n, words in enumerate(d.words) if words in known) for d in documents]
