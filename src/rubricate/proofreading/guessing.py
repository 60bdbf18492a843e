"""What a misspelt word was meant to be: a noisy channel, in which a guess is as likely as the word is common, the slip
is easy to make, and the word fits its neighbours. All odds are powers of ten."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from rubricate.languages import word_lists
from rubricate.languages.grammar import SMALL_WORDS
from rubricate.proofreading import english
from rubricate.proofreading.dictionary import commonness, frequencies, has_word_list, is_word, without_accents

FAMILIAR = 2.7  # on the Zipf scale: a rarer word is seldom what a student meant
RARER_BY = 1.3  # a misspelling is at least this much rarer than its word
FIT = 0.7  # what a guess gains for each neighbour that it is often found beside, and for being a term
ON_SUBJECT = 5.0  # how common a subject's term is, in essays on that subject
# What each kind of slip costs.
EASY, LEFT_OUT, ONE_LETTER, SOUNDS_ALIKE, TWO_LETTERS, ATTESTED = 0.5, 1.5, 2.0, 2.5, 4.0, 2.0

_JOINING = SMALL_WORDS["en"] - {"s", "t"}  # what a missing space may have joined to the next word


class Guess(NamedTuple):
    odds: float
    fit: float  # the part of the odds that comes from its neighbours
    word: str


def guesses(before: str, word: str, after: str, language: str, terms: Sequence[str]) -> list[Guess]:
    """The likeliest first."""
    candidates = dict(_candidates(word, language))
    for term, distance, _ in process.extract(word, terms, scorer=OSA.distance, score_cutoff=2, limit=None):
        if term in candidates:
            candidates[term] += FIT
        elif len(word) > 4 * distance and not _is_form_of(word, term):
            candidates[term] = max(commonness(term, language), ON_SUBJECT) - ONE_LETTER * distance
    pairs = english.pairs() if language == "en" else {}
    found = []
    for guess, odds in candidates.items():
        fit = sum(FIT + pairs[pair] / 2 for pair in (f"{before} {guess}", f"{guess} {after}") if pair in pairs)
        found.append(Guess(odds + fit, fit, guess))
    return sorted(found, reverse=True)


def _is_form_of(word: str, other: str) -> bool:
    """Whether they are unlike only in their endings, as alkane and alkanol are."""
    return word[:-2].startswith(other[:-2]) or other[:-2].startswith(word[:-2])


@lru_cache(maxsize=20_000)
def _candidates(word: str, language: str) -> Mapping[str, float]:
    familiar = _familiar(language).get(_sound(word[:3], language)[:1], ())
    near = [guess for guess, *_ in process.extract(word, familiar, scorer=OSA.distance, score_cutoff=3, limit=None)]
    if accented := [guess for guess in near if without_accents(guess) == word]:
        return {guess: commonness(guess, language) for guess in accented}
    least = max(FAMILIAR, commonness(word, language) + RARER_BY)
    found = {
        guess: commonness(guess, language) - cost
        for guess in (*near, *_reopened(word))
        if commonness(guess, language) >= least and is_word(guess, language) and (cost := _cost(word, guess, language))
    }
    return found | dict(_rebuilt(word)) if language == "en" else found


def _rebuilt(word: str) -> Iterator[tuple[str, float]]:
    """Two English words that lost their space, or an irregular form that was given the regular ending."""
    for n in range(1, len(word) - 1):
        if word[:n] in _JOINING and (pair := f"{word[:n]} {word[n:]}") in english.pairs():
            yield pair, english.pairs()[pair] + 1
    for ending, form in (("ed", "PAST"), ("s", "PLURAL")):
        for stem in (word.removesuffix(ending), word[:-1]) if word.endswith(ending) else ():
            if {"BASE", "SINGULAR"} & english.classes(stem) and (meant := english.inflect(stem, form)):
                yield meant, commonness(meant, "en") - EASY


def _cost(word: str, guess: str, language: str) -> float | None:
    """Of the slip that turns the guess into the word. None if it is not to be believed."""
    distance, alike = OSA.distance(word, guess), _sound(guess, language) == _sound(word, language)
    if not has_word_list(language):
        respelt = alike and without_accents(word) != without_accents(guess)
        if not respelt and (commonness(word, language) or _is_form_of(word, guess)):
            return None
    if distance == 1 and (alike or sorted(guess) == sorted(word)):
        return EASY
    if distance == 1 and len(guess) > len(word):
        return LEFT_OUT + (guess[0] != word[0])
    # Only the easy slips are made often enough to be in a frequency list. Anything else there may well be a term.
    attested = ATTESTED * bool(commonness(word, language))
    if distance == 1:
        return ONE_LETTER + (guess[0] != word[0]) + attested
    if alike and len(word) > 2 * distance:
        return SOUNDS_ALIKE + distance - 2 + attested / 2
    return TWO_LETTERS - (len(word) > 8) + attested if distance == 2 and len(word) > 5 else None


def _reopened(word: str) -> Iterator[str]:
    """With a slip undone at the very start, where the search by first sound cannot see it."""
    yield from (word[1:], word[1] + word[0] + word[2:])
    for letter in "abcdefghijklmnopqrstuvwxyz":
        yield from (letter + word, letter + word[1:])


@lru_cache(maxsize=100_000)
def _sound(word: str, language: str) -> str:
    """A key that spellings of one sound share."""
    key = without_accents(word)
    for spelling, sound in _sounds(language):
        key = spelling.sub(sound, key)
    return key


@cache
def _sounds(language: str) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(spelling), sound) for spelling, sound in word_lists(language, "proofreading")["sounds"]]


@cache
def _familiar(language: str) -> Mapping[str, list[str]]:
    """By first sound."""
    found = defaultdict(list)
    for word, zipf in frequencies(language).items():
        if zipf >= FAMILIAR and word.isalpha() and is_word(word, language):
            found[_sound(word[:3], language)[:1]].append(word)
    return found
