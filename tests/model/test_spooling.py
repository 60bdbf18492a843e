import pytest

import rubricate
from rubricate.bundles import EXAMPLES
from rubricate.model import training
from rubricate.skills import disorder
from rubricate.text.spool import each, each_once, spooled, taken

FOLDER = EXAMPLES["argument"].folder


@pytest.fixture(scope="module")
def grid():
    rubric = rubricate.Rubric.load(FOLDER / "rubric.yaml")
    return rubricate.read_essays(FOLDER / "scored.csv", rubric)[:16], rubric


def test_a_model_is_the_same_when_its_essays_wait_on_disk(grid, tmp_path, monkeypatch):
    rubricate.train(*grid, fast=True).save(tmp_path / "held")
    monkeypatch.setattr(training, "MOST_HELD", 5)
    monkeypatch.setattr(training, "BATCH", 7)
    stages = set()
    rubricate.train(*grid, fast=True, progress=lambda stage, *_: stages.add(stage)).save(tmp_path / "spooled")
    assert "Reading essays" in stages
    assert (tmp_path / "held").read_bytes() == (tmp_path / "spooled").read_bytes()


def test_places_that_a_sample_taught_still_judge_every_essay(grid, monkeypatch):
    monkeypatch.setattr(disorder, "MOST_HELD", 10)
    essays, _ = grid
    model = rubricate.train(*grid, fast=True)
    paragraphs = [essay.text.split("\n\n") for essay in essays]
    kept, upturned = (model.assess("\n\n".join(own[::way]) for own in paragraphs) for way in (1, -1))
    assert sum(own.topics["structure"].expected for own in kept) > sum(
        own.topics["structure"].expected for own in upturned
    )


def test_lazy_sequences_stay_lazy_and_lists_stay_lists():
    calls = []

    def double(n):
        calls.append(n)
        return 2 * n

    assert each(double, [1, 2]) == each_once(double, [1, 2]) == taken([2, 3, 4], [0, 2]) == [2, 4]
    calls.clear()
    lazy = taken(each(double, spooled(range(5))), [4, 1, 0])
    assert (len(lazy), calls) == (3, [])
    once = each_once(abs, lazy)
    assert (list(once), once[1:], once[-1], calls) == ([8, 2, 0], [2, 0], 0, [4, 1, 0])
