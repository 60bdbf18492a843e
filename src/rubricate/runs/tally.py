"""What the closing summary of a run says."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rubricate.result import Result

MOST_NAMED = 20


@dataclass
class Tally:
    """`named` describes the first flagged essays. `resumed` counts the results that an earlier run had finished."""

    essays: int = 0
    flagged: int = 0
    unscored: int = 0
    named: list[str] = field(default_factory=list)
    resumed: int = 0

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Tally":
        named = [f"{result.id}: {result.flags[0].message}" for result in results if result.flags]
        return cls(len(results), len(named), sum(not result.sentences for result in results), named[:MOST_NAMED])

    def add(self, other: "Tally") -> None:
        self.essays += other.essays
        self.flagged += other.flagged
        self.unscored += other.unscored
        self.named = (self.named + other.named)[:MOST_NAMED]
        self.resumed += other.resumed
