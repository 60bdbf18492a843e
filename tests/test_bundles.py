from collections import Counter

import pytest

from rubricate import Rubric, read_essays
from rubricate.bundles import COMMENTED_RUBRIC, EXAMPLES, PLACEHOLDER, STARTERS, how_to_adapt

ARGUMENT = EXAMPLES["argument"].folder


def test_every_starter_file_is_offered():
    assert set(COMMENTED_RUBRIC.parent.iterdir()) == {COMMENTED_RUBRIC, *(each.path for each in STARTERS.values())}


@pytest.mark.parametrize(
    "path", [ARGUMENT / "rubric.yaml", *(each.path for each in STARTERS.values())], ids=["example", *STARTERS]
)
def test_a_grid_has_a_descriptor_in_every_cell_and_says_who_wrote_it(path):
    assert "model-written" in path.read_text()
    assert "kind:" not in path.read_text()
    for topic in Rubric.load(path).topics:
        assert len(topic.levels) >= 3
        assert set(topic.descriptors) == set(topic.levels.values())


@pytest.mark.parametrize("name", STARTERS)
def test_the_teacher_is_told_which_rows_to_fill_in(name):
    rubric = Rubric.load(STARTERS[name].path)
    named = [topic for topic in rubric.topics if f"“{topic.name}”" in how_to_adapt(rubric)]
    assert named == [topic for topic in rubric.topics if PLACEHOLDER in topic.description]
    assert all(topic.nature.kind == "manual" for topic in named)
    assert bool(named) == (name != "argument")


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_says_who_wrote_it(name):
    readme = (EXAMPLES[name].folder / "README.md").read_text()
    assert "model-written" in readme
    assert "model-labelled" in readme


def test_the_argument_class_uses_every_level():
    rubric = Rubric.load(ARGUMENT / "rubric.yaml")
    scored, new = (read_essays(ARGUMENT / sheet, rubric) for sheet in ("scored.csv", "new.csv"))
    assert (len(scored), len(new), len({essay.id for essay in (*scored, *new)})) == (30, 8, 38)
    for topic in rubric.topics:
        used = Counter(essay.scores[topic.id] for essay in scored)
        assert min(used[level] for level in topic.levels.values()) >= 3
