"""Sentences that say nothing about their subject, found by meaning where no pattern knows the wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.languages import word_lists
from rubricate.numeric import Floats, unit


@dataclass(frozen=True)
class Frames:
    """What is left of a sentence's vector without its subject: "I missed the lesson on", or "We found that"."""

    empty: Floats
    asserting: Floats
    nearest: int = 2
    offset: float = 0.5  # how much the likeness to an assertion takes off

    @classmethod
    def of(cls, language: str, encoder: Encoder) -> Self:
        lists = word_lists(language, "assertions")["frames"]

        def averaged(frames: Sequence[str]) -> Floats:
            filled = [
                _without(encoder.encode([frame.format(**own) for frame in frames]), encoder.encode([own["claim"]]))
                for own in lists["fillings"]
            ]
            return unit(np.mean(filled, axis=0)).astype(np.float32)

        return cls(averaged(lists["empty"]), averaged(lists["asserting"]))

    def emptiness(self, sentences: Floats, claim: Floats) -> Floats:
        """How like an empty frame each sentence is. `claim` has a vector for each of its parts."""
        rest = _without(sentences, claim)
        empty, asserting = (
            np.sort(rest @ own.T)[:, -self.nearest :].mean(axis=1) for own in (self.empty, self.asserting)
        )
        emptiness: Floats = empty - self.offset * asserting
        return emptiness


def _without(sentences: Floats, claim: Floats) -> Floats:
    subject = unit(claim.astype(float).mean(axis=0, keepdims=True))
    return unit(sentences - sentences @ subject.T * subject)
