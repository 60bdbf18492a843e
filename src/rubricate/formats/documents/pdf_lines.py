"""A page's lines, in the order that they are read. A file may store them in any order, and in pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from rubricate.formats.documents.equations import raised
from rubricate.formats.documents.pdf_characters import GONE, box_at, spelled
from rubricate.formats.documents.pdf_layout import Line, mid_sentence
from rubricate.formats.documents.pdf_objects import Box

_LINE = re.compile(r"[^ \t\r\n][^\r\n\x02]*\x02?")  # PDFium writes \x02 for a hyphen that ends a line
_WORD = re.compile(f"[^ \t{GONE}](?:[^ \t]*[^ \t{GONE}])?")
_POWER = re.compile(r"(?<=\d)[-−]?\d")
_MOST_BARS = 200
_PROSE = 4  # words in a line
_MOST_LINES = 400  # on a page; more are the labels of a map or a chart


def placed(words: str, box: Box, paper: Box, page: int) -> Line:
    edges = box.left - paper.left, box.right - paper.left, paper.top - box.top, paper.top - box.bottom
    return Line(" ".join(words.split()), *edges, page, paper.width, paper.height)


def read_lines(text: Any, characters: str, paper: Box, page: int, rules: list[Box], answers: list[Line]) -> list[Line]:
    bars = [rule for rule in rules if rule.width < 120][:_MOST_BARS]
    found = ((spelled(characters[start:end]), box) for start, end, box in _pieces(text, characters, bars))
    pieces = [placed(words, box, paper, page) for words, box in found if words.strip() and _touches(box, paper)]
    pieces = _with_fractions(pieces, [placed("", rule, paper, page) for rule in bars])
    lines = _with_drop_caps(_mended(_by_columns(_without_line_numbers(pieces))))
    printed = "".join(line.text for line in lines).replace(" ", "")  # some programs draw an answer on the page too
    answers = [own for own in answers if len(own.text) < 40 or own.text.replace(" ", "") not in printed]
    lines += [answer for answer in answers if not _is_put_with_label(answer, lines)]
    return _ordered(lines) if len(lines) < _MOST_LINES else lines


def _is_put_with_label(answer: Line, lines: list[Line]) -> bool:
    """A tick goes before the words beside it, which then stand apart from the other choices."""
    beside = [n for n, own in enumerate(lines) if answer.text == "☒" and _follows(answer, own)]
    if beside:
        n = min(beside, key=lambda n: lines[n].left)
        lines[n] = replace(lines[n], text=f"☒ {lines[n].text}", apart=True)
    return bool(beside)


def _pieces(text: Any, characters: str, bars: list[Box]) -> Iterator[tuple[int, int, Box]]:
    """Runs of words, cut at a wide gap, at the ends of a fraction's bar, and where the size of the letters jumps."""
    for line in _LINE.finditer(characters):
        start, end, first, last = 0, 0, None, None
        for word in _WORD.finditer(characters, *line.span()):
            cuts = [word.start()]
            if word.start() == line.start() or not word[0].isalpha():
                cuts += _jumps(text, word)
            for at, stop in pairwise([*cuts, word.end()]):
                box = box_at(text, at)
                if first and last and (at != word.start() or _is_apart(last, box, characters[start:end], bars)):
                    yield start, end, first._replace(right=last.right)
                    first = None
                if not first:
                    start, first = at, box
                end, last = stop, box_at(text, stop - 1)
        if first and last:
            yield start, end, first._replace(right=last.right)


def _jumps(text: Any, word: re.Match[str]) -> Iterator[int]:
    """After a drop cap, and at a power or a fraction that would otherwise be one number with its neighbour."""
    for n in sorted({1, *(found.start() for found in _POWER.finditer(word[0]))} - {len(word[0])}):
        before, own = box_at(text, word.start() + n - 1), box_at(text, word.start() + n)
        shifted = word[0][n - 1].isdigit() and abs(own.bottom - before.bottom) > before.height / 5
        if shifted or before.height > 1.8 * own.height > 0:
            yield word.start() + n


def _is_apart(last: Box, box: Box, before: str, bars: list[Box]) -> bool:
    if abs(box.bottom - last.bottom) > 1 and any(bar.left < box.right and last.left < bar.right for bar in bars):
        return True
    gap, size = box.left - last.right, min(last.height, box.height)
    short = len(before) < 5
    return gap > size * (0.5 if short and before.isdigit() else 0.8) or (short and last.height > 1.8 * box.height)


def _touches(box: Box, paper: Box) -> bool:
    across = paper.left <= max(box.left, box.right) and box.left <= paper.right
    return across and paper.bottom <= box.top and box.bottom <= paper.top


def _with_fractions(pieces: list[Line], bars: list[Line]) -> list[Line]:
    """A bar just long enough for what is over and under it."""
    for bar in bars:
        n = next((n for n, pair in enumerate(pairwise(pieces)) if _is_fraction(*pair, bar)), None)
        if n is not None:
            above, below = (own.text if own.text.isalnum() else f"({own.text})" for own in pieces[n : n + 2])
            half = pieces[n].size / 2
            pieces[n : n + 2] = [replace(bar, text=f"{above}/{below}", top=bar.middle - half, bottom=bar.middle + half)]
    return pieces


