"""A criterion's levels, from the cells of its row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rubricate.errors import Notify, Problem
from rubricate.formats.criteria.tables import NESTED
from rubricate.formats.criteria.vocabulary import TO_CIRCLE, is_name, rank
from rubricate.formats.levels import UNIT, Level, parse_descriptor, parse_level
from rubricate.formats.names import quoted, words

TICK = re.compile(r"(?i)[\W_]*|x")
NOT_USED = re.compile(r"(?i)n/?a|not applicable")


def described_levels(cells: Sequence[str], header: Sequence[Level], place: str, notify: Notify) -> list[Level]:
    """The header's levels. A criterion that is described at several of them does not reach the empty ones above."""
    pairs = [(level, cell) for level, cell in zip(header, cells, strict=True) if not NOT_USED.fullmatch(cell)]
    levels = [level if TICK.fullmatch(cell) else replace(level, description=cell) for level, cell in pairs]
    described = [level.points for level in levels if level.description]
    if len(described) < 2 or (top := max(described)) == max(level.points for level in levels):
        return levels
    notify(Problem("empty_levels", f"the levels above {top:g} are empty, so {top:g} is its highest score.").at(place))
    return [level for level in levels if level.points <= top]


def levels_in_cells(cells: Sequence[str], header: Sequence[Level], numbered: bool) -> list[Level]:
    """The levels, if the cells have points of their own. The lowest may go without, and is then worth nothing."""
    used = [(n, cell) for n, cell in enumerate(cells) if not (TICK.fullmatch(cell) or NOT_USED.fullmatch(cell))]
    found = {n: level for n, cell in used if (level := parse_descriptor(cell))}
    scores = [level.points for level in found.values()]
    if len(set(scores)) < 2 or sorted(scores) not in (scores, scores[::-1]):
        return []
    rising = scores[0] < scores[-1]
    if not {n for n, _ in used} - found.keys() <= {used[0 if rising else -1][0]}:
        return []
    # Numbers alone may count something, such as sources or errors.
    is_bare = not any(level.description or re.search(UNIT, cells[n], re.IGNORECASE) for n, level in found.items())
    if is_bare and (numbered or rising != (header[0].points < header[-1].points)):
        return []
    return [_named(found.get(n, Level("", 0, 0, cell)), header[n].name) for n, cell in used]


def _named(level: Level, name: str) -> Level:
    """A cell under no named level may start with a name of its own."""
    first, _, rest = level.description.partition("\n")
    if name:
        lead = level.name if words(level.name) != words(name) else ""
        return replace(level, name=name, description=f"{lead}\n{level.description}".strip())
    if not level.name and is_name(first) and (rest or rank(first) is not None):
        return replace(level, name=first, description=rest)
    return level


def listed_levels(text: str) -> list[Level]:
    """Several levels in one cell: as Canvas and Moodle show them, one to a line, or as "Good (3); Weak (1)"."""
    if TO_CIRCLE.fullmatch(text):
        return [clear_level(part) for part in text.split()]
    for parts in (text.split(NESTED), text.splitlines()):
        found = [level for part in parts if (level := parse_descriptor(part))]
        if len(found) == len(parts) > 1 and (NESTED in text or not all(is_name(own.description) for own in found)):
            return [_named(level, "") for level in found]
    return [clear_level(part) for part in re.split(rf"[;\n|{NESTED}]|,(?!\d)", text) if part.strip()]


def clear_level(text: str) -> Level:
    if level := parse_level(text):
        return level
    raise ValueError(
        f"the points in {quoted(text.strip())} are not clear. Write a level as 'Good (3)', a scale as '0 to 3'"
    )
