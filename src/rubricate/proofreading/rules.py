"""Applies a language's rules, each a pattern with perhaps a correction after `->`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import regex

from rubricate.essay import Correction
from rubricate.languages import word_lists
from rubricate.proofreading import english
from rubricate.proofreading.dictionary import commonness, is_word
from rubricate.proofreading.patterns import Matcher, Pattern
from rubricate.proofreading.tokens import Token, Tokenized

COMMON = 4.0  # on the Zipf scale
WINDOW = 4000  # tokens matched at once, which keeps the time linear


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    sure: bool
    pattern: Pattern
    correction: str


def check_rules(sentences: Sequence[Tokenized], language: str, terms: frozenset[str]) -> Iterator[Correction]:
    stream: list[tuple[Tokenized, Token, frozenset[str]]] = []
    for sentence in sentences:
        first, last = sentence.tokens[0], sentence.tokens[-1]
        stream.append((sentence, first, frozenset({"START"} | sentence.traits)))
        for token in sentence.tokens:
            classes = _classes(token.text, token.shape, language)
            stream.append((sentence, token, classes | {"TERM"} if token.word in terms else classes))
        stream.append((sentence, last, frozenset({"END"} | sentence.traits)))
    for start in range(0, len(stream), WINDOW):
        owners, tokens, classes_in_turn = zip(*stream[start : start + WINDOW], strict=True)
        row = Matcher(classes_in_turn)
        for name, patterns in _definitions(language).items():
            row.define(name, patterns)
        for rule in _rules(language):
            for places in row.find(rule.pattern):
                marked = owners[places.start].tokens if rule.kind == "fragment" else tokens[places.start : places.stop]
                applies = owners[places.start].prose or rule.kind in ("spelling", "grammar")
                if applies and not any(token.quoted for token in marked):
                    replacement = _corrected(marked, rule.correction)
                    yield Correction(marked[0].start, marked[-1].end, rule.kind, replacement, rule.sure)


def _corrected(marked: Sequence[Token], correction: str) -> str | None:
    """`$` in a correction stands for the first marked word, and an upper-case correction names a form of it."""
    word = marked[0].text
    if correction == "CAPITAL":
        return word.capitalize()
    written = (
        english.inflect(word.lower(), correction) if correction in english.FORMS else correction.replace("$", word)
    )
    return written[0].upper() + written[1:] if written and word[0].isupper() else written or None


@lru_cache(maxsize=50_000)
def _classes(text: str, shape: str, language: str) -> frozenset[str]:
    word = text.lower()
    found = {word, shape}
    found.update(name for name, words in _word_classes(language).items() if word in words)
    found.update(name for name, form in _forms(language).items() if form.fullmatch(text))
    if shape == "WORD":
        found.update(english.classes(word) if language == "en" else ())
        found.update(() if is_word(word, language) else ["UNKNOWN"])
        found.update(["COMMON"] if commonness(word, language) >= COMMON else ())
    return frozenset(found)


@cache
def _word_classes(language: str) -> Mapping[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in word_lists(language, "proofreading")["words"].items()}


@cache
def _forms(language: str) -> Mapping[str, regex.Pattern[str]]:
    return {name: regex.compile(form) for name, form in word_lists(language, "proofreading")["forms"].items()}


@cache
def _definitions(language: str) -> Mapping[str, list[Pattern]]:
    classes = word_lists(language, "proofreading").get("classes", {})
    return {name: list(map(Pattern.parse, patterns)) for name, patterns in classes.items()}


@cache
def _rules(language: str) -> list[Rule]:
    lists = word_lists(language, "proofreading")
    return [
        Rule(kind, table == "sure", Pattern.parse(pattern), correction)
        for table in ("sure", "unsure")
        for kind, rules in lists.get(table, {}).items()
        for pattern, _, correction in (rule.partition(" -> ") for rule in rules)
    ]
