from dataclasses import replace

import numpy as np
import pytest

from rubricate import Essay, InputError, Rubric, RubricateWarning
from rubricate.evaluation.held_out import training_side
from rubricate.evaluation.splits import Split, Splitting
from rubricate.model.training import read_corpus

RUBRIC = Rubric.from_dict(
    {"topics": [{"id": "a", "description": "A.", "references": ["Own.", *({"text": e, "essay": e} for e in "01")]}]}
)
ESSAYS = [Essay(str(n), f"Essay number {n}.", {"a": n % 2}, {"class": n // 4, "fold": n % 2}) for n in range(40)]


def splits(essays=ESSAYS, **options):
    corpus, splitting = read_corpus(essays, RUBRIC, "none"), Splitting(**options)
    judged = np.array([bool(essay.scores) for essay in essays])
    return splitting.split(essays, splitting.units(essays, corpus.documents), judged)


def test_folds_hold_each_scored_essay_out_once():
    found = splits([*ESSAYS, Essay("new", "Not scored.")])
    assert sorted(n for split in found for n in split.test) == list(range(40))
    assert all(len(split.test) == 8 and len(split.train) == 33 for split in found)


def test_random_splits_follow_the_seed():
    first, again, other = ([tuple(own.test) for own in splits(splits=30, seed=seed)] for seed in (0, 0, 1))
    assert first == again != other
    assert (len(set(first)), set(map(len, first))) == (30, {8})


@pytest.mark.parametrize("options", [{}, {"splits": 10}])
def test_groups_and_copies_stay_together(options):
    essays = [*ESSAYS[:39], replace(ESSAYS[39], text="essay  number 0"), Essay("draft", "Essay number 8.")]
    for split in splits(essays, group_by="class", **options):
        assert not set(split.train // 4) & set(split.test // 4)
        assert (0 in split.test) == (39 in split.test)
        assert (8 in split.train) == (40 in split.train)


def test_given_folds_do_not_learn_from_copies():
    with pytest.warns(RubricateWarning, match="parts copies"):
        even, _ = splits([ESSAYS[0], replace(ESSAYS[1], text=ESSAYS[0].text), *ESSAYS[2:]], fold_column="fold")
    assert (list(even.test), list(even.train)) == (list(range(0, 40, 2)), list(range(3, 40, 2)))


def test_too_few_groups():
    with pytest.raises(InputError, match="2 different values of 'fold'"):
        splits(group_by="fold")


def test_a_reference_from_a_test_essay_is_left_out():
    side = training_side(read_corpus(ESSAYS, RUBRIC, "none"), Split(np.arange(1, 40), np.array([0])))
    assert [reference.text for reference in side.rubric.topics[0].references] == ["Own.", "1"]
    assert ESSAYS[0] not in side.essays
