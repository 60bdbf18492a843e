"""Agreement with the teacher, in words that claim no more than the numbers bear."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rubricate.workspace import AgreementHistory, AgreementRate

FEW_ESSAYS = 10
Z = 1.645  # of a 90% interval


@dataclass(frozen=True, slots=True)
class AgreementSummary:
    track: AgreementHistory

    @property
    def few(self) -> bool:
        return self.track.overall.essays < FEW_ESSAYS

    @property
    def likely(self) -> tuple[float, float]:
        return _interval([self.track.overall])

    @property
    def movement(self) -> str:
        """The later half against the earlier. A change is named only when their intervals do not overlap."""
        runs = self.track.trend
        if not (half := len(runs) // 2):
            return "It is too early to say how this is moving."
        earlier, later = _interval(runs[:half]), _interval(runs[-half:])
        verdict = "Rising" if later[0] > earlier[1] else "Falling" if later[1] < earlier[0] else "No sure change yet"
        return f"{verdict}: {_share(runs[:half]):.0%} on the earlier essays, {_share(runs[-half:]):.0%} on the later."


def _share(tallies: Sequence[AgreementRate]) -> float:
    return sum((tally.exact or 0) * tally.scores for tally in tallies) / sum(tally.scores for tally in tallies)


def _interval(tallies: Sequence[AgreementRate]) -> tuple[float, float]:
    """Wilson's. An essay's scores go right or wrong together, so each essay counts as one trial, which errs wide."""
    n, share = sum(tally.essays for tally in tallies), _share(tallies)
    middle, reach = n * share + Z**2 / 2, Z * math.sqrt(n * share * (1 - share) + Z**2 / 4)
    return (middle - reach) / (n + Z**2), (middle + reach) / (n + Z**2)
