"""How one draft's sentences became the next's."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rubricate.essay import Span
from rubricate.result import Result
from rubricate.text.words import split_words

REWORDED = 0.5  # Dice coefficient of two sentences' words
MOST_COMPARISONS = 250_000


@dataclass(frozen=True, slots=True)
class Edit:
    """One sentence, with its place in each draft that has it. A kept or reworded sentence may also have `moved`."""

    kind: Literal["kept", "reworded", "added", "removed"]
    before: Span | None
    after: Span | None
    moved: bool = False


def find_edits(before: Result, after: Result) -> tuple[Edit, ...]:
    """Every sentence, in the second draft's order. A removed one stands where it used to."""
    old_spans, new_spans = ([Span(s.start, s.end) for s in draft.sentences] for draft in (before, after))
    old = [" ".join(span.of(before.text).split()) for span in old_spans]
    new = [" ".join(span.of(after.text).split()) for span in new_spans]
    kept = _same(old, new)
    origins = kept | _similar(old, new, kept)
    steady = _longest_rising([origins[row] for row in sorted(origins)])
    removed = deque(sorted(set(range(len(old))) - set(origins.values())))
    anchors = deque([*sorted(steady), len(old)])
    edits = []
    for row, span in enumerate(new_spans):
        while removed and removed[0] < anchors[0]:
            edits.append(Edit("removed", old_spans[removed.popleft()], None))
        if (origin := origins.get(row)) is None:
            edits.append(Edit("added", None, span))
            continue
        edits.append(Edit("kept" if row in kept else "reworded", old_spans[origin], span, origin not in steady))
        if origin in steady:
            anchors.popleft()
    return (*edits, *(Edit("removed", old_spans[row], None) for row in removed))


def _same(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """From rows of `new` to rows of `old`."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for row, sentence in enumerate(old):
        waiting[sentence].append(row)
    return {row: waiting[sentence].popleft() for row, sentence in enumerate(new) if waiting[sentence]}


def _similar(old: Sequence[str], new: Sequence[str], kept: Mapping[int, int]) -> dict[int, int]:
    """Pairs the rest, the most alike first. Where there are too many, each looks only around its own place."""
    taken = set(kept.values())
    olds = [(row, set(split_words(sentence))) for row, sentence in enumerate(old) if row not in taken]
    news = [(row, set(split_words(sentence))) for row, sentence in enumerate(new) if row not in kept]
    candidates = []
    for n, (row, words) in enumerate(news):
        width = MOST_COMPARISONS // len(news)
        first = max(0, min(n * len(olds) // len(news) - width // 2, len(olds) - width))
        for origin, others in olds[first : first + width]:
            if words and (likeness := 2 * len(words & others) / (len(words) + len(others))) >= REWORDED:
                candidates.append((-likeness, abs(row - origin), row, origin))
    pairs: dict[int, int] = {}
    for _, _, row, origin in sorted(candidates):
        if row not in pairs and origin not in taken:
            pairs[row] = origin
            taken.add(origin)
    return pairs


def _longest_rising(rows: Sequence[int]) -> set[int]:
    """The most rows that keep their order, by patience sorting."""
    tails: list[int] = []
    previous: dict[int, int | None] = {}
    for row in rows:
        place = bisect_left(tails, row)
        previous[row] = tails[place - 1] if place else None
        tails[place : place + 1] = [row]
    rising = set()
    last = tails[-1] if tails else None
    while last is not None:
        rising.add(last)
        last = previous[last]
    return rising
