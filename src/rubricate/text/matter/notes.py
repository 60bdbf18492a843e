"""Footnotes and endnotes. A numbered line is a note only if the text calls for it, or it reads as a citation."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex

from rubricate.text.matter.patterns import SHORT_LINE, Stretch, any_of, heading_of
from rubricate.text.matter.references import end_of_entry
from rubricate.text.sentences import NOTE_MARK, RAISED

_NUMBER = regex.compile(
    rf"(?:(?P<raised>{RAISED}{{1,3}})|\[\^?(?P<square>\d\d?)\]:?|(?P<plain>\d\d?)(?P<dot>[.)])?)"
    r"""(?P<space>\s*)(?=[\p{Lu}"“‘«¿]|http|www|(?<!\d\s*)\p{L}|(?<=[^\d\s.)\]]\s)\S)"""
)
_CALL = regex.compile(rf"{NOTE_MARK}|(?<=\p{{L}}{{3}},?){RAISED}+|(?<=\S\s?)\[\^?\d\d?\]")
_MAY_CALL = regex.compile(rf"[\d{RAISED[1:-1]}](?<![\s\d]\d|(?<!\d{{3}})\d\.\d|^\d)")  # much quicker
_CITATION = regex.compile(rf"{any_of('ibid')}\b|.{{5,200}}\([^()]{{0,60}}\b\d{{4}}\)[,:]\s(?:pp?\.\s?)?\d[\d–-]*\.$")
_HEADING = heading_of("sources")


def find_notes(lines: Sequence[str]) -> Iterator[Stretch]:
    numbered = {n: number for n, line in enumerate(lines) if n and (number := _NUMBER.match(line))}
    called: set[str] = set()  # and not yet answered
    read = stop = 0
    for n, number in numbered.items():
        called.update(*map(_calls, lines[read:n]))
        read = n
        own = unicodedata.normalize("NFKC", number["raised"] or number["square"] or number["plain"])
        headed = n > stop and _HEADING.fullmatch(lines[n - 1][:SHORT_LINE])
        # "1." begins the steps of a method more often than a note.
        listed = number["dot"] and not (headed or n == stop or _runs_to_the_end(n, len(lines), numbered, called))
        marked = number["raised"] and number["space"]
        if n >= stop and (marked or (own in called and not listed) or _CITATION.match(lines[n], number.end())):
            called.discard(own)
            if headed:
                yield Stretch("footnote", range(n - 1, n))
            stop = max(end_of_entry(lines, n), n + 1)
            yield Stretch("footnote", range(n, stop))


def _calls(line: str) -> list[str]:
    if not _MAY_CALL.search(line):
        return []
    return regex.findall(r"\d+", unicodedata.normalize("NFKC", " ".join(_CALL.findall(line))))


def _runs_to_the_end(start: int, stop: int, numbered: dict[int, regex.Match[str]], called: set[str]) -> bool:
    return stop - start <= len(called) and all(n in numbered for n in range(start, stop))