def _is_fraction(above: Line, below: Line, bar: Line) -> bool:
    if not above.middle < bar.middle < below.middle < above.middle + 2 * above.size:
        return False
    centred = all(abs(own.left + own.right - bar.left - bar.right) < 4 for own in (above, below))
    return centred and abs(max(own.right - own.left for own in (above, below)) - (bar.right - bar.left)) < 5


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    """Rising numbers in a margin. Unlike a question's number, one may stand in the middle of a sentence."""
    prose = [own for own in pieces if len(own.text.split()) >= _PROSE]
    left, right = min((own.left for own in prose), default=0), max((own.right for own in prose), default=0)
    numbers = [own for own in pieces if re.fullmatch("[0-9]{1,4}", own.text)]
    for margin in ([own for own in numbers if own.right < left], [own for own in numbers if own.left > right + 5]):
        beside = [own for number in margin for own in prose if own.top < number.middle < own.bottom]
        values = [int(own.text) for own in sorted(margin, key=lambda own: own.top) if own.size]
        rises = sum(0 < b - a <= 10 for a, b in pairwise(values))
        if any(own.text[0].islower() for own in beside) and rises >= len(values) - 2 and (rises or values[0] % 5 == 0):
            pieces = [own for own in pieces if own not in margin]
    return pieces


def _by_columns(pieces: list[Line]) -> list[Line]:
    """Columns that are stored a row at a time, straight across the gap between them."""
    starts: defaultdict[int, list[Line]] = defaultdict(list)
    for piece, following in pairwise(pieces):
        if _follows(piece, following) and min(len(own.text.split()) for own in (piece, following)) >= _PROSE - 1:
            starts[round(following.left)].append(following)
    gaps = [x - 2 for x, lines in starts.items() if sum(mid_sentence(*pair) for pair in pairwise(lines)) >= 2]
    runs = groupby(pieces, lambda piece: any(piece.left < x < piece.right for x in gaps))
    return [
        own for wide, run in runs for own in sorted(run, key=lambda own: 0 if wide else sum(x < own.left for x in gaps))
    ]


def _follows(last: Line, piece: Line) -> bool:
    return last.top < piece.middle < last.bottom and piece.left > last.right - 2


def _mended(pieces: list[Line]) -> list[Line]:
    """A tab, a superscript or a change of font can break a line in pieces."""
    lines: list[Line] = []
    for piece in pieces:
        if not lines or _is_drop_cap(lines[-1], piece) or not _follows(last := lines[-1], piece):
            lines.append(piece)
            continue
        words = " " * (piece.left - last.right > 1.5) + piece.text
        if last.text[-1].isdigit() and piece.bottom < last.bottom - last.size / 5:
            words = re.sub(r"^[-−]?\d+", lambda power: raised(power[0]), words)
        lines[-1] = replace(last, text=last.text + words, right=piece.right)
    return lines


def _is_drop_cap(cap: Line, line: Line) -> bool:
    large = len(cap.text.lstrip("\"“‘'¿¡")) == 1 and cap.text[-1].isupper() and cap.size > 1.8 * line.size
    return large and -3 < line.left - cap.right < 1.5 * line.size and cap.top < line.middle < cap.bottom


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """The lines beside one are not indented. "A" and "I" may be words, if a known word follows."""
    for cap in [own for own in lines if len(own.text) <= 2][:20]:
        if beside := sorted((own for own in lines if _is_drop_cap(cap, own)), key=lambda own: own.top):
            gap = " " * (cap.text[-1] in "AIYEO" and _are_two_words(cap.text[-1], beside[0].text))
            moved = {own: replace(own, left=cap.left) for own in beside}
            moved[beside[0]] = replace(moved[beside[0]], text=cap.text + gap + beside[0].text)
            lines = [moved.get(own, own) for own in lines if own is not cap]
    return lines


def _are_two_words(letter: str, rest: str) -> bool:
    from wordfreq import zipf_frequency

    word = re.split(r"\W", rest)[0]
    joined, alone = (max(zipf_frequency(own, code, "small") for code in ("en", "es")) for own in (letter + word, word))
    return alone > joined + 1.5


def _ordered(lines: list[Line]) -> list[Line]:
    """The stored order holds, unless a line was drawn late into a place between others, as an answer is."""
    order: list[Line] = []
    at = 0
    for line in lines:
        column = [
            (n, own) for n, own in enumerate(order) if own.left < line.right and (line.apart or line.left < own.right)
        ]
        last = order[at - 1] if order else line
        if line.apart or line.middle < last.top or any(last.bottom < own.middle < line.top for _, own in column):
            before = at
            at = min([at, *(n for n, own in column if own.middle > line.bottom)])
            at = max([at, *(n + 1 for n, own in column if own.middle < line.top or _follows(own, line))])
            while at != before and 0 < at < len(order) and _runs_on(order[at - 1], order[at]):
                at += 1
        order.insert(at, line)
        at += 1
    return order


def _runs_on(line: Line, following: Line) -> bool:
    return 0 < following.top - line.top < 1.6 * line.size and mid_sentence(line, following)
