"""What each sentence and paragraph does in the argument."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rubricate.text.document import Document


@dataclass(frozen=True, slots=True)
class Structure:
    """In step with a document's sentences and paragraphs.

    `frames` marks each paragraph that stands outside the argument: a title, greeting, heading or sign_off.
    """

    sentences: tuple[str, ...]
    paragraphs: tuple[str, ...]
    frames: tuple[str | None, ...]


class Labeller(Protocol):
    def label(self, documents: Sequence[Document]) -> list[Structure]:
        """Every document has at least one sentence."""
