"""Whether an essay's order is better than chance, learned by setting essays against shuffled copies of themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats, Ints, sigmoid, unit
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.organization.coherence.places import CLOSES, LATE, LEADS, OPENS, ends
from rubricate.organization.coherence.terms import Coded, Tuning
from rubricate.text.document import Document

PARAGRAPHS, SENTENCES = range(2)
MOST_ESSAYS, FEWEST_COPIES = 600, 600  # a few weights need no more examples than this
USUAL_WEIGHT, STIFFNESS = 0.35, 8.0


@dataclass(frozen=True, slots=True)
class Arrangement:
    """An essay's sentences in one order. Each row is centred on the essay, so a random order scores about 0."""

    places: Floats
    meanings: Floats
    spellings: Floats
    lengths: Ints
    sizes: Ints  # sentences in each paragraph
    tuning: Tuning

    @classmethod
    def of(cls, document: Document, coded: Coded, places: Floats) -> Self:
        long = coded.letters >= coded.tuning.shortest_content_word
        used = np.zeros((len(document), coded.tuning.buckets))
        used[coded.sentence[long], coded.words[long] % coded.tuning.buckets] = 1
        meanings, spellings = (unit(rows - rows.mean(axis=0)) for rows in (document.vectors.astype(float), unit(used)))
        standard = (places - places.mean(axis=0)) / (places.std(axis=0) + 1e-6)
        sizes = np.array([len(rows) for rows in document.paragraphs])
        return cls(standard, meanings, spellings, coded.lengths, sizes, coded.tuning)

    def shuffled(self, kind: int, chance: np.random.Generator) -> "Arrangement":
        rows, sizes = chance.permutation(len(self.lengths)), self.sizes
        if kind == PARAGRAPHS:
            while np.all(np.diff(moved := chance.permutation(len(sizes))) > 0):
                pass
            rows, sizes = np.argsort(np.repeat(np.argsort(moved), sizes), kind="stable"), sizes[moved]
        places, meanings, spellings = self.places[rows], self.meanings[rows], self.spellings[rows]
        return Arrangement(places, meanings, spellings, self.lengths[rows], sizes, self.tuning)

    def can_shuffle(self) -> tuple[bool, bool]:
        words = np.add.reduceat(self.lengths, np.cumsum(self.sizes) - self.sizes)
        return len(self.sizes) >= max(3, sum(ends(words, self.tuning))), len(self.lengths) >= 4

    def signs(self) -> Floats:
        """Signs of a deliberate order, each about a z-score: higher is more orderly."""
        count, firsts = len(self.lengths), np.cumsum(self.sizes) - self.sizes
        opening, closing = ends(np.add.reduceat(self.lengths, firsts), self.tuning)
        by_paragraph = np.add.reduceat(self.places, firsts) / np.sqrt(self.sizes)[:, None]
        opens, closes = by_paragraph[:, OPENS], by_paragraph[:, CLOSES]
        early = np.add.reduceat(self.places[:, LATE], firsts) / self.sizes
        signs = [
            opens[:opening].max(),
            opens[:opening].max() - opens.max(),
            closes[-closing:].max(),
            closes[-closing:].max() - closes.max(),
            early[-1] - early[0],
            _trend(early) * 2,
            _trend(self.places[:, LATE]),
            -self.places[0, LATE],
            self.places[-1, CLOSES],
            self.places[firsts, LEADS].sum() / len(firsts) ** 0.5,
        ]
        for rows in (self.meanings, self.spellings):
            usual, totals = -1 / max(count - 1, 1), np.add.reduceat(rows, firsts)
            pairs = np.sum(self.sizes * (self.sizes - 1))
            together = (totals**2).sum() - (rows**2).sum() - usual * pairs * bool(rows.size)
            signs += [_chain(rows), together / max(pairs, 1) ** 0.5 * 4, _chain(unit(totals))]
        return np.clip(signs, -4, 4)


@dataclass(frozen=True)
class Order:
    """For each kind of shuffle, a logistic regression that tells an essay from its copy."""

    weights: Floats  # signs, then a bias x kinds

    @classmethod
    def fit(cls, layouts: Sequence[Arrangement]) -> Self:
        chance, columns = np.random.default_rng(0), []
        genuine = [layout.signs() for layout in layouts]
        for kind in (PARAGRAPHS, SENTENCES):
            chosen = [n for n, layout in enumerate(layouts) if layout.can_shuffle()[kind]]
            chosen *= -(-FEWEST_COPIES // max(len(chosen), 40))
            rows = [genuine[n] for n in chosen] + [layouts[n].shuffled(kind, chance).signs() for n in chosen]
            inputs = np.column_stack([np.reshape(rows, (-1, len(genuine[0]))), np.ones(len(rows))])
            columns.append(_discriminate(inputs, len(set(chosen))))
        return cls(np.hstack(columns))

    def disorder(self, layout: Arrangement) -> Floats:
        """For paragraphs and for sentences, the chance that this is a shuffled copy."""
        return sigmoid(-np.append(layout.signs(), 1) @ self.weights) * layout.can_shuffle()

    def blame(self, layout: Arrangement) -> Floats:
        """The same, with the benefit of the doubt."""
        chance, tuning = np.clip(self.disorder(layout), 1e-9, 1 - 1e-9), layout.tuning
        return sigmoid(tuning.sharpness * (np.log(chance / (1 - chance)) - tuning.benefit_of_doubt))


def _discriminate(inputs: Floats, essays: int) -> Floats:
    """The first half of the rows are genuine. With few essays, every sign keeps about the same weight."""
    wanted = (np.arange(len(inputs)) < len(inputs) / 2)[:, None]
    usual = np.append(np.full(inputs.shape[1] - 1, USUAL_WEIGHT), 0)[:, None]
    stiffness = np.where(usual > 0, STIFFNESS, 0.1) * max(len(inputs) / (2 * essays or 1), 1)

    def objective(weights: Floats) -> tuple[Floats, Floats]:
        logits, away = inputs @ weights, weights - usual
        loss = (np.logaddexp(0, logits) - wanted * logits).sum(axis=0) + (stiffness * away**2).sum(axis=0) / 2
        return loss, inputs.T @ (sigmoid(logits) - wanted) + stiffness * away

    return minimize_columns(objective, usual, 40)


def _trend(values: Floats) -> float:
    steps = np.arange(len(values)) - (len(values) - 1) / 2
    return float(values @ unit(steps))


def _chain(rows: Floats) -> float:
    """How much more each row is like the next than like any other."""
    count = len(rows)
    if count < 3:
        return 0
    usual = ((rows.sum(axis=0) ** 2).sum() - (rows**2).sum()) / (count * (count - 1))
    return float(((rows[1:] * rows[:-1]).sum() - usual * (count - 1)) / (count - 1) ** 0.5 * 5)
