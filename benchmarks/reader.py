"""What a second reader adds to QWK, with simulated readers. No language model is asked.

CORPORA is as for quality.py. The model is trained once for each fold, and every reader is joined to it.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from quality import markdown, read_corpus

from rubricate.errors import ignore
from rubricate.evaluation.tables import TextTable
from rubricate.methods import find_method
from rubricate.model import training
from rubricate.model.stages import learn_stages, run_stages
from rubricate.numeric import Floats
from rubricate.numeric.metrics import Moments
from rubricate.reader.excerpts import SentText, choose_examples
from rubricate.reader.weighting import TopicSample, fit_weightings
from rubricate.scale import Scale
from rubricate.scoring import Config, Corpus

SUITES, SCORED, FOLDS, DRAWS = ("skills", "score"), (0, 10, 40), 5, 10
FEWEST = 10  # essays on each side of a topic's scale, for it to be judged
Simulation = Callable[[Scale, Floats, np.random.Generator], Floats]


def generous(r: float, scale: Scale, scores: Floats, chance: np.random.Generator) -> Floats:
    """A level too high, with as much noise as leaves this correlation.

    On a scale of two levels, that would be full marks for nearly all, so there it leans by a quarter of a level.
    """
    levels, noise = np.array(scale.levels), chance.normal(size=len(scores))
    lean = (levels[1] - levels[0]) * (1 if len(levels) > 2 else 0.25)
    tries = scores + lean + np.geomspace(0.01, 2, 150)[:, None] * scale.width * noise
    given = levels[np.abs(tries[..., None] - levels).argmin(axis=-1)]
    return given[np.nanargmin([abs(Moments.of(scores, own).pearson - r) for own in given])]


READERS: dict[str, Simulation] = {
    "r = .75, generous": partial(generous, 0.75),
    "r = .50, generous": partial(generous, 0.5),
    "random": lambda scale, scores, chance: chance.choice(scale.levels, len(scores)),
}


def folds_of(corpus: Corpus, scored: int) -> Iterator[tuple[list[int], Floats, list[int], Floats]]:
    """The essays that measure the reader, and those to test. Each has our (score, expected) x essays x topics."""
    topics, config = corpus.rubric.topics, Config([find_method(kind) for kind in corpus.rubric.kinds])
    for fold in range(FOLDS):
        test, rest = ([n for n, e in enumerate(corpus.essays) if (e.extra["fold"] == fold) == own] for own in (1, 0))
        train = random.Random(fold).sample(rest, scored)
        stages, learned = learn_stages(corpus.take(train), config)
        sent = list(map(SentText.of, learned.documents, learned.void))
        shown = {own.text for own in choose_examples(learned.essays, sent, topics)}
        kept = [n for n, own in enumerate(sent) if own.text not in shown]
        held_out = np.stack([learned.held_out[topic.id][:, kept] for topic in topics], axis=-1)
        found = run_stages(stages, replace(corpus.take(test), rubric=learned.rubric)).predictions
        yield [train[n] for n in kept], held_out, test, np.array([[own[t.id][:2] for own in found] for t in topics]).T


def measure(corpus: Corpus, scored: int) -> list[float]:
    """QWK alone, and what each reader adds: means over the topics, and over the draws."""
    scales, scores = [own.scale for own in corpus.rubric.topics], corpus.score_table(corpus.rubric.topics)
    sides = [min((own > scale.min).sum(), (own < scale.max).sum()) for scale, own in zip(scales, scores.T, strict=True)]
    folds = list(folds_of(corpus, scored))

    def qwk(levels: Floats) -> float:
        given = np.empty_like(scores)
        for train, held_out, test, own in folds:
            samples = [
                TopicSample(s, scores[train, n], held_out[..., n], levels[train, n]) for n, s in enumerate(scales)
            ]
            for n, weighting in enumerate(fit_weightings(samples)):
                given[test, n] = weighting.joined(own[..., n], levels[test, n])[0]
        return float(
            np.mean([Moments.of(scores[:, n], given[:, n]).qwk for n, own in enumerate(sides) if own >= FEWEST])
        )

    def drawn(simulation: Simulation, seed: int) -> Floats:
        chance = np.random.default_rng(seed)
        return np.column_stack([simulation(scale, own, chance) for scale, own in zip(scales, scores.T, strict=True)])

    alone = qwk(np.full_like(scores, np.nan))
    return [alone, *(np.mean([qwk(drawn(own, seed)) for seed in range(DRAWS)]) - alone for own in READERS.values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    for folder in (own for suite in SUITES for own in sorted((parser.parse_args().corpora / suite).iterdir())):
        essays, rubric = read_corpus(folder)
        corpus = training.read_corpus([replace(essay, spans=None) for essay in essays], rubric, notify=ignore)
        figures = {scored: measure(corpus, scored) for scored in SCORED}
        rows = [[str(n), f"{own[0]:.3f}", *(f"{gain:+z.3f}" for gain in own[1:])] for n, own in figures.items()]
        print(markdown(TextTable(f"{folder.name}, simulated readers", ["scores", "alone", *READERS], rows)), flush=True)


if __name__ == "__main__":
    main()
