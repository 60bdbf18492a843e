"""Padding: sentences whose words have nothing to do with the rubric, the class, or the rest of the essay."""

from collections.abc import Iterable

import numpy as np

from rubricate.kinds import MOVE, SKILL
from rubricate.numeric import Bools, Floats
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, nearest, passages, stretches


class OffTopic:
    """A word's bearing on the assignment runs from 0 to 1, and a sentence's is the mean over its meaningful words."""

    kind = "off_topic"
    message = "This passage does not seem to be about the assignment, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.lexicon = lexicon
        usual = np.clip(np.log(np.maximum(lexicon.share, 0.01) / 0.01) / np.log(30), 0, 1)  # from 1% to 30% of essays
        self.bearing = np.maximum.reduce([usual, _closeness(lexicon.nearness), lexicon.in_rubric | lexicon.in_sources])
        has_meanings = lexicon.vectors.shape[1] > 0 and lexicon.languages == {"en"}
        self.narrow = has_meanings and bool(lexicon.wording) and lexicon.usage.focus >= lexicon.limits.narrow
        # A rubric about how to write says little of the subject, and leaves the choice of material to the student.
        on_subject = not any(topic.nature.kind in (MOVE, SKILL) for topic in lexicon.rubric.topics)
        self.by_rubric = has_meanings and on_subject and len(set(lexicon.wording)) >= 20

    def focus(self, drafts: Iterable[IndexedEssay]) -> float:
        """The bearing of the median sentence."""
        bearings = [value for draft in drafts for value in self._by_sentence(draft, self.bearing[draft.ids]) if value]
        return round(float(np.median(bearings)), 2) if bearings else 0.0

    def find(self, draft: IndexedEssay) -> Bools:
        focus, none = self.lexicon.usage.focus, np.zeros(len(draft), dtype=bool)
        if not (focus or self.by_rubric):
            return none
        counts = draft.total(self.lexicon.meaningful)
        bearings = self._by_sentence(draft, self.bearing[draft.ids])
        mean, best = bearings @ counts / max(counts.sum(), 1), bearings[counts >= 3].max(initial=0)
        if counts.sum() >= 20 and mean < (0.4 * focus**2 or 0.06) and best < (0.7 * focus or 0.2):
            return ~none
        return self._strays(draft, bearings, np.minimum(counts, draft.limits.full_sentence))

    def _strays(self, draft: IndexedEssay, bearings: Floats, counts: Floats) -> Bools:
        """With no class to go by, a sentence is held against the essay's own better ones."""
        focus = self.lexicon.usage.focus
        better = float(np.sort(bearings)[len(draft) * 3 // 4])
        least = 0.65 * focus**2 if focus else 0.45 * better**2 * (better >= 0.5)
        suspect = bearings < least
        if (counts * (least - bearings))[suspect].sum() <= draft.limits.off_topic * least:
            return np.zeros(len(draft), dtype=bool)
        bearings[suspect] = self._by_sentence(draft, self._tied(draft, suspect))[suspect]
        evidence = counts * (1 - bearings / least)
        found = passages(draft, evidence, draft.limits.off_topic * (1.5 if self.narrow else 2 if focus else 2.5))
        for run in stretches(found):
            found[run] = run.stop - run.start >= 2
        scattered = ~found & (evidence >= 1.5)
        if self.narrow and scattered.sum() >= 3 and evidence[scattered].sum() >= 2 * draft.limits.off_topic:
            found |= scattered
        return found

    def _tied(self, draft: IndexedEssay, suspect: Bools) -> Floats:
        """Each word's bearing, raised where it is close to a word of the sentences that are on topic."""
        lexicon = self.lexicon
        bearing: Floats = self.bearing[draft.ids]
        meaningful, doubted = lexicon.meaningful[draft.ids], suspect[draft.rows]
        terms = list(dict.fromkeys(draft.ids[meaningful & ~doubted].tolist()))
        words = draft.ids[meaningful & doubted]
        cosines = nearest(lexicon.vectors[words], lexicon.vectors[terms[: draft.limits.most_terms]])
        ties = np.maximum(_closeness(cosines - 0.15), np.isin(words, terms))
        bearing[meaningful & doubted] = np.maximum(self.bearing[words], 0.6 * ties)
        return bearing

    def _by_sentence(self, draft: IndexedEssay, bearing: Floats) -> Floats:
        meaningful = self.lexicon.meaningful[draft.ids]
        means: Floats = draft.add_up(bearing * meaningful) / np.maximum(draft.add_up(meaningful), 1)
        return means


def _closeness(cosines: Floats) -> Floats:
    closeness: Floats = np.clip((cosines - 0.3) / 0.4, 0, 1)
    return closeness
