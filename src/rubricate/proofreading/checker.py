"""Runs every check on an essay, and settles which marks are shown."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from rubricate.essay import Correction
from rubricate.languages import language_code, word_lists
from rubricate.proofreading.mechanics import check_capitals, check_spacing
from rubricate.proofreading.phrasing import check_phrasing
from rubricate.proofreading.rules import check_rules
from rubricate.proofreading.spelling import check_spelling
from rubricate.proofreading.tokens import read_sentences
from rubricate.text.document import Document
from rubricate.text.memo import remembered


def checked_kinds(language: str) -> frozenset[str]:
    """The kinds of Correction that can be found in this language."""
    return frozenset(word_lists(language, "proofreading").get("kinds", ()))


def proofread(document: Document, language: str, terms: Collection[str] = ()) -> tuple[Correction, ...]:
    """The slips in order, each within a sentence. `terms` are lower-case words that are not to be corrected."""
    return _proofread(document, language, frozenset(terms)) if checked_kinds(language) else ()


@remembered
def _proofread(document: Document, language: str, terms: frozenset[str]) -> tuple[Correction, ...]:
    code, sentences, kinds = language_code(language), read_sentences(document), checked_kinds(language)
    found = [
        *check_spelling(sentences, code, terms),
        *check_capitals(sentences, code),
        *check_spacing(sentences, document.text, code),
        *check_rules(sentences, code, terms),
        *(check_phrasing(sentences) if code == "en" else ()),
    ]
    settled = _settled((slip for slip in found if slip.kind in kinds), document)
    return tuple(sorted(settled, key=lambda slip: (slip.start, slip.end)))


def _settled(slips: Iterable[Correction], document: Document) -> Iterator[Correction]:
    """Where sure marks overlap, the first found is shown. The others still count, once for each kind."""
    starts = [span.start for span in document.spans]
    shown = bytearray(len(document.text))
    counted = set()
    for slip in slips:
        if (slip.kind, slip.end) in counted or slip.end > document.spans[bisect_right(starts, slip.start) - 1].end:
            continue
        counted.add((slip.kind, slip.end))
        if slip.sure and not any(shown[slip.start : slip.end]):
            shown[slip.start : slip.end] = b"\1" * (slip.end - slip.start)
            yield slip
        else:
            yield replace(slip, sure=False, replacement=None)
