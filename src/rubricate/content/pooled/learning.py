"""How essay-level scores move the weights away from the rubric's wording."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from rubricate.content.pooled.prior import Hyperparameters, Prior, holism
from rubricate.numeric import Floats, Ints, sigmoid
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.runtime import cores
from rubricate.scoring import TrainingSet

STEPS = 30
COLUMNS = 16  # problems solved side by side; more would cost memory
MOST_THREADS = 4  # likewise
WORTH_OF_MARK = 0.5  # a marked or unmarked sentence, against a scored essay
NO_FOLD = -1


def cross_fit(
    prior: Prior, targets: Floats, marks: Floats | None, training: TrainingSet
) -> tuple[Floats, Floats, Floats]:
    """Weights and softness from all the scores; and each essay's pooled logits, by weights that never saw its score.

    `targets` lie in 0 to 1, with NaN for "not known". `marks` are the same for sentences, where people marked spans.
    """
    folds, design = training.folds, prior.design
    graded = np.array([len(topic.scale.levels) not in (2, 3) for topic in training.topics]) * prior.presence
    holisms = {fold: holism(targets[folds != fold]) for fold in (NO_FOLD, *np.unique(folds))}
    hyperparameters = Hyperparameters.of(targets, graded, np.array(holisms[NO_FOLD]), design.bags.sizes)
    weights, pooled = prior.weights(np.arange(len(graded)), hyperparameters), np.zeros_like(targets)
    tasks = np.array([(topic, fold) for topic in np.flatnonzero(~np.isnan(targets).all(axis=0)) for fold in holisms])

    def solve(start: int) -> int:
        """Each task writes cells of its own, so the threads change nothing."""
        topics, left_out = tasks[start : start + COLUMNS].T
        hidden, final = folds[:, None] == left_out, left_out == NO_FOLD
        seen = np.where(hidden, np.nan, targets[:, topics])
        marked = None if marks is None else np.where(hidden[design.bags.owner], np.nan, marks[:, topics])
        own = Hyperparameters.of(
            seen, graded[topics], np.array([holisms[fold] for fold in left_out]), design.bags.sizes
        )
        learned = _learn(prior, seen, marked, topics, own)
        weights[:, topics[final]] = learned[:, final]
        rows, columns = np.nonzero(np.where(np.isnan(targets[:, topics]), final, hidden))
        pooled[rows, topics[columns]] = design.pooled(learned, own.softness)[rows, columns]
        return start + len(topics)

    with ThreadPoolExecutor(min(2 * cores() - 1, MOST_THREADS)) as pool:  # spare ones keep a last round from idling
        for done in chain([0], pool.map(solve, range(0, len(tasks), COLUMNS))) if len(tasks) else ():
            training.progress("Learning", done, len(tasks))
    return weights, hyperparameters.softness, pooled


def _learn(
    prior: Prior, targets: Floats, marks: Floats | None, topics: Ints, hyperparameters: Hyperparameters
) -> Floats:
    """Minimize the cross-entropy of the pooled logits, plus a penalty for moving from the prior."""
    design, start, sizes = prior.design, prior.weights(topics, hyperparameters), prior.sizes(topics, targets)
    of_essays, of_sentences = _CrossEntropy(targets), None if marks is None else _CrossEntropy(marks)

    def objective(moves: Floats) -> tuple[Floats, Floats]:
        logits = design.logits(start + sizes * moves)
        pooled, shares = design.bags.pool(logits, hyperparameters.softness)
        loss, error = of_essays(pooled)
        slopes = error[design.bags.owner] * shares
        if of_sentences:
            further_loss, error = of_sentences(logits)
            loss, slopes = loss + WORTH_OF_MARK * further_loss, slopes + WORTH_OF_MARK * error
        cost = hyperparameters.penalty * np.einsum("ij,ij->j", moves, moves)
        return loss + cost, sizes * design.gradient(slopes) + 2 * hyperparameters.penalty * moves

    return start + sizes * minimize_columns(objective, np.zeros_like(start), STEPS)


class _CrossEntropy:
    def __init__(self, targets: Floats) -> None:
        self.known, self.wanted = ~np.isnan(targets), np.nan_to_num(targets).astype(np.float32)

    def __call__(self, logits: Floats) -> tuple[Floats, Floats]:
        """Each column's loss, and its slope at each logit."""
        loss = (self.known * (np.logaddexp(0, logits) - self.wanted * logits)).sum(axis=0)
        return loss, self.known * (sigmoid(logits) - self.wanted)
