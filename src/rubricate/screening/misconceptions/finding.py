"""Each sentence against the rubric's claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import regex

from rubricate.encoders.encoder import Encoder
from rubricate.rubric import Rubric
from rubricate.screening.misconceptions.claims import Claim, read_claims
from rubricate.screening.misconceptions.lexicon import TERM, Lexicon, Tagged, load_lexicon, opens_with
from rubricate.screening.misconceptions.matching import contradicts, restates
from rubricate.screening.misconceptions.statements import asserted, statements
from rubricate.text.document import Document

SYNONYMOUS = 0.72  # cosine of two words; "arteries" and "veins" have 0.6

_QUOTATION = regex.compile(r"""["“«]|(?<!\w)['‘]\w""")


@dataclass(frozen=True, slots=True)
class WrongClaim:
    """`topic` indexes the content topics. `misconception` is empty where the topic's own claim is contradicted."""

    sentence: int
    topic: int
    misconception: str


def find_misconceptions(
    rubric: Rubric, documents: Sequence[Document], encoder: Encoder, synonymous: float = SYNONYMOUS
) -> list[tuple[WrongClaim, ...]]:
    """At most one for a sentence and topic. A language with no word lists has none: "not" would go unseen."""
    lexicon = load_lexicon(rubric.language)
    if lexicon is None:
        return [() for _ in documents]
    finder = _Finder(rubric, lexicon, encoder, synonymous)
    return [tuple(finder.wrong_claims(document)) for document in documents]


class _Finder:
    def __init__(self, rubric: Rubric, lexicon: Lexicon, encoder: Encoder, synonymous: float) -> None:
        self.language, self.lexicon, self.synonymous = rubric.language, lexicon, synonymous
        self.vector = cache(lambda word: encoder.embed_words([word])[0])
        self.claims = read_claims(rubric, lexicon)
        self.truths = [claim for claim in self.claims if not claim.misconception]
        self.stems = frozenset(stem for claim in self.claims for stem in claim.stems)

    def wrong_claims(self, document: Document) -> Iterator[WrongClaim]:
        for n, words in enumerate(document.words if self.claims else ()):
            stems = self.stems.intersection([term.stem for term in map(self.lexicon.term, words)])
            if len(stems) < 2:
                continue
            near = [claim for claim in self.claims if len(stems & claim.stems) >= claim.needed]
            if near and (found := self._faults(words, near)) and not is_disowned(document, n, self.language):
                yield from (WrongClaim(n, topic, text) for topic, text in found.items())

    def _faults(self, words: Sequence[str], near: Sequence[Claim]) -> dict[int, str]:
        tokens = asserted(self.lexicon.read(words))
        own = [said for said in statements(tokens) if len(said.stems) > 1]
        found: dict[int, str] = {}
        for claim in near:
            if claim.misconception:
                reworded = self._reworded(tokens, claim)
                wrong = [
                    said for said in (statements(reworded) if reworded else own) if restates(said, claim.statement)
                ]
            else:
                narrow = (said for said in own if claim.stems.issuperset(said.stems))
                wrong = [said for said in narrow if contradicts(said, claim.statement)]
                wrong = [said for said in wrong if not any(restates(said, truth.statement) for truth in self.truths)]
            if wrong:
                found.setdefault(claim.topic, claim.misconception)
        return found

    def _reworded(self, tokens: Sequence[Tagged], claim: Claim) -> list[Tagged]:
        """The sentence with the one term that it lacks, if a synonym stands in its place."""
        stems = {token.stem for token in tokens}
        lacking = [thing for thing in claim.statement.things if thing.stem not in stems]
        if len(lacking) != 1 or (wanted := lacking[0]).sign:
            return []
        for n, token in enumerate(tokens):
            # Words that the rubric tells apart are no synonyms, nor are those that end alike: endo- and exothermic.
            if token.kind != TERM or token.sign or token.stem in self.stems or token.stem[-3:] == wanted.stem[-3:]:
                continue
            if self.vector(token.word) @ self.vector(wanted.word) >= self.synonymous:
                return [*tokens[:n], wanted, *tokens[n + 1 :]]
        return []


def is_disowned(document: Document, n: int, language: str) -> bool:
    """Whether the sentence quotes someone, or a neighbour rejects it."""
    if (lexicon := load_lexicon(language)) is None:
        return False
    around = (token for words in document.words[max(n - 1, 0) : n + 2] for token in lexicon.read(words))
    return (
        _QUOTATION.search(document.sentences[n]) is not None
        or any(token.kind == "rejection" for token in around)
        or any(opens_with(words, lexicon.retorts) for words in document.words[n + 1 : n + 2])
    )
