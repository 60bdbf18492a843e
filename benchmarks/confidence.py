"""How well `confidence` is calibrated, cross-validated on each corpus's own folds, over all its topics."""

import argparse
from pathlib import Path

import numpy as np

import rubricate
from benchmarks.quality import read_corpus


def measure(folder):
    essays, rubric = read_corpus(folder)
    pairs = []
    for fold in {essay.extra["fold"] for essay in essays}:
        model = rubricate.train([essay for essay in essays if essay.extra["fold"] != fold], rubric)
        held_out = [essay for essay in essays if essay.extra["fold"] == fold]
        for essay, result in zip(held_out, model.assess(held_out), strict=True):
            for topic in rubric.topics:
                found, reach = result.topics[topic.id], topic.scale.step * (len(topic.scale.levels) > 3)
                pairs.append((found.confidence, abs(found.score - essay.scores[topic.id]) > reach))
    confidence, missed = np.array(sorted(pairs, key=lambda pair: pair[0])).T
    error = np.mean([abs(part.mean()) for part in np.array_split(confidence + missed - 1, 10)])
    return error, missed[: len(missed) // 5].mean() / missed.mean()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with essays.jsonl and rubric.json")
    print("corpus | calibration error | misses in the least confident fifth, times their share")
    for corpus in parser.parse_args().corpora:
        print("{} | {:.3f} | {:.2f}".format(corpus.name, *measure(corpus)), flush=True)
