"""Running heads and word counts, which may stand anywhere."""

from collections.abc import Iterator, Sequence

import regex

from rubricate.text.matter.patterns import CAPITALIZED, SHORT_LINE, Stretch, any_of

WORD_COUNT = (
    rf"[(\[]?(?:{any_of('word_count')}\s?(?:\([^()]{{1,30}}\))?[:=\s-]+~?\d[\d,.]{{1,5}}(?:\s{any_of('words')})?"
    rf"|~?\d[\d,.]{{1,5}}\s{any_of('words')})\.?[)\]]?\.?"
)
_WORD_COUNT = regex.compile(WORD_COUNT)
_RUNNING_HEAD = regex.compile(
    rf"{any_of('running_head')}:.*|{any_of('page')}\s\d{{1,3}}(?:\s?(?:/|{any_of('of')})\s?\d{{1,3}})?"
)
_NUMBERED = regex.compile(rf"({CAPITALIZED}(?:\s{CAPITALIZED}){{0,7}})\s+\d\d?")


def find_margins(lines: Sequence[str], front: Sequence[str]) -> Iterator[Stretch]:
    """A page's number follows words that end a line of the `front`: "Trial 2" is a heading, and "Lopez 2" is not."""
    for n, line in enumerate(lines if len(lines) > 1 else ()):
        if len(line) > SHORT_LINE:
            continue
        if _WORD_COUNT.fullmatch(line):
            yield Stretch("word_count", range(n, n + 1))
        elif _RUNNING_HEAD.fullmatch(line) or _repeats_front(line, front):
            yield Stretch("running_head", range(n, n + 1))


def _repeats_front(line: str, front: Sequence[str]) -> bool:
    head = _NUMBERED.fullmatch(line) if front else None
    return head is not None and any(f" {own}".casefold().endswith(f" {head[1]}".casefold()) for own in front)
