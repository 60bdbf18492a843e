"""Lists of references. Without a heading, an entry must both open and close as a citation does."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from rubricate.essay import Span
from rubricate.text.matter.margins import WORD_COUNT
from rubricate.text.matter.patterns import (
    CAPITALIZED,
    PARTICLE,
    SHORT_LINE,
    URL,
    Stretch,
    any_of,
    compile_later,
    heading_of,
    is_finished,
)
from rubricate.text.sentences import RAISED

LONGEST_ENTRY = 500  # characters
SHORTEST_WRAPPED, LONGEST_WRAPPED = 40, 140  # characters in a line
LONGEST_TITLE = 8  # words with no capital
MOST_LINES = 6  # of one entry

_HEADING = any_of("references", "sources")
_MARKER = rf"(?:(?:[-–*•▪◦●]|\[\d{{1,3}}\]|\(?\d{{1,3}}[.)]?|{_HEADING}\s?:?)\s*+)?"
_SURNAME = rf"(?:{PARTICLE}\s){{0,2}}{CAPITALIZED}(?:\s{CAPITALIZED}){{0,2}}"
_AUTHORS = rf"(?:(?:{CAPITALIZED}|{PARTICLE}\b|&)[.,;\s]*+){{1,40}}"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_DATE = rf"\((?:{_YEAR}(?:,[^()]{{1,25}})?|n\.\s?d\.|s\.\s?f\.)\)"
_INITIALLED = rf"{_SURNAME},\s\p{{Lu}}[.,]"
_OPENING = compile_later(
    rf"""{_MARKER} (?:
        (?P<sure> (?={_INITIALLED}) {_AUTHORS} (?:{_DATE}[.,:]?|{_YEAR}\.) (?=\s[^\p{{Ll}}]) )     # APA, Harvard
      | (?P<link> (?:<?{URL}\s?){{1,20}}+ $ )
      | (?P<dated> (?=\p{{Lu}}) {_AUTHORS} (?:{_DATE}\.?|(?<=\.\s){_YEAR}\.) (?=\s[^\p{{Ll}}]) )  # by an organization
      | {_SURNAME},\s{CAPITALIZED} (?:,?\s(?:{CAPITALIZED}|{PARTICLE}\b)){{0,12}} \.(?=[\s,])        # MLA, Chicago
      | {_SURNAME}\s\p{{Lu}}{{1,2}} (?:,\s{_SURNAME}\s\p{{Lu}}{{1,2}}){{0,8}} (?:,\set\sal)? \.\s  # Vancouver
      | (?=\p{{Lu}}\.) {_AUTHORS} (?<=,\s)                                                        # IEEE
      | (?P<titled> (?:{_AUTHORS}(?<=[.,]\s))? ["“‘«] [^"“”»]{{3,200}}? (?=[.?!,]["”’»]|["”’»][.,]) )
      | {CAPITALIZED} (?:\s(?:{CAPITALIZED}|{PARTICLE}\b)){{1,8}} \.\s (?={_AUTHORS}(?<=,\s){_YEAR}\.$)     # and in MLA
      | (?P<site> (?=\p{{Lu}}) {_AUTHORS} [:–-]?\s? (?=<?{URL}>?\.?$) )
    )""",
    regex.VERBOSE,
)
# A quick way to rule out most lines.
_SENTENCE = compile_later(
    rf"(?:\S{{1,3}}\s+)?[\w'’]++,?\s(?!{PARTICLE}\s(?:{PARTICLE}\b|\p{{Lu}}))\p{{Ll}}++,?\s\p{{Ll}}++[\s,]"
)
_URL = compile_later(URL)
_LAST_LINK = compile_later(rf"[.,:–-]\s<?{URL}$")
_PROSE = compile_later(rf"(?<![\w'’.-])(?!{any_of('particle', 'imprint', 'month')}\b)\p{{Ll}}+")
_IMPRINT = compile_later(r"""(?:(?<!\b(?:pp?|vol|no|al))[.?!]["”’'»]?|["”’'»][.,]|,["”’»])\s+[\p{Lu}\d\[]""")
_ENDED = compile_later(rf"(?:{URL}|\d[)\]]?\.)$")
_NUMBERED = compile_later(rf"\[\d+\]|\d\d?[.)]?\s?(?!{any_of('month')}\b)\p{{Lu}}|{RAISED}")
_DATED = compile_later(rf"{_DATE}\.?$")
_DETAIL = compile_later(r"\d{4}|\d[-–(]\d")
_REFERENCES, _SOURCES = heading_of("references"), heading_of("sources")
_SECTION = compile_later(heading_of("section").pattern + r"(?:\b\w{1,3}\b[:.]?)?(?:$|(?<=:\s*))")
_ENDS_AS_MATTER = compile_later(r"(?r)(?:\d\s\w+|\d|\p{Lu}\w*|[./]\w[^\s.]*)[/>)\]]?\.?$")
_RUN_ON = compile_later(
    rf"""[.!?](?<=[\p{{Ll}}\d)]{{2}}.)["”]?\K\s++
    (?: (?=[\p{{Lu}}])(?P<heading>{_HEADING}:?)\s++ | (?={_INITIALLED}|https?:|www\.) | (?P<count>)(?={WORD_COUNT}$) )
    """,
    regex.VERBOSE,
)


def cut_run_ons(text: str, line: Span) -> list[Span]:
    """The line in pieces, where a heading, an entry or a word count follows a sentence with no break."""
    body, cuts = line.of(text), [0]
    if not _ENDS_AS_MATTER.match(body):
        return [line]
    for cut in _RUN_ON.finditer(body):
        following = body[cut.end() : cut.end() + LONGEST_ENTRY]
        if cut["heading"] and _OPENING.match(following):
            cuts += [cut.start(), *cut.span("heading"), cut.end()]
        elif cut["count"] is not None or ((opening := _OPENING.match(following)) and opening.lastgroup):
            cuts += cut.span()
    cuts.append(len(body))
    return [Span(line.start + start, line.start + end) for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def find_references(lines: Sequence[str]) -> Iterator[Stretch]:
    stop = 0
    for n, line in enumerate(lines):
        if n >= stop and (starts := _headed_list(lines, n) or (not _SENTENCE.match(line) and _bare_list(lines, n))):
            yield from (Stretch("references", range(*bounds)) for bounds in pairwise(starts))
            stop = starts[-1]


def end_of_entry(lines: Sequence[str], start: int) -> int:
    """The line after those that carry this one on."""
    stop = start + 1
    while stop < min(len(lines), start + MOST_LINES) and _carries_on(lines[stop - 1], lines[stop]):
        stop += 1
    return stop


def _headed_list(lines: Sequence[str], n: int) -> list[int]:
    """Where each paragraph starts, and the last ends. All up to the next section belongs to it, whatever it says."""
    if len(lines[n]) > SHORT_LINE or len(lines) == 1:
        return []
    if _SOURCES.fullmatch(lines[n]):
        return [n, *found] if (found := _bare_list(lines, n + 1, headed=True)) else []
    wrapped = n and lines[n].islower() and lines[n].endswith(".")
    if wrapped or not _REFERENCES.fullmatch(lines[n]):
        return []
    starts, ahead = [n, n + 1], sum(map(len, lines[max(n - MOST_LINES, 0) : n]))
    while (row := starts[-1]) < len(lines) and not _SECTION.match(lines[row][:SHORT_LINE]):
        stop = end_of_entry(lines, row)
        if ahead < LONGEST_WRAPPED and not _is_entry(" ".join(lines[row:stop]), listed=True):
            break  # the list came before the essay
        starts.append(stop)
    return starts


def _bare_list(lines: Sequence[str], n: int, headed: bool = False) -> list[int]:
    starts = [n]
    while (row := starts[-1]) < len(lines) and len(lines[row]) <= LONGEST_ENTRY:
        listed = headed or row > n
        if not (listed or _OPENING.match(lines[row]) or _OPENING.match(" ".join(lines[row : row + 2])[:LONGEST_ENTRY])):
            break
        stops = range(end_of_entry(lines, row), row, -1)
        if not (stop := next((own for own in stops if _is_entry(" ".join(lines[row:own]), listed)), None)):
            break
        starts.append(stop)
    return starts if len(starts) > 1 else []


def _is_entry(entry: str, listed: bool) -> bool:
    """Less will do for one that is `listed` under a heading or another entry."""
    if len(entry) > LONGEST_ENTRY or entry.isupper():
        return False
    linked = _URL.search(entry)
    if not (opening := _OPENING.match(entry)):
        return listed and bool(linked or _DETAIL.search(entry)) and (_closes(entry) or _ends_in_link(entry))
    rest = entry[opening.end() :]
    if opening["link"] or opening["site"] or (opening["sure"] and len(_IMPRINT.findall(rest)) < 2):
        return True
    if opening["titled"] and not (linked or listed) and 2 * len(_PROSE.findall(opening[0])) > opening[0].count(" "):
        return False  # a quotation and its author
    if opening["sure"] or opening["dated"]:
        return _closes(rest) or _ends_in_link(rest) or (listed and not _IMPRINT.search(rest))
    if len(_PROSE.findall(_URL.sub("0", rest))) > 2 * LONGEST_TITLE:
        return False
    return _ends_in_link(rest) or (_closes(rest) and bool(listed or linked or _DETAIL.search(_PROSE.split(rest)[-1])))


def _ends_in_link(entry: str) -> bool:
    """An address that no sentence leads up to."""
    link = _LAST_LINK.search(entry)
    return link is not None and len(_PROSE.findall(entry, 0, link.start())) <= LONGEST_TITLE


def _closes(entry: str) -> bool:
    """Whether it ends in an imprint: after a title, nothing but names, numbers and addresses."""
    return bool(_IMPRINT.search(_PROSE.split(_URL.sub("0", entry))[-1]))


def _carries_on(line: str, following: str) -> bool:
    if max(len(line), len(following)) > LONGEST_ENTRY or _REFERENCES.fullmatch(following) or _SECTION.match(following):
        return False
    broken = not (is_finished(line) or _ENDED.search(line))
    if opening := _OPENING.match(following):
        if opening["link"]:
            return following[0].isalpha() and not _URL.search(line)
        if not broken or opening.lastgroup:
            return line.endswith((",", "&"))
    if (not following[0].isalnum() and not is_finished(following)) or _NUMBERED.match(following):
        return False
    if broken:
        full = len(line) + len(following.partition(" ")[0]) >= SHORTEST_WRAPPED
        return len(following) <= LONGEST_WRAPPED and (full or following[0].islower())
    plain = _URL.sub("0", following)
    imprint = not _PROSE.search(plain) and (is_finished(plain) or any(map(str.isdigit, plain)))
    return bool(imprint or (_DATED.search(line) and len(following) <= LONGEST_WRAPPED))
