"""Misspelt words. A word that is not in the dictionary may be a name or a term, so it is shown only if it is
a small slip away from a far commoner word."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rubricate.essay import Correction
from rubricate.languages import word_lists
from rubricate.proofreading.dictionary import commonness, frequencies, is_word
from rubricate.proofreading.tokens import Sentence

SHORTEST, LONGEST = 3, 30  # letters
FAMILIAR = 2.7  # a rarer word is seldom what a student meant
RARER_BY = 1.8  # than the word that was meant: about one use in sixty is a misspelling, at the very most
CLEAR_LEAD = 1.0  # over the next guess, for the best one to be offered
HABIT = 3  # uses of one spelling in an essay, which make it likelier to be a term


def check_spelling(sentences: Sequence[Sentence], language: str, terms: frozenset[str]) -> Iterator[Correction]:
    uses = Counter(token.word for sentence in sentences for token in sentence.tokens)
    names = {token.word for sentence in sentences for token in sentence.words[1:] if not token.text.islower()}
    for sentence in sentences:
        tokens = sentence.tokens
        for n, token in enumerate(tokens):
            word = token.word
            if token.shape != "WORD" or token.quoted or is_word(word, language) or not _is_suspect(word, language):
                continue
            if {word, f"{word}s", word.removesuffix("s")} & terms:
                continue
            capital = not token.text.islower()
            if capital and (n or word in names or not token.text.istitle()):
                continue
            before, after = tokens[n - 1].word if n else "", tokens[n + 1].word if n + 1 < len(tokens) else ""
            guesses = _guesses(word, language)
            if not guesses:
                if not capital and not commonness(word, language):
                    yield Correction(token.start, token.end, "spelling", sure=False)
                continue
            ranked = sorted(((odds, guess) for guess, odds in guesses), reverse=True)
            (odds, best), (runner_up, _) = [*ranked, (0.0, "")][:2]
            doubts = (
                capital + (uses[word] >= HABIT) + (word in names) + ("-" in (before, after)) + (len(word) == SHORTEST)
            )
            sure = odds >= FAMILIAR - 1 + doubts * 1.5
            offered = sure and odds - runner_up >= CLEAR_LEAD
            replacement = (best.capitalize() if capital else best) if offered else None
            yield Correction(token.start, token.end, "spelling", replacement, sure)


def _is_suspect(word: str, language: str) -> bool:
    lists = word_lists(language, "proofreading")
    return SHORTEST <= len(word) <= LONGEST and word.isalpha() and word not in lists["abbreviations"].split()


@lru_cache(maxsize=20_000)
def _guesses(word: str, language: str) -> tuple[tuple[str, float], ...]:
    """The words that may have been meant, each with its commonness less the cost of the slip."""
    near = process.extract(
        word, _familiar(language).get(word[0], ()), scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None
    )
    found = {guess: 1.0 if distance == 1 else 3.0 for guess, distance, _ in near}
    own = commonness(word, language)
    return tuple(
        (guess, commonness(guess, language) - cost)
        for guess, cost in found.items()
        if commonness(guess, language) - own >= RARER_BY
    )


@cache
def _familiar(language: str) -> Mapping[str, list[str]]:
    """By first letter."""
    found = defaultdict(list)
    for word, zipf in frequencies(language).items():
        if zipf >= FAMILIAR and word.isalpha() and is_word(word, language):
            found[word[0]].append(word)
    return found
