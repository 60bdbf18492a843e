"""Sentences that use a topic's words without committing the writer to anything."""

from functools import lru_cache

import regex

from rubricate.languages import word_lists

_PART = regex.compile(r"<([a-z_]+)>")
_APOSTROPHES = str.maketrans("’‘", "''")


@lru_cache(maxsize=256)
def pattern(language: str, name: str) -> regex.Pattern[str]:
    """From the language's assertions.toml. One that is not there matches nothing."""
    lists = word_lists(language, "assertions")

    def expanded(text: str) -> str:
        return _PART.sub(lambda part: f"(?:{expanded(lists['parts'][part[1]])})", regex.sub(r"\n\s*", "", text))

    alternatives = [expanded(own) for own in lists.get(name, ())]
    if name == "either_way":
        pairs = [pair for own in lists.get("opposites", ()) for pair in (own, own[::-1])]
        alternatives += [expanded(rf"\b(?:{one})\b<choice>(?:{other})\b") for one, other in pairs]
    return regex.compile(f"(?|{'|'.join(alternatives) or '(?!)'})", regex.IGNORECASE)  # each numbers its own groups


def asserts(sentence: str, following: str, language: str) -> bool:
    """Not if it asks, promises, pleads ignorance, says yes and no, or only names its subject.

    Either side of a "but" is enough: "I do not know why, but heavy cars have more energy."
    """
    sentence, following = sentence.translate(_APOSTROPHES), following.translate(_APOSTROPHES)
    if pattern(language, "question").search(sentence):
        return bool(pattern(language, "yes").match(following) or pattern(language, "rhetorical").match(sentence))
    if pattern(language, "yes_and_no").search(sentence) or pattern(language, "no").match(following):
        return False
    clauses = pattern(language, "turn").split(sentence)
    empty = [pattern(language, "empty").search(own) is not None for own in clauses]
    return not any(empty) or any(not own and len(text.split()) > 2 for own, text in zip(empty, clauses, strict=True))


def hedges(sentence: str, language: str) -> bool:
    """Whether it offers both of two opposites: "higher or lower"."""
    if not pattern(language, "alternative").search(sentence):
        return False
    found = pattern(language, "either_way").search(sentence)
    return found is not None and not pattern(language, "negation").search(sentence, endpos=found.start())


def takes_a_side(claim: str, language: str) -> bool:
    """Where the claim is only that something changes, "rises or falls" is a right answer."""
    return not pattern(language, "open_ended").search(claim) and not hedges(claim, language)


def is_hearsay(sentence: str, following: str, language: str) -> bool:
    """Whether it gives somebody else's view, and the writer does not go on to share it."""
    return bool(pattern(language, "hearsay").search(sentence)) and not pattern(language, "yes").match(following)


def is_about_opinion(claim: str, language: str) -> bool:
    return pattern(language, "opinion").search(claim) is not None


def is_own_view(sentence: str, language: str) -> bool:
    """Not if it supposes or concedes something, or reports what others think or what the writer once did."""
    return not pattern(language, "distance").search(sentence.translate(_APOSTROPHES))
