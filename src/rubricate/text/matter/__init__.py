"""Front and back matter: what stands around an essay and is no part of it. It is known by its form alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from rubricate.essay import Span
from rubricate.text.matter.front import find_front
from rubricate.text.matter.margins import find_margins
from rubricate.text.matter.notes import find_notes
from rubricate.text.matter.references import cut_run_ons, find_references

KINDS = ("name_block", "title_page", "running_head", "word_count", "footnote", "references")


@dataclass(frozen=True, slots=True)
class Apparatus(Span):
    """One paragraph of front or back matter, as it was written. The heading of a list is one too."""

    kind: str  # one of KINDS
    text: str


def find_apparatus(text: str, whole_lines: Sequence[Span]) -> tuple[Apparatus, ...]:
    """In the order of the text. It goes by lines, since joining wrapped ones would run the matter into the essay."""
    spans = [*whole_lines[:-1], *(cut_run_ons(text, whole_lines[-1]) if whole_lines else ())]
    lines = [span.of(text) for span in spans]
    front = find_front(lines)
    names = [lines[rows.start] for _, rows in front]
    taken: set[int] = set()
    found = []
    for kind, stretch in (*find_margins(lines, names), *front, *find_notes(lines), *find_references(lines)):
        if rows := list(takewhile(lambda row: row not in taken, stretch)):
            taken.update(rows)
            start, end = spans[rows[0]].start, spans[rows[-1]].end
            found.append(Apparatus(start, end, kind, text[start:end]))
    return tuple(sorted(found, key=lambda part: part.start))
