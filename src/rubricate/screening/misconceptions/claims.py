"""What a rubric holds to be true, and what it holds to be false."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from rubricate.rubric import Rubric
from rubricate.screening.misconceptions.lexicon import Lexicon, opens_with
from rubricate.screening.misconceptions.matching import fewest_terms
from rubricate.screening.misconceptions.statements import SHORTEST_CLAUSE, Statement, asserted, statements
from rubricate.text.document import tidy
from rubricate.text.words import split_words

_ASIDE = regex.compile(r"\([^()]*\)")
_BREAK = regex.compile(r"[.;:]\s|\s[-–—]\s")
LONGEST_TASK = 5  # words before the "that" of "The student explains that"


@dataclass(frozen=True, slots=True)
class Claim:
    """`misconception` is empty for a true claim. Only a sentence with `needed` of the `stems` is worth reading."""

    topic: int
    misconception: str
    statement: Statement
    stems: frozenset[str]
    needed: int


def read_claims(rubric: Rubric, lexicon: Lexicon) -> list[Claim]:
    """Each topic's misconceptions, then its true claims."""
    claims: list[Claim] = []
    for n, topic in enumerate(rubric.content_topics):
        claims += _false(n, topic.misconceptions, lexicon)
        claims += _true(n, topic.description, tuple(reference.text for reference in topic.references), lexicon)
    return claims


@lru_cache(maxsize=1024)
def _false(topic: int, misconceptions: tuple[str, ...], lexicon: Lexicon) -> tuple[Claim, ...]:
    claims = []
    for text in misconceptions:
        statement = Statement.of(lexicon.read(_words(text)))
        if len(statement.stems) > 1:
            stems = frozenset(statement.stems)
            claims.append(Claim(topic, text, statement, stems, max(2, len(stems) - 1)))
    return tuple(claims)


@lru_cache(maxsize=1024)
def _true(topic: int, description: str, references: tuple[str, ...], lexicon: Lexicon) -> tuple[Claim, ...]:
    claims = []
    for words in _truths(description, references, lexicon):
        tokens = asserted(lexicon.read(words))
        shortest = SHORTEST_CLAUSE if any(token.kind == "joint" for token in tokens) else 2
        for statement in statements(tokens):
            if len(statement.stems) >= shortest:
                stems = frozenset(statement.stems)
                claims.append(Claim(topic, "", statement, stems, min(len(stems), fewest_terms(statement))))
    return tuple(claims)


def _truths(description: str, references: tuple[str, ...], lexicon: Lexicon) -> list[tuple[str, ...]]:
    """The references of a task, or of a mere heading, are examples: a student may well say the opposite."""
    first, *rest = _sentences(description)
    if opens_with(first, lexicon.tasks):
        starts = [n + 1 for n in range(1, LONGEST_TASK) if opens_with(first[n:], lexicon.contents)]
        if not starts:
            return []
        first = first[starts[0] :]
    references = references if description.endswith(".") else ()
    return [first, *rest, *(words for reference in references for words in _sentences(reference))]


def _sentences(text: str) -> list[tuple[str, ...]]:
    return [_words(part) for part in _BREAK.split(_ASIDE.sub(" ", text))]


def _words(text: str) -> tuple[str, ...]:
    return split_words(tidy(_ASIDE.sub(" ", text)))
