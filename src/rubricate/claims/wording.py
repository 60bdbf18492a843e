"""Which topics state a claim, and what that claim is."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import regex

from rubricate.claims.assertions import pattern
from rubricate.languages import language_code, word_lists
from rubricate.rubric import Topic
from rubricate.text.document import segment, tidy
from rubricate.text.words import split_words

LONGEST_HEADING = 8  # words, where it ends in a full stop

_SPELLED_OUT = regex.compile(r"\b\p{Lu}{2,5} \(([^()]+)\)")
_ASIDE = regex.compile(r" ?\([^()]*\)")


@dataclass(frozen=True)
class TopicClaim:
    """The description's `parts` hold together. Each of the `references` is another way to say it."""

    parts: tuple[str, ...]
    references: tuple[str, ...]

    @classmethod
    def of(cls, topic: Topic, language: str) -> Self | None:
        """None for a task or a mere heading, whose references are examples: a student may well say the opposite."""
        text = tidy(topic.description)
        first, *rest = [span.of(text) for paragraph in segment(text, language) for span in paragraph] or [""]
        if introduced := pattern(language, "introduction").match(first):
            first = first[introduced.end() :]
        elif pattern(language, "task").search(first) or not any(_is_sentence(own, language) for own in (first, *rest)):
            return None
        parts = [first, *(part for part in rest if not pattern(language, "task").search(part))]
        return cls(tuple(map(plainly, parts)), tuple(plainly(tidy(own.text)) for own in topic.references))


def plainly(statement: str) -> str:
    """Without its asides, and with "PE (potential energy)" as the words: the entailment model knows few initials."""

    def spelled(found: regex.Match[str]) -> str:
        return found[1] if found[0].lower().startswith("".join(w[0] for w in found[1].lower().split())) else found[0]

    return _ASIDE.sub("", _SPELLED_OUT.sub(spelled, statement)).strip() or statement


def _is_sentence(text: str, language: str) -> bool:
    """Whether it has a verb. Without a dictionary of the language, a full stop has to stand for one."""
    if not word_lists(language, "assertions"):
        return False
    if pattern(language, "verb").search(text):
        return True
    if language_code(language) != "en":
        return text.endswith(".")
    from rubricate.proofreading.english import classes  # slow to import, and assessing has no use for it

    words = [classes(word) for word in split_words(plainly(text))]
    if text.endswith(".") and len(words) > LONGEST_HEADING:
        return True
    if text[:1].islower() and any("THIRD" in own for own in words[:1]):  # it fills a blank: "moves back and forth"
        return True
    followed = [*words[1:], {"CC"} if not text.endswith(".") else set()][1:]
    return any(_is_verb(*pair, after) for pair, after in zip(pairwise(words), followed, strict=False))


def _is_verb(before: set[str], word: set[str], after: set[str]) -> bool:
    """By the parts of speech that a word and its neighbours can be."""
    if word & {"VBZ", "VBD", "VBP"} or ("VB" in word and before & {"SINGULAR", "PLURAL"}):
        return True
    agrees = "THIRD" in word or "PAST" in word or ("BASE" in word and "PLURAL" in before)
    return agrees and before.isdisjoint({"IN", "TO", "CC", "PRP$"}) and "CC" not in after
