"""An essay, segmented once and encoded once, as every method sees it."""

import unicodedata
from bisect import bisect_right
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress, pairwise

import numpy as np
import regex

from rubricate.encoders.encoder import Encoder
from rubricate.essay import Correction, Span
from rubricate.languages import language_code
from rubricate.numeric import Bools, Floats
from rubricate.runtime import Progress, silent
from rubricate.text.matter import Apparatus, find_apparatus
from rubricate.text.paragraphs import find_lines, find_paragraphs
from rubricate.text.sentences import find_sentences, without_mark
from rubricate.text.words import split_words

CHECKS = ("contradiction", "entailment", "clash")  # a clash is a likely contradiction, on the claim's own subject
_UNSEEN = regex.compile(r"[[\p{Cf}\p{Cs}\p{Cc}]--\s]", regex.VERSION1)


@dataclass(frozen=True, slots=True)
class Structure:
    """What each of a document's sentences and paragraphs does in the argument.

    `frames` marks each paragraph that stands outside it: a title, greeting, heading or sign_off, or a kind of
    Apparatus.
    """

    sentences: tuple[str, ...] = ()
    paragraphs: tuple[str, ...] = ()
    frames: tuple[str | None, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """`spans`, `sentences`, `words` and `vectors` run in step. A paragraph is a range of their indexes."""

    spans: tuple[Span, ...]
    sentences: tuple[str, ...]
    words: tuple[tuple[str, ...], ...]
    vectors: Floats
    paragraphs: tuple[range, ...]
    text: str = ""  # as it came in, which is what the spans count in
    structure: Structure = Structure()  # empty until it is labelled
    apparatus: tuple[Apparatus, ...] = ()  # front and back matter, which stays here when its sentences are dropped
    detected: tuple[Apparatus, ...] = ()  # in segmenting; it counts as apparatus once a stage has set it aside
    corrections: tuple[Correction, ...] = ()  # they also stay; none until it is proofread
    checks: Mapping[str, Floats] = field(default_factory=dict)  # by topic: sentences x CHECKS

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def matter(self) -> list[str | None]:
        """For each paragraph, the kind of apparatus that it is, if any."""
        bounds = [bound for part in self.apparatus for bound in (part.start, part.end)]
        places = (bisect_right(bounds, self.spans[rows.start].start) for rows in self.paragraphs)
        return [self.apparatus[place // 2].kind if place % 2 else None for place in places]

    @property
    def set_aside(self) -> Bools:
        """The sentences of the apparatus."""
        return np.repeat(np.array(self.matter, dtype=bool), list(map(len, self.paragraphs)))

    @property
    def repeats(self) -> Bools:
        """The sentences whose words have been said before."""
        first: dict[tuple[str, ...], int] = {}
        return np.array([first.setdefault(words, n) != n for n, words in enumerate(self.words)], dtype=bool)

    def essay_proper(self) -> "Document":
        """Without its apparatus, which may leave nothing."""
        return self.without(self.set_aside) if self.apparatus else self

    def without(self, dropped: Bools) -> "Document":
        """As if these sentences had never been written. The others keep their offsets."""
        if not dropped.any():
            return self
        kept, structure = (~dropped).tolist(), self.structure
        paragraphs = [[n for n in rows if kept[n]] for rows in self.paragraphs]
        return replace(
            self,
            spans=tuple(compress(self.spans, kept)),
            sentences=tuple(compress(self.sentences, kept)),
            words=tuple(compress(self.words, kept)),
            vectors=self.vectors[~dropped],
            checks={topic: own[~dropped] for topic, own in self.checks.items()},
            paragraphs=consecutive(list(filter(None, paragraphs))),
            structure=Structure(
                tuple(compress(structure.sentences, kept)),
                tuple(compress(structure.paragraphs, paragraphs)),
                tuple(compress(structure.frames, paragraphs)),
            ),
        )


def tidy(text: str) -> str:
    """The text as it reads: ligatures spelled out, invisible characters gone, single spaces."""
    seen = text if text.isprintable() else _UNSEEN.sub("", text)
    return " ".join(unicodedata.normalize("NFKC", seen).split())


def segment(text: str, language: str) -> list[list[Span]]:
    """The sentences of each paragraph."""
    return _lay_out(text, language)[0]


def _lay_out(text: str, language: str) -> tuple[list[list[Span]], tuple[Apparatus, ...]]:
    """The essay's lines are joined with its apparatus blanked out, so that the one has no bearing on the other."""
    lines, proper, code = find_lines(text), text, language_code(language)
    if apparatus := find_apparatus(text, lines):
        bounds = [0, *(bound for part in apparatus for bound in (part.start, part.end)), len(text)]
        pieces = [text[start:end] for start, end in pairwise(bounds)]
        pieces[1::2] = ["\n" * len(piece) for piece in pieces[1::2]]
        lines = find_lines(proper := "".join(pieces))
    paragraphs = sorted([*find_paragraphs(proper, lines), *apparatus], key=lambda paragraph: paragraph.start)
    return [found for paragraph in paragraphs if (found := find_sentences(text, paragraph, code))], apparatus


def read_documents(
    texts: Sequence[str], language: str, encoder: Encoder, progress: Progress = silent
) -> list[Document]:
    return encode_documents([segment_document(text, language) for text in texts], encoder, progress)


def segment_document(text: str, language: str) -> Document:
    """Its vectors have no dimensions yet."""
    layout, apparatus = _lay_out(text, language)
    spans = tuple(span for paragraph in layout for span in paragraph)
    sentences = tuple(tidy(without_mark(span.of(text))) for span in spans)
    words, vectors = tuple(map(split_words, sentences)), np.zeros((len(spans), 0), dtype=np.float32)
    return Document(spans, sentences, words, vectors, consecutive(layout), text, detected=apparatus)


def encode_documents(documents: Sequence[Document], encoder: Encoder, progress: Progress = silent) -> list[Document]:
    return with_vectors(documents, encoder.encode([each for own in documents for each in own.sentences], progress))


def with_vectors(documents: Sequence[Document], vectors: Floats) -> list[Document]:
    """`vectors` has a row for each sentence of them all."""
    pairs = zip(documents, consecutive(documents), strict=True)
    return [replace(document, vectors=vectors[rows.start : rows.stop]) for document, rows in pairs]


def consecutive(groups: Sequence[Sized]) -> tuple[range, ...]:
    """The rows that each group takes when all are laid end to end."""
    return tuple(range(*bounds) for bounds in pairwise(accumulate(map(len, groups), initial=0)))
