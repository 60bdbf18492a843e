"""The levels across the top of a grid. They alone say what the scale is, so the two cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import ValidationError

from rubricate.errors import InputError, ignore
from rubricate.formats.levels import Level, level_keys, parse_level
from rubricate.formats.scores import parse_number
from rubricate.rubric import Topic
from rubricate.scale import LARGEST, MOST_STEPS, TOLERANCE, Scale
from rubricate.web.rubric_form.text import as_typed, figure, one_line

MOST_SHOWN = 6  # a scale with more steps has columns only for those that are described
ANY = "any"
STEPS = {"": "Only the levels’ points", "1": "Any whole number", "0.5": "Whole and half points", ANY: "Any score"}


@dataclass(frozen=True, slots=True)
class LevelFields:
    """`points` is a number or a range."""

    name: str = ""
    points: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.points})" if self.name and self.points else self.name or self.points or "New level"

    @property
    def level(self) -> Level | None:
        found = parse_level(self.points)
        return replace(found, name=one_line(self.name)) if found and not found.name else None


@dataclass(frozen=True, slots=True)
class ScaleFields:
    """`step` says which scores between the levels can be given: none if it is empty, or ANY."""

    levels: tuple[LevelFields, ...] = (
        LevelFields("Complete", "2"),
        LevelFields("Partial", "1"),
        LevelFields("Missing", "0"),
    )
    step: str = ""

    @classmethod
    def of(cls, topic: Topic) -> Self:
        """The best level comes first, unless the rubric has them rising. Points alone show as their two ends."""
        scale, lows = topic.scale, topic.ranges
        scores = {*topic.levels.values(), *topic.descriptors, *topic.feedback, *lows}
        every = scale.levels if scale.points or (scores and len(scale.levels) <= MOST_SHOWN and not lows) else ()
        ends = [scale.max] if scale.min in lows.values() else [scale.min, scale.max]
        scores |= {own for own in (*every, *ends) if all(abs(own - other) >= TOLERANCE for other in scores)}
        order = list(topic.levels.values() or topic.descriptors)
        levels = (
            LevelFields(one_line(name), _range(lows[score], score) if score in lows else figure(score))
            for score in sorted(scores, reverse=not order or order[0] >= order[-1])
            for name in [name for name, own in topic.levels.items() if own == score] or [""]
        )
        return cls(tuple(levels), "" if every else figure(scale.step) if scale.step else ANY)

    @property
    def steps(self) -> dict[str, str]:
        return STEPS if self.step in STEPS else STEPS | {self.step: f"Steps of {self.step}"}

    @property
    def between(self) -> str:
        """Says so, if more scores can be given than the columns show."""
        ends = [end for own in self.levels if (level := own.level) for end in (level.low, level.points)]
        if not (self.step and ends):
            return ""
        which = {"1": "Any whole score", "0.5": "Any whole or half score"}.get(self.step, "Any score")
        steps = "" if self.step in STEPS else f", in steps of {self.step}"
        return f"{which} from {figure(min(ends))} to {figure(max(ends))} can be given{steps}."

    @property
    def top(self) -> float:
        return max((level.points for own in self.levels if (level := own.level)), default=0)

    def spread(self, by_score: dict[float, str]) -> tuple[str, ...]:
        """A cell for each level. Levels of one score share their words, which go in the first."""
        left = dict(by_score)
        return tuple(as_typed(left.pop(level.points, "") if (level := own.level) else "") for own in self.levels)

    def keys(self, name: str, descriptors: Sequence[str], feedback: Sequence[str]) -> dict[str, Any]:
        """Those of the criterion called `name`, which has these cells."""
        levels, advice = [], []
        for own, descriptor, words in zip(self.levels, descriptors, feedback, strict=True):
            if level := own.level:
                levels.append(replace(level, description=descriptor))
                advice.append(replace(level, description=words))
            elif own.name or own.points or descriptor or words:
                which = f"the level “{own.name}”" if own.name else "each level"
                raise InputError(f"In “{name}”, give {which} its points: a number such as 3, or a range such as 7-8.")
        names = [level.name.casefold() for level in levels]
        if twice := [level.name for level in levels if level.name and names.count(level.name.casefold()) > 1]:
            raise InputError(f"In “{name}”, two levels are named “{twice[0]}”. Give each its own name.")
        if len({end for level in levels for end in (level.low, level.points)}) < 2:
            raise InputError(f"“{name}” needs at least two levels with different points.")
        try:
            keys = level_keys(levels, name, ignore) | {"feedback": level_keys(advice, name, ignore)["descriptors"]}
        except ValidationError as error:
            raise InputError(f"In “{name}”, keep the points below {LARGEST:,.0f}, and further apart.") from error
        return keys | {"scale": self._stepped(keys["scale"], name)}

    def _stepped(self, scale: Scale, name: str) -> Scale:
        if not self.step:
            return scale
        try:
            return Scale(min=scale.min, max=scale.max, step=parse_number(self.step))
        except ValidationError as error:
            raise InputError(
                f"In “{name}”, steps of {self.step} do not lead from {scale.min:g} to {scale.max:g}, or take over "
                f"{MOST_STEPS:,} to. Change the points, or the scores that can be given."
            ) from error


def _range(low: float, high: float) -> str:
    return f"{figure(low)}{' to ' if low < 0 else '-'}{figure(high)}"
