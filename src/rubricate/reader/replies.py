"""Checking what came back. A server may have ignored the schema, so nothing in it is taken on trust."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rubricate.reader.excerpts import SentText
from rubricate.reader.request import BLANK, MOST_CITED, ReadingRequest
from rubricate.rubric import Topic
from rubricate.text.document import tidy
from rubricate.text.words import split_words

LONGEST_COMMENT = 500  # characters
SHORTEST_QUOTATION = 3  # words; fewer may be a term, or a word to try
MOST_OBJECTS = 50  # that are looked at in one reply
_QUOTATION = re.compile(r"""["“«„]([^"“”«»]+)["”»“]|(?<!\w)['‘](.+?)['’](?!\w)""")


@dataclass(frozen=True, slots=True)
class Judgement:
    """`rows` are the cited sentences' places in the essay's document."""

    level: float
    rows: tuple[int, ...]
    comment: str


def read_reply(reply: str, request: ReadingRequest) -> dict[str, Judgement]:
    """By topic, for those with a level on the scale that is the lowest or has evidence."""
    for given in _objects(reply.rpartition("</think>")[2]):
        named = {key.casefold(): value for key, value in given.items()}
        if len(topics := request.topics) == 1 and "level" in named:
            named = {topics[0].id.casefold(): given} | named
        found = {
            topic.id: judgement
            for topic in topics
            if isinstance(own := named.get(topic.id.casefold()) or named.get(topic.name.casefold()), dict)
            and (judgement := _judgement(own, topic, request.excerpt))
        }
        if found:
            return found
    return {}


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Models wrap their JSON in talk, in a code fence or in another object."""
    for brace in islice(re.finditer("{", text), MOST_OBJECTS):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder(strict=False).raw_decode(text, brace.start())[0]


def _judgement(given: Mapping[str, Any], topic: Topic, excerpt: SentText) -> Judgement | None:
    names = {name.casefold(): score for name, score in topic.levels.items()}
    if (level := _number(named := given.get("level"))) is None and isinstance(named, str):
        level = names.get(named.strip().casefold())
    if level is None or not topic.scale.min <= level <= topic.scale.max:
        return None
    cited = given.get("sentences")
    numbers = dict.fromkeys(map(_number, cited if isinstance(cited, list) else [cited]))
    rows = [excerpt.rows[int(n) - 1] for n in numbers if n and n % 1 == 0 and 1 <= n <= len(excerpt.rows)]
    if (level := topic.scale.nearest(level)) > topic.scale.min and not rows:
        return None
    return Judgement(level, tuple(sorted(rows[:MOST_CITED])), _comment(given.get("comment"), excerpt))


def _number(given: object) -> float | None:
    with suppress(ValueError, OverflowError):
        if isinstance(given, int | float | str) and not isinstance(given, bool):
            return float(given)
    return None


def _comment(given: object, excerpt: SentText) -> str:
    """One that quotes what the student did not write is dropped: it is invented, or another student's."""
    if not isinstance(given, str) or len(comment := tidy(given)) > LONGEST_COMMENT or comment == BLANK:
        return ""
    written = f" {' '.join(split_words(excerpt.text))} "
    quoted = (split_words(found[1] or found[2]) for found in _QUOTATION.finditer(comment))
    invented = any(len(words) >= SHORTEST_QUOTATION and f" {' '.join(words)} " not in written for words in quoted)
    return "" if invented else comment
