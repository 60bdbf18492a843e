"""What the words in a grid's cells mean, in any of the languages that have a list."""

import re
from collections.abc import Container
from itertools import chain, count

from rubricate.formats.levels import NUMBER, UNIT
from rubricate.formats.names import words
from rubricate.languages import CODES, word_lists
from rubricate.rubric import RESERVED_COLUMNS

# What a title says of its worth: "Claim (x2)", "Claim - 30%", "Claim (20 points)", "Claim ___/20".
WORTH = re.compile(
    rf"(?:^|[\s(\[:,–—-]+)(?:(?:weight|worth|max|up to|out of):? )?(?:[x×] ?(?P<times>{NUMBER})|(?P<by>{NUMBER}) ?[x×]"
    rf"|(?P<share>{NUMBER}) ?%|(?:0 ?[-–] ?)?(?P<points>{NUMBER}) ?{UNIT}(?: possible| max)?"
    rf"|_* ?/ ?(?P<of>{NUMBER})(?: ?{UNIT})?)[)\]]?:?$",
    re.IGNORECASE | re.MULTILINE,
)
TO_CIRCLE = re.compile(r"\d{1,2}(?:\s+\d{1,2}){2,}")  # as in "1  2  3  4"
LONGEST_NAME = 60  # characters, of a level or a column
LONGEST_TITLE = 200
_LISTS = [found for code in CODES if (found := word_lists(code, "rubrics"))]


def means(text: str, key: str) -> bool:
    return len(text) < LONGEST_NAME and any(re.fullmatch(own[key], words(text)) for own in _LISTS)


def rank(name: str) -> int | None:
    """How good a level of this name is, from 0 for one that earns nothing."""
    plain = words(name) if len(name) < LONGEST_NAME and not is_sentence(name) else ""
    return next((n for own in _LISTS for n, form in enumerate(own["levels"]) if re.fullmatch(form, plain)), None)


def is_sentence(text: str) -> bool:
    return text.rstrip().endswith((".", "。")) and not re.search(r"(?i)\bpts?\.$|\.\.\.$", text)


def is_name(text: str) -> bool:
    return 0 < len(text) < LONGEST_NAME and len(text.split()) <= 5 and not is_sentence(text)


def has_words(text: str) -> bool:
    """Not a score, a tick or a line to write on."""
    return bool(re.search(r"[^\W\d_]{2}|[\u2e80-\u9fff]", re.sub(rf"(?i)\b(?:{UNIT}|out of)", "", text)))


def without_worth(title: str) -> str:
    return WORTH.sub("", title).strip() if len(title) < LONGEST_TITLE else title


def topic_id(title: str, taken: Container[str] = ()) -> str:
    """`taken` is in lower case."""
    stem = words(without_worth(title)).replace(" ", "_") or "topic"
    stem = f"{stem}_topic" if stem in RESERVED_COLUMNS else stem
    numbered = (f"{stem}{n}" for n in count(2))  # not stem_2, which names a second rater's column
    return next(id for id in chain([stem], numbered) if id not in taken)
