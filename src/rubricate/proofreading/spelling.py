"""Misspelt words. A word that is not in the dictionary may be a name or a term, so it is shown only if it is
a small slip away from a far commoner word."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from rubricate.essay import Correction
from rubricate.languages import word_lists
from rubricate.proofreading.dictionary import commonness, is_word
from rubricate.proofreading.guessing import FAMILIAR, guesses
from rubricate.proofreading.tokens import Token, Tokenized

SHORTEST, LONGEST = 3, 30  # letters
SHORT = 4  # letters: as few as a symbol has, and too few to say what was meant
LONG = 8  # letters: a longer term is seldom like another word by chance
HABIT = 3  # uses of one spelling in an essay, which make it likelier to be a term
MOST_GUESSED = 2000  # unknown words in one essay; any more are only counted
CLEAR_LEAD = 1.0  # in odds over the next guess, for the best one to be offered


def check_spelling(sentences: Sequence[Tokenized], language: str, terms: frozenset[str]) -> Iterator[Correction]:
    speller = _Speller(sentences, language, terms)
    for sentence in sentences:
        shouted = sentence.shouted  # its capitals tell nothing of names
        words = ["", *(token.word for token in sentence.tokens), ""]
        for before, token, after in zip(words, sentence.tokens, words[2:], strict=False):
            if token.shape == "WORD" and not token.quoted and (slip := speller.check(before, token, after, shouted)):
                yield slip


class _Speller:
    """Judges a word by what else its essay has."""

    def __init__(self, sentences: Sequence[Tokenized], language: str, terms: frozenset[str]) -> None:
        self.language, self.lists = language, word_lists(language, "proofreading")
        self.accepted = terms.union(self.lists["abbreviations"].split(), self.lists["accepted"].split())
        self.terms = sorted(terms)
        self.uses = Counter(token.word for sentence in sentences for token in sentence.tokens)
        self.names = {token.word for sentence in sentences for token in sentence.words[1:] if not token.text.islower()}
        self.has_formulas = any("=" in word for word in self.uses)
        self.unknown = 0

    def check(self, before: str, token: Token, after: str, shouted: bool) -> Correction | None:
        word, capital = token.word, not (shouted or token.text.islower())
        if meant := self.lists["respellings"].get(word):
            kind = "punctuation" if meant.lower().replace("'", "") == word else "spelling"
            excused = word in self.accepted or token.text.isupper()
            return None if excused else Correction(token.start, token.end, kind, _cased(meant, token))
        if self._passes(word) or (capital and (before or word in self.names or not token.text.istitle())):
            return None
        self.unknown += 1
        ranked = guesses(before, word, after, self.language, self.terms) if self.unknown <= MOST_GUESSED else []
        if not ranked:
            unheard_of = not capital and not commonness(word, self.language)
            return Correction(token.start, token.end, "spelling", sure=False) if unheard_of else None
        (odds, fit, best), runner_up = ranked[0], ranked[1].odds if ranked[1:] else 0
        # A rare term fits between "the" and "of" as well as any guess does.
        evidence = odds - fit if commonness(word, self.language) and len(word) <= LONG else odds
        sure = evidence >= 1 + self._doubt(word, best) + 2 * capital + 2 * ("-" in (before, after))
        # "womens" is nearest to "women", but its ending was meant for something.
        offered = sure and odds - runner_up >= CLEAR_LEAD * (1 + (len(word) <= SHORT)) and word != f"{best}s"
        return Correction(token.start, token.end, "spelling", _cased(best, token) if offered else None, sure)

    def _passes(self, word: str) -> bool:
        if is_word(word, self.language) or not (SHORTEST <= len(word) <= LONGEST and word.isalpha()):
            return True
        current = commonness(word, self.language) >= FAMILIAR and self._is_compound(word)
        return current or not self.accepted.isdisjoint((word, f"{word}s", word.removesuffix("s")))

    def _doubt(self, word: str, guess: str) -> int:
        """The reasons to think that the word was meant, each a power of ten against the guess."""
        compound = self._is_compound(word)
        coined = compound or bool(regex.search(self.lists["technical"], word))
        in_use = compound and commonness(word, self.language) > 0
        symbol = self.has_formulas and (len(word) <= SHORT or word[1:] == guess)
        slight = (word in self.names) + (self.uses[word] >= HABIT) + (len(word) == SHORTEST)
        return 4 * symbol + 2 * coined + 2 * in_use + slight

    def _is_compound(self, word: str) -> bool:
        """Made as new words are: of two real ones, or of one with a living prefix or suffix."""
        stems = [[found["stem"]] for form in self.lists["coinages"] if (found := regex.fullmatch(form, word))]
        halves = [[word[:n], word[n:]] for n in range(SHORT, len(word) - SHORT + 1)]
        return any(all(self._is_familiar(part) for part in parts) for parts in stems + halves)

    def _is_familiar(self, word: str) -> bool:
        return is_word(word, self.language) and commonness(word, self.language) >= FAMILIAR


def _cased(word: str, token: Token) -> str:
    return word[0].upper() + word[1:] if token.text[0].isupper() else word
