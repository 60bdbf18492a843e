"""How a sentence differs from a claim, where the entailment model has taken it for a denial."""

from itertools import pairwise

from rubricate.screening.misconceptions.lexicon import load_lexicon
from rubricate.screening.misconceptions.statements import Statement
from rubricate.text.words import split_words

SHORT = 3  # terms; a claim with so few is about something else once any is exchanged


def is_converse(sentence: str, claim: str, language: str) -> bool:
    """Whether it turns every amount round, as "less mass, less energy" does."""
    if (lexicon := load_lexicon(language)) is None:
        return False
    said, stated = (lexicon.read(split_words(text)) for text in (sentence, claim))
    ours, theirs = ([token.sign for token in tokens if token.sign] for tokens in (said, stated))
    negated = any(token.kind == "negation" for token in (*said, *stated))
    return not negated and min(len(ours), len(theirs)) > 1 and len({*ours, *(-sign for sign in theirs)}) == 1


def may_be_true(sentence: str, claim: str, language: str) -> bool:
    """One change of negation, direction or roles makes a claim false. A second may make it true again.

    So may another term in place of the claim's, or a denial that is only of a special case: "not in the dark".
    """
    if (lexicon := load_lexicon(language)) is None:
        return False
    said, stated = (Statement.of(lexicon.read(split_words(text))) for text in (sentence, claim))
    shared = [stem for stem in said.stems if stem in stated.stems]
    added, lacking = ({thing.stem for thing in own.things if not thing.sign} - {*shared} for own in (said, stated))
    elsewhere = len(stated.stems) <= SHORT or len(lacking) > len(set(shared))
    if added and lacking and (elsewhere or _places(said, added) & _places(stated, lacking)):
        return True
    negated = bool(said.negations) != bool(stated.negations)
    ends = said.stems[:1] + (said.stems[-2:] if negated and "possessive" not in said.kinds else ())
    if not lacking and added.intersection(ends):
        return True
    turned = all(any(term.sign for term in own.terms) for own in (said, stated)) and said.direction != stated.direction
    swapped = len(set(shared)) > 1 and (shared[0], shared[-1]) == (stated.stems[-1], stated.stems[0])
    return negated + turned + swapped > 1


def _places(statement: Statement, wanted: set[str]) -> set[tuple[str, str]]:
    """Where the `wanted` stand, as the term that each precedes or follows."""
    pairs = list(pairwise(statement.stems))
    return {("", two) for one, two in pairs if one in wanted} | {(one, "") for one, two in pairs if two in wanted}
