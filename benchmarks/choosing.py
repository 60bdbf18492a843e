"""Simulate a teacher who scores the essays that `rubricate.suggest` picks, beside one who scores at random.

For each fold, a class of up to 150 essays is drawn from the other folds. Prints mean QWK on the held-out essays.
"""

import argparse
import random
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

import rubricate
from benchmarks.quality import read_corpus
from rubricate.numeric.metrics import Moments

CLASS_SIZE, ROUND, CHOSEN, FEWEST_EXAMPLES = 150, 10, 30, 10
WAYS = ("30 at random", "30 chosen", "45 at random")


def seen_by_model(pupils, scored):
    return [essay if essay.id in scored else replace(essay, scores={}, spans=None) for essay in pupils]


def models(pupils, rubric):
    chosen = set()
    while len(chosen) < CHOSEN:
        known = seen_by_model(pupils, chosen)
        chosen |= {essay.id for essay in rubricate.suggest(rubricate.train(known, rubric), known, ROUND)}
    for scored in ({e.id for e in pupils[:30]}, chosen, {e.id for e in pupils[:45]}):
        yield rubricate.train(seen_by_model(pupils, scored), rubric)


def simulate(folder, seed):
    essays, rubric = read_corpus(folder)
    essays = sorted((replace(essay, spans=None) for essay in essays), key=lambda essay: essay.extra["fold"])
    results = [[] for _ in WAYS]
    for fold in sorted({essay.extra["fold"] for essay in essays}):
        rest = [essay for essay in essays if essay.extra["fold"] != fold]
        pupils = random.Random(f"{seed} {fold}").sample(rest, min(CLASS_SIZE, len(rest)))
        for own, model in zip(results, models(pupils, rubric), strict=True):
            own += model.assess(essay for essay in essays if essay.extra["fold"] == fold)
    kappas = []
    for topic in rubric.topics:
        human = np.array([essay.scores[topic.id] for essay in essays], dtype=float)
        if min((human > topic.scale.min).sum(), (human < topic.scale.max).sum()) >= FEWEST_EXAMPLES:
            machines = (np.array([result.topics[topic.id].score for result in own]) for own in results)
            kappas.append([Moments.of(human, machine).qwk for machine in machines])
    return np.mean(kappas, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with essays.jsonl and rubric.json")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore", rubricate.RubricateWarning)
    print("corpus", *WAYS, sep=" | ")
    for corpus in options.corpora:
        figures = np.mean([simulate(corpus, seed) for seed in range(options.seeds)], axis=0)
        print(corpus.name, *(f"{figure:.3f}" for figure in figures), sep=" | ", flush=True)
