import os
import threading

import numpy as np
import pytest

from rubricate.errors import InputError, Problem
from rubricate.evaluation.curve import thinned
from rubricate.evaluation.splits import Split
from rubricate.evaluation.workers import MOST_SENTENCES, Workers
from rubricate.runtime import CAN_FORK

forking = pytest.mark.skipif(not CAN_FORK, reason="Only Linux has workers.")


def folds_of(sizes):
    fold = np.repeat(np.arange(len(sizes)), sizes)
    return [Split(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(len(sizes))]


@forking
def test_results_and_notes_come_back_in_order():
    workers = Workers(2)

    def work(split):
        workers.noted.append(Problem("tested", str(split.test[0])))
        return int(split.test[0]), os.getpid()

    firsts, processes = zip(*workers.map(work, folds_of([1] * 6)), strict=True)
    assert list(firsts) == [int(note.cause) for note in workers.noted] == list(range(6))
    assert os.getpid() not in processes[1:]


@forking
def test_a_workers_error_reaches_the_caller():
    def work(split):
        if split.test[0] == 2:
            raise InputError(Problem("odd", "The third is odd.", "Mend it."))

    with pytest.raises(InputError, match=r"The third is odd\. Mend it\."):
        list(Workers(2).map(work, folds_of([1] * 4)))


@forking
def test_neither_a_program_with_threads_nor_a_huge_corpus_is_forked_unasked():
    counts = []
    thread = threading.Thread(target=lambda: counts.extend(Workers.up_to(most, 100).count for most in (None, 3)))
    thread.start()
    thread.join()
    assert counts == [1, 3]
    assert Workers.up_to(8, MOST_SENTENCES).count == 1


@pytest.mark.parametrize(
    ("sizes", "models"), [([30] * 5, 2), ([31, 30, 30, 30, 30], 2), ([50] * 3, 2), ([75] * 2, 2), ([5, 5, 70, 70], 4)]
)
def test_each_point_of_the_curve_tests_every_essay_once_and_learns_from_others(sizes, models):
    folds, whole = folds_of(sizes), sum(sizes) - max(sizes)
    points = thinned(folds, np.ones(sum(sizes), dtype=bool), 0, pooled=True)
    for share, splits in zip((1 / 8, 1 / 4, 1 / 2), points, strict=True):
        assert len(splits) == models
        assert sorted(np.concatenate([split.test for split in splits])) == list(range(sum(sizes)))
        assert all(len(split.train) == round(share * whole) for split in splits)
        assert not any(np.isin(split.train, split.test).any() for split in splits)
