"""Every check, run on each essay."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.essay import Flag, Span
from rubricate.numeric import Bools, Ints
from rubricate.rubric import Rubric
from rubricate.screening.gaming.disguise import CrossedOut, Disguise
from rubricate.screening.gaming.keywords import Keywords
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, Thresholds, stretches
from rubricate.screening.gaming.pasting import PastedPrompt, PastedRubric, PastedSource
from rubricate.screening.gaming.quoting import ForeignQuotations
from rubricate.screening.gaming.repetition import Repetition
from rubricate.screening.gaming.salad import WordSalad
from rubricate.screening.gaming.topic import OffTopic
from rubricate.screening.gaming.usage import Usage
from rubricate.screening.gaming.wordless import Foreign, Gibberish
from rubricate.text.document import Document

BATCH = 1000  # essays whose word vectors are held at once
MOST_FLAGS = 5  # of one kind in one essay
SHORTEST_PROMPT = 12  # words; a shorter one serves as a title
CUSTOM = 0.2  # where this share of a class copies out the prompt, it is how the work is set out
FIRST_THRESHOLDS, THRESHOLDS = Thresholds(), Thresholds(parallel=0.2, itemized=0.7, longest_statement=12)


class Detector(Protocol):
    kind: str
    message: str

    def find(self, draft: IndexedEssay) -> Bools:
        """The sentences that earn nothing."""


# Each sees only what the ones before it have left, so the surer come first.
CHECKS: tuple[Callable[[BatchLexicon], Detector], ...] = (
    CrossedOut, Disguise, PastedPrompt, Repetition, PastedRubric, PastedSource,
    Foreign, Gibberish, Keywords, WordSalad, OffTopic,
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Finding:
    """`void` marks the sentences that earn nothing."""

    flags: tuple[Flag, ...]
    void: Bools


@dataclass(frozen=True)
class Screen:
    usage: Usage
    prompt_is_usual: bool = False
    limits: Thresholds = FIRST_THRESHOLDS

    @classmethod
    def fit(cls, rubric: Rubric, documents: Sequence[Document], encoder: Encoder) -> Self:
        """The training essays may be gamed too, so usage is learned again from what a first screening leaves."""
        rows = [n for n, document in enumerate(documents) if document.essay_proper()]
        sample = [documents[n].essay_proper() for n in rows[:: -(-len(rows) // BATCH) or 1]]
        first = cls(_learn(rubric, sample, encoder), limits=THRESHOLDS)
        findings = first.inspect(rubric, [""] * len(sample), sample, encoder)
        honest = [document.without(finding.void) for document, finding in zip(sample, findings, strict=True)]
        prompted = sum(any(flag.kind == PastedPrompt.kind for flag in finding.flags) for finding in findings)
        return cls(_learn(rubric, honest, encoder), prompted >= max(3, CUSTOM * len(sample)), THRESHOLDS)

    def inspect(
        self,
        rubric: Rubric,
        texts: Sequence[str],
        documents: Sequence[Document],
        encoder: Encoder,
        counted: Sequence[Bools] = (),
    ) -> list[Finding]:
        """`counted` marks the sentences that the teacher has said are fine."""
        findings, counted = [], counted or [np.zeros(len(document), dtype=bool) for document in documents]
        for start in range(0, len(documents), BATCH):
            rows = slice(start, start + BATCH)
            batch = documents[rows]
            proper = [document.essay_proper() for document in batch]
            lexicon = BatchLexicon(rubric, self.usage, proper, encoder, self.limits)
            checks = [make(lexicon) for make in CHECKS]
            quotations, drafts = ForeignQuotations(lexicon), map(lexicon.draft, texts[rows], proper)
            for draft, document, fine in zip(drafts, batch, counted[rows], strict=True):
                own = fine[~document.set_aside] if document.apparatus else fine
                findings.append(_with_apparatus(document, self._examine(draft, checks, quotations, own)))
        return findings

    def _examine(
        self, whole: IndexedEssay, checks: Sequence[Detector], quotations: ForeignQuotations, counted: Bools
    ) -> Finding:
        """Few essays have a finding, so only those are searched for quotations that may explain it."""
        found = self._check(whole, checks, np.zeros(len(whole), dtype=bool), counted)
        if (found.flags or counted.any()) and (quoted := quotations.find(whole)).any():
            return self._check(whole, checks, quoted, counted)
        return found

    def _check(self, whole: IndexedEssay, checks: Sequence[Detector], quoted: Bools, counted: Bools) -> Finding:
        """The later checks see the same whether or not a passage is counted, so that counting one flags no other."""
        draft, void, left = whole, np.zeros(len(whole), dtype=bool), np.ones(len(whole), dtype=bool)
        flags: list[Flag] = []
        for check in checks:
            if check.kind == Foreign.kind and quoted.any():
                draft, left = draft.without(quoted[left]), left & ~quoted
            if len(draft) and (found := check.find(draft)).any():
                marked = np.zeros_like(void)
                marked[left] = found
                innocent = self.prompt_is_usual or draft.lengths[found].sum() < SHORTEST_PROMPT
                if check.message and not (check.kind == PastedPrompt.kind and innocent):
                    origins = np.full(len(whole), -1)
                    if isinstance(check, Repetition):
                        origins[left] = np.flatnonzero(left)[check.origins(draft)[0]]
                    flags += _flags(check, marked & ~counted, origins, whole.document)
                draft, void, left = draft.without(found), void | (marked & ~counted), left & ~marked
        return Finding(tuple(sorted(flags, key=lambda flag: flag.start or 0)), void)


def _with_apparatus(document: Document, found: Finding) -> Finding:
    """No check has seen it, and it earns nothing."""
    if not document.apparatus:
        return found
    void = document.set_aside
    void[~void] = found.void
    return Finding(found.flags, void)


def _learn(rubric: Rubric, documents: Sequence[Document], encoder: Encoder) -> Usage:
    usage = Usage.of(documents, encoder)
    if not usage.essays:
        return usage
    lexicon = BatchLexicon(rubric, usage, documents, encoder, THRESHOLDS)
    return replace(usage, focus=OffTopic(lexicon).focus(lexicon.draft("", document) for document in documents))


def _flags(check: Detector, marked: Bools, origins: Ints, document: Document) -> Iterator[Flag]:
    """One for each passage. The last takes in all that would be too many."""
    runs, rows = stretches(marked), np.arange(len(marked))
    for own in filter(None, [*([run] for run in runs[: MOST_FLAGS - 1]), runs[MOST_FLAGS - 1 :]]):
        repeated = stretches(np.isin(rows, np.concatenate([origins[run] for run in own])))
        parts, repeats = _spans(own, document), _spans(repeated, document)
        yield Flag(check.kind, check.message, parts[0].start, parts[-1].end, parts if own[1:] else (), repeats)


def _spans(runs: Sequence[slice], document: Document) -> tuple[Span, ...]:
    return tuple(Span(document.spans[run.start].start, document.spans[run.stop - 1].end) for run in runs)
