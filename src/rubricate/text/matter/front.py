"""Name blocks and title pages: who wrote the essay, for whom and when, in any order."""

from collections.abc import Sequence

import regex

from rubricate.languages import in_any_language
from rubricate.text.matter.patterns import (
    CAPITALIZED,
    PARTICLE,
    SHORT_LINE,
    Stretch,
    any_of,
    compile_later,
    is_finished,
)

MOST_LINES = 14
LONGEST_LINE = 120  # characters
LONGEST_FIELD = 6  # words
SHORTEST_ESSAY = 150  # characters; above less, a name or a date may be the answer itself
TITLE_PAGE = 3  # lines under a title that make it part of a title page

_NAME = rf"{CAPITALIZED}\.?(?:\s(?:(?:de|del|la|van|von|y)\s){{0,2}}{CAPITALIZED}\.?){{0,3}}"
_DAY = rf"\d\d?{any_of('ordinal')}?"
_MONTH, _OF, _YEAR = rf"{any_of('month')}\b\.?", rf"(?:{any_of('of')}\s)?", r"20\d\d"
_LEVEL = rf"(?:\d{{1,4}}{any_of('ordinal')}?[A-Za-z]?|I{{1,3}}|IV|[A-H])(?!\w)"
_TITLED = rf"(?:{CAPITALIZED}\.?\s(?:(?:{PARTICLE}|&)\s)?)"
_VALUE = rf"\s?(?::|\s-|_)(?:\s*+[^\s:]++(?!:)){{0,{LONGEST_FIELD}}}"
_FIELD = compile_later(
    rf"""(?<!\w) (?:
        (?P<student> {any_of("name_label")}{_VALUE} )
      | (?P<teacher> {any_of("teacher_label")}{_VALUE} | {any_of("honorific")}(?:\.\s?|\s)(?:{_NAME}|\p{{Ll}}+) )
      | (?P<date> {any_of("date_label")}{_VALUE} | (?:{any_of("weekday")},?\s)? (?:
            {_DAY}[\s/-]{_OF}{_MONTH}(?:,?[\s/-]{_OF}{_YEAR})? | {_MONTH},?[\s/-]{_DAY}(?:[,/-]?\s?{_YEAR})?
          | (?:{_MONTH}|{any_of("term")}),?\s{_OF}{_YEAR}
          | \d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:20)?\d\d | {_YEAR}[-/]\d\d?[-/]\d\d? ) )
      | (?P<byline> {any_of("byline")}:?\s(?={CAPITALIZED}\.?\s\p{{Lu}}){_NAME} )
      | (?P<group> {any_of("group")}[.:]?\s?\#?(?!\d{{3}}){_LEVEL}(?:\s[A-H])?(?![.,]\d)
          | {_DAY}\s?(?:[A-H]\s)?{_OF}{any_of("group")}(?:\s[A-H])? )
      | (?P<course> {any_of("other_label")}{_VALUE} | \p{{Lu}}{{2,4}}[\s-]?\d{{3,4}}\w?(?:[-.]\d+)?(?::[^,|]+)?
          | {_TITLED}{{0,3}}{any_of("subject")}(?:\s(?:(?:{PARTICLE}|&)\s)?{CAPITALIZED}){{0,2}}(?::?\s{_LEVEL})? )
      | (?P<school> {_TITLED}{{0,4}}{any_of("institution")}(?:\s(?:{PARTICLE}\s){{0,2}}{CAPITALIZED}){{0,4}} )
      | (?P<head> {any_of("running_head")}:.* )
      | (?P<address> [\w.+-]++@[\w.-]++ | \d{{6,10}} )
    ) (?!\w)""",
    regex.VERBOSE,
)
_BESIDE = compile_later(rf"[\W_]*+(?P<name>{_NAME}(?:(?:,|\s(?:and|y|&))\s{_NAME}){{0,3}})?[\W_]*+")
_PERSON = compile_later(rf"(?!(?i:{PARTICLE})\s)(?=\S+\s\S){_NAME}")
_GREETING = compile_later(rf"(?i)¡?({'|'.join(in_any_language('greeting'))})\b")
_SPOKEN = compile_later(r"(?:[,?!]|\.\s.*:|^[^\d:]*\.)$")  # it ends as a greeting or a sentence does
_LABELLED = compile_later(r"[^:]{1,30}:\s*\S")
# "The History of Rome" has a subject's name in it, and is a title where it stands right above the essay.
_NAMED, _TITLE = {"course", "name"}, compile_later(r"(?!AP\s)(?:[\p{L}'’]+\s){2,}\p{L}{4,}")


def find_front(lines: Sequence[str]) -> list[Stretch]:
    """The block ends at its last field. A title after it, or above a line or two, stays the essay's."""
    fields: list[set[str]] = []
    for line in lines[:MOST_LINES]:
        if len(line) > LONGEST_LINE or _GREETING.match(line):
            break
        own = set() if _SPOKEN.search(line) else _fields(line)
        if not own and (line.endswith((".", ",", ":")) or (len(fields) > 2 and not any(fields[-3:]))):
            break
        fields.append(own)
    if fields and fields[-1] <= _NAMED and _TITLE.fullmatch(lines[len(fields) - 1]):
        fields[-1] = set()
    if not (rows := [n for n, own in enumerate(fields) if own]):
        return []
    first, last = rows[0], rows[-1]
    kinds = set[str]().union(*fields)
    between = [n for n in range(first, last) if not fields[n] and len(lines[n].split()) <= LONGEST_FIELD]
    if not kinds & {"student", "byline", "name"}:
        if first and _may_be_name(lines[first - 1]):
            first -= 1
        elif not between and last + 1 < len(fields) and _PERSON.fullmatch(lines[last + 1]):
            last += 1
    block = {first, *rows, *between, last}
    if not _is_sure(kinds, lines[first : last + 1], lines[last + 1 :]):
        return []
    titles = range(last) if len(block) >= TITLE_PAGE and first else ()
    return [Stretch("name_block" if n in block else "title_page", range(n, n + 1)) for n in sorted({*block, *titles})]


def _fields(line: str) -> set[str]:
    """Empty unless the line holds nothing else, but for a name."""
    found = list(_FIELD.finditer(line))
    beside = found and _BESIDE.fullmatch(_FIELD.sub("|", line))
    if not beside or (len(line) > SHORT_LINE and is_finished(line)):
        return set()
    return {str(field.lastgroup) for field in found} | ({"name"} if beside["name"] else set())


def _may_be_name(line: str) -> bool:
    return bool(_BESIDE.fullmatch(line)) or (len(line.split()) <= 3 and line.replace(" ", "").isalpha())


def _is_sure(kinds: set[str], block: Sequence[str], rest: Sequence[str]) -> bool:
    """Alone, "Mrs. Dalloway" or "World History" is a title, and "Name: lion" above "Diet: meat" is an answer."""
    if len(kinds & {"student", "teacher", "date", "group", "head", "address"}) > 1 or len(kinds - {"name"}) > 2:
        return True
    if rest and _LABELLED.match(rest[0]) and len(rest[0]) <= SHORT_LINE and not is_finished(rest[0]):
        return False
    if "student" in kinds and _BESIDE.fullmatch(block[0].partition(":")[2]):
        return bool(rest)
    company = len(block) > 1 or len(kinds - {"name"}) > 1 or kinds & {"student", "byline", "date", "group"}
    return bool(company) and sum(map(len, rest)) >= SHORTEST_ESSAY
