"""What ten essays' scores, entered in the web app's queue, do to the suggestions for the rest of a class.

Each corpus gives some classes of 25. The figures are in percent of the points, and are means over the classes.
- `accepted`: how far the mean moves, either way, when every suggestion is accepted.
- `one corrected`: the same when, in the tenth essay, the score that is furthest from the human one is corrected.
- `bias` and `error`: the mean and the root mean square of suggestion minus human score, when those are entered.
After each slash is the figure for plain `rubricate.train` on the same scores, which knows nothing of suggestions.
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import rubricate
from benchmarks.quality import read_corpus
from rubricate.grading.marks import scores_in
from rubricate.workspace import Marks, Workspace

CLASS_SIZE, SCORED = 25, 10


def accepting(suggested, human, last):
    return suggested


def correcting_one(suggested, human, last):
    worst = max(suggested, key=lambda id: abs(suggested[id] - human[id]))
    return suggested | {worst: human[worst]} if last else suggested


def entering(suggested, human, last):
    return human


def simulate(essays, rubric, teacher):
    """For the essays that are left: the first suggestions, the last, plain training's, and the human scores."""
    unscored, human = [rubricate.Essay(own.id, own.text) for own in essays], {own.id: own.scores for own in essays}
    with TemporaryDirectory() as folder, Workspace(Path(folder)) as workspace:
        assignments = workspace.assignments(workspace.accounts.add("teacher"))
        work = assignments.open(assignments.create("Class", rubric).id)
        work.intake.add(unscored)
        workspace.work()
        first, given = suggestions(work), {}
        for n in range(1, SCORED + 1):
            entry = work.queue.entries()[0]
            given[entry.key] = teacher(suggestions(work)[entry.key], human[entry.key], n == SCORED)
            work.reviews.save(entry.id, entry.version, Marks(given[entry.key]))
            workspace.work()
        last = suggestions(work)
    model = rubricate.train([replace(essay, scores=given.get(essay.id, {})) for essay in unscored], rubric)
    plain = {result.id: scores_in(result) for result in model.assess(unscored)}
    left, points = [id for id in human if id not in given], np.mean([scale.max for scale in rubric.scales.values()])
    tables = [[[own[id][column] for column in rubric.scales] for id in left] for own in (first, last, plain, human)]
    return 100 * np.array(tables) / points


def suggestions(work):
    return {entry.key: {id: own.suggested for id, own in entry.scores.items()} for entry in work.reviews.entries()}


def measure(essays, rubric):
    figures = []
    for teacher in (accepting, correcting_one):
        first, *later, _ = simulate(essays, rubric, teacher)
        figures.append([abs((own - first).mean()) for own in later])
    _, *later, human = simulate(essays, rubric, entering)
    return [*figures, [(own - human).mean() for own in later], [((own - human) ** 2).mean() ** 0.5 for own in later]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with essays.jsonl and rubric.json")
    parser.add_argument("--classes", type=int, default=3)
    parser.add_argument("--start", type=int, default=20, help="the first class's first essay")
    options = parser.parse_args()
    warnings.simplefilter("ignore", rubricate.RubricateWarning)
    print("corpus", "accepted", "one corrected", "bias", "error", sep=" | ")
    for corpus in options.corpora:
        essays, rubric = read_corpus(corpus)
        starts = range(options.start, len(essays) - CLASS_SIZE + 1, CLASS_SIZE)[: options.classes]
        found = np.mean([measure(essays[start : start + CLASS_SIZE], rubric) for start in starts], axis=0)
        print(corpus.name, *(f"{ours:.1f} / {plain:.1f}" for ours, plain in found), sep=" | ", flush=True)
