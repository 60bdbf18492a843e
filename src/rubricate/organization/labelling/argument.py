"""What can be seen of an essay's argument before anything is labelled: its blocks, cues and similarities."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from rubricate.numeric import Floats, unit
from rubricate.organization.frames import find_frames
from rubricate.organization.labelling.cues import Cues
from rubricate.text.document import Document, consecutive

STEM, STEM_BUCKETS = 5, 512
OPENING = 4  # sentences that may be the introduction of an essay with no paragraphs
LONGEST_INTRODUCTION = 12  # sentences


@dataclass(frozen=True, slots=True)
class Argument:
    """The sentences of the argument, without the frames. `rows` gives their places in the document.

    A block is a paragraph or, where the writer made none (`flat`), a stretch from one signal to the next.
    """

    frames: tuple[str | None, ...]
    rows: list[int]
    words: list[tuple[str, ...]]
    cues: list[set[str]]
    blocks: tuple[range, ...]
    flat: bool
    meanings: Floats
    centrality: list[float]  # likeness to the rest of the essay, in standard deviations
    of_prompt: list[float]  # cosine with the prompt

    @classmethod
    def of(cls, document: Document, cues: Cues, prompt: Floats | None) -> Self:
        frames = find_frames(document)
        found = [
            cues.find(words) | _marks(text, words)
            for text, words in zip(document.sentences, document.words, strict=True)
        ]
        for frame, paragraph in zip(frames, document.paragraphs, strict=True):
            if frame in ("heading", "title"):
                told = found[paragraph.start] & {"concluding", "preview", "opposing"} if frame == "heading" else set()
                found[paragraph.stop] |= told | {frame}
        paragraphs = [paragraph for frame, paragraph in zip(frames, document.paragraphs, strict=True) if not frame]
        rows = [n for paragraph in paragraphs for n in paragraph]
        words, found = [document.words[n] for n in rows], [found[n] for n in rows]
        meanings = meanings_of(words, document.vectors[rows])
        likeness = np.einsum("ij,ij->i", meanings, meanings.sum(axis=0) - meanings) / len(rows)
        flat = len(paragraphs) == 1 or (len(paragraphs) > 5 and len(rows) < 1.25 * len(paragraphs))
        return cls(
            frames,
            rows,
            words,
            found,
            _infer_blocks(found) if flat else consecutive(paragraphs),
            flat,
            meanings,
            ((likeness - likeness.mean()) / (likeness.std() + 0.01)).tolist(),
            [0.0] * len(rows) if prompt is None else (meanings @ prompt).tolist(),
        )

    def __len__(self) -> int:
        return len(self.rows)

    def likeness(self, rows: range) -> Floats:
        """The cosine of each sentence with these, taken together."""
        return self.meanings @ unit(self.meanings[rows.start : rows.stop].sum(axis=0))


def meanings_of(sentences: Sequence[Sequence[str]], vectors: Floats) -> Floats:
    """The encoder's vectors. Without an encoder, the stems of the longer words stand in for them."""
    if vectors.shape[1]:
        return vectors.astype(np.float64)
    stems = np.zeros((len(sentences), STEM_BUCKETS))
    for row, words in zip(stems, sentences, strict=True):
        row[[bucket(word[:STEM], STEM_BUCKETS) for word in words if len(word) > 3 or not word.isascii()]] = 1
    return unit(stems)


def bucket(text: str, buckets: int) -> int:
    return zlib.crc32(text.encode()) % buckets


def _marks(text: str, words: Sequence[str]) -> set[str]:
    marks = {
        "question": "?" in words,
        "quotation": '"' in text or "“" in text or "«" in text,
        "number": any(map(str.isdigit, words)),
        "list": text.count(",") >= 2,
        "fragment": len(words) < 5,
    }
    return {mark for mark, present in marks.items() if present}


def _infer_blocks(cues: Sequence[set[str]]) -> tuple[range, ...]:
    signals = {"point", "concluding", "opposing", "heading"}
    starts = [n for n, kinds in enumerate(cues) if n and kinds & signals and (n > 1 or "opposing" not in kinds)]
    if min(starts, default=len(cues)) > OPENING + 2:
        starts.insert(0, OPENING)
    return tuple(range(*bounds) for bounds in pairwise([0, *starts, len(cues)]))
