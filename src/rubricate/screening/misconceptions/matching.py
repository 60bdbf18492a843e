"""Whether one statement says the same as another, or the opposite. In doubt, it does neither."""

from collections.abc import Sequence
from itertools import combinations

from rubricate.screening.misconceptions.statements import Statement

MOST_TRAILING = 3  # terms that may follow a misconception
LONGEST_SWAP = 12  # terms


def fewest_terms(claim: Statement) -> int:
    """A long claim can be contradicted without a third of its terms."""
    size = len(claim.stems)
    return size if size <= 3 else size - size // 3


def restates(said: Statement, claim: Statement) -> bool:
    """All the claim's terms in order, with none before them and at most one among them."""
    if (said.negations, said.direction, bool(said.amounts)) != (claim.negations, claim.direction, bool(claim.amounts)):
        return False
    size = len(claim.stems)
    if said.fronted and claim.kinds & {"setting", "circumstance"} and _rotated(said.stems, claim.stems):
        return True
    return (
        said.stems[:1] == claim.stems[:1]
        and len(said.stems) <= size + MOST_TRAILING
        and _within(claim.stems, said.stems[: size + (size > 2)])
        and (not said.roles or not claim.roles or said.roles[0] == claim.roles[0])
    )


def contradicts(said: Statement, claim: Statement) -> bool:
    """Just one of polarity, direction and roles differs. Any added term may name a true exception, so none may be."""
    if said.negations > 1 or claim.negations > 1 or bool(said.amounts) != bool(claim.amounts):
        return False
    if said.roles and claim.roles and said.roles != claim.roles:
        return False
    turned = said.direction != claim.direction
    if not _abridges(said, claim):
        return not (turned or said.negations or claim.negations) and _swapped(said, claim)
    if said.negations != claim.negations:
        return not turned and (said.inner_negation or claim.inner_negation)
    return turned and not said.negations and "alternative" not in claim.kinds


def _abridges(said: Statement, claim: Statement) -> bool:
    return (
        len(said.stems) >= fewest_terms(claim)
        and _within(said.stems, claim.stems)
        and all(thing.stem in said.stems for thing in claim.things if thing.sign)
    )


def _swapped(said: Statement, claim: Statement) -> bool:
    """A and B change places around what links them. Two amounts that move together do so either way round."""
    ours, theirs = ([term.stem for term in statement.terms] for statement in (claim, said))
    if said.fronted or claim.amounts > 1 or claim.kinds & {"joint", "mutual"} or claim.roles != said.roles:
        return False
    if len(ours) > LONGEST_SWAP or sorted(ours) != sorted(theirs):
        return False
    return any(
        theirs == ours[c:d] + ours[b:c] + ours[:b] + ours[d:] for b, c, d in combinations(range(1, len(ours) + 1), 3)
    )


def _within(part: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(stem in rest for stem in part)


def _rotated(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return any(one == other[n:] + other[:n] for n in range(len(other)))
