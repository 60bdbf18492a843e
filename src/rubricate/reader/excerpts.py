"""What of an essay is sent, and which scored essays go along as examples."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.essay import Essay
from rubricate.numeric import Bools
from rubricate.organization.frames import LONGEST_NAME, find_frames
from rubricate.rubric import Topic
from rubricate.text.document import Document

POOL = 10  # the first scored essays give the examples, so that further scores change no request
ROOM = 9000  # characters for all the examples


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True)
class SentText:
    """`rows` places each sentence in the essay's document. `digest` is of the whole text, as it came in."""

    digest: str
    paragraphs: tuple[tuple[str, ...], ...]
    rows: tuple[int, ...]

    @classmethod
    def of(cls, document: Document, withheld: Bools) -> Self:
        """Without the `withheld` sentences, the front and back matter, or a line that may be the writer's name."""
        kept = ~(withheld | _identifying(document))
        paragraphs = [own for rows in document.paragraphs if (own := [n for n in rows if kept[n]])]
        sentences = tuple(tuple(document.sentences[n] for n in rows) for rows in paragraphs)
        return cls(digest_of(document.text), sentences, tuple(np.flatnonzero(kept).tolist()))

    @property
    def text(self) -> str:
        return "\n".join(map(" ".join, self.paragraphs))


@dataclass(frozen=True)
class ScoredExample:
    digest: str
    text: str
    scores: Mapping[str, float]


def choose_examples(
    essays: Sequence[Essay], excerpts: Sequence[SentText], topics: Sequence[Topic]
) -> tuple[ScoredExample, ...]:
    """A weak, a strong and a middling essay, as far as there is room. With few scores, none can be spared."""
    pool: dict[str, tuple[float, ScoredExample]] = {}
    for essay, excerpt in zip(essays, excerpts, strict=True):
        scored = [topic for topic in topics if topic.id in essay.scores]
        if scored and 0 < len(excerpt.text) <= ROOM / 2:
            share = np.mean([(essay.scores[own.id] - own.scale.min) / own.scale.width for own in scored])
            example = ScoredExample(excerpt.digest, excerpt.text, {own.id: essay.scores[own.id] for own in scored})
            pool.setdefault(excerpt.text, (float(share), example))
        if len(pool) >= POOL and len({share for share, _ in pool.values()}) > 1:
            break
    else:
        return ()
    rising = [example for _, example in sorted(pool.values(), key=lambda pair: pair[0])]
    chosen: list[ScoredExample] = []
    for example in (rising[0], rising[-1], rising[len(rising) // 2]):
        if sum(len(own.text) for own in (*chosen, example)) <= ROOM:
            chosen.append(example)
    return tuple(chosen)


def _identifying(document: Document) -> Bools:
    found = replace(document, apparatus=document.detected).set_aside
    if len(proper := document.without(found)):
        named = [
            frame == "sign_off" or (frame == "title" and _may_be_name(" ".join(proper.sentences[n] for n in rows)))
            for rows, frame in zip(proper.paragraphs, find_frames(proper), strict=True)
        ]
        found[~found] = np.repeat(named, list(map(len, proper.paragraphs)))
    return found


def _may_be_name(line: str) -> bool:
    return 0 < len(words := line.split()) <= LONGEST_NAME and words[-1][0].isupper()
