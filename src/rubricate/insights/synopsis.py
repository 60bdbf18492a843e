"""What the insights need of one result, besides its text, scores and flags. It is small enough to read at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from rubricate.result import Result

SHORTEST, LONGEST = 20, 300  # characters: less does not stand alone, and more is seldom one sentence


@dataclass(frozen=True, slots=True)
class Synopsis:
    gaps: Sequence[str]  # their kinds
    outlined: bool
    wrong: Sequence[tuple[str, str, int, int]]  # each misconception's topic, belief, start and end
    best: Mapping[str, tuple[float, int, int]]  # by topic: the strength, start and end of the evidence to quote
    signature: str = ""  # see Likeness

    @classmethod
    def of(cls, result: Result, signature: str = "") -> Self:
        gaps = [gap.kind for gap in result.organization.gaps]
        outlined = bool(gaps) or any(each.frame or each.function for each in result.paragraphs)
        wrong = [(id, own.label, own.start, own.end) for id, t in result.topics.items() for own in t.misconceptions]
        return cls(gaps, outlined, wrong, dict(_best(result, {start for _, _, start, _ in wrong})), signature)


def _best(result: Result, mistaken: set[int]) -> Iterator[tuple[str, tuple[float, int, int]]]:
    usable = {
        sentence.start: sentence
        for sentence in result.sentences
        if SHORTEST <= sentence.end - sentence.start <= LONGEST and sentence.start not in mistaken
    }
    for id, found in result.topics.items():
        if evidence := [usable[span.start] for span in found.evidence if span.start in usable]:
            best = max(evidence, key=lambda sentence: sentence.strength.get(id, 0))
            yield id, (best.strength.get(id, 0), best.start, best.end)
