import json
import math

import pytest

from rubricate.errors import InputError
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.kinds import Nature
from rubricate.rubric import Rubric
from rubricate.scale import Scale


@pytest.fixture
def load(tmp_path):
    def load(text, name="rubric.yaml"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return Rubric.load(path)

    return load


def topic(keys=""):
    return f"topics: [{{id: heat, description: Heat rises., {keys}}}]"


def test_a_topic_runs_from_0_to_2_unless_told(load):
    assert load(topic("title: ")).scales == {"heat": Scale(min=0, max=2, step=1)}


@pytest.mark.parametrize(
    ("levels", "scores"),
    [("No: 0, Yes: 1", (0, 1)), ("A: 0.3, B: 0.2, C: 0.1", (0.1, 0.2, 0.3)), ("A: 10, B: 7, C: 0", (0, 7, 10))],
)
def test_levels_give_the_scale(load, levels, scores):
    assert load(topic(f"levels: {{{levels}}}")).scales["heat"].levels == scores


def test_a_rubric_survives_json(load):
    rubric = load(topic("levels: {A: 5, B: 1, C: 0}, feedback: {0: More.}, references: [Up., {text: Hot., essay: 7}]"))
    assert load("\ufeff" + json.dumps(rubric.model_dump(mode="json"), indent="\t"), "rubric.json") == rubric


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a rubric"),
        ("prompt: Why?", "nothing to assess"),
        ("topics:\n\t- id: heat", "line 2: .*tabs"),
        ("topics: [{id: heat}]", "topic 'heat', description: this is missing"),
        ("topics: [{id: Text, description: A.}]", "names another column"),
        ("topics: [{id: a, description: A.}, {id: A, description: B.}]", "two topics have the id"),
        (topic("wieght: 2"), "Did you mean 'weight'"),
        (topic("id: cold"), "duplicate key"),
        (topic("levels: {Only: 0}"), "at least two different scores"),
        (topic("levels: {Low: 0, High: two}"), "levels, High: this should be a number"),
        (topic("levels: {Low: 0, High: .inf}"), "levels, High: this should be a finite number"),
        (topic("levels: {Low: 0, low: 1}"), "two levels have the same name"),
        (topic("feedback: {3: Good.}"), "has the score 3, but the scale is 0 to 2"),
        (topic("kind: skil"), "kind: 'skil' is not a kind. Use one of content, move, skill, manual"),
        (topic("aspects: [wit]"), "aspects: 'wit' is not a move or a skill. Use one of hook, .*length"),
        (topic("aspects: {a: b}"), "aspects: this should be a list"),
        (topic("kind: move, aspects: tone"), "'tone' is a skill, but this is a move topic. Use hook, thesis"),
        (topic("aspects: [thesis, tone]"), "'tone' is a skill, but this is a move topic"),
        (topic("manual: true, aspects: tone"), "this is a manual topic. Remove the aspects"),
        (topic("manual: true, kind: skill"), "it is manual, but its kind is skill"),
        (topic("kind: move"), "does not say which move it is. Name one of hook, .*citations"),
        (topic("scale: {max: 0}"), "must be above min"),
        (topic("scale: {max: 1, step: 0.3}"), "equal steps"),
        (topic("scale: {max: 1e6, step: 1e-300}"), "equal steps"),
    ],
)
def test_a_mistake_is_named_with_its_file(load, text, message):
    with pytest.raises(InputError, match=f"rubric.yaml.*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("keys", "kind", "aspects"),
    [
        ("manual: true", "manual", ()),
        ("manual: true, kind: manual", "manual", ()),
        ("title: Spelling, kind: Content", "content", ()),
        ("aspects: thesis", "move", ("thesis",)),
        ("title: Spelling, aspects: 'Tone, grammar, tone'", "skill", ("tone", "grammar")),
        ("title: Evidence for evolution and its sources, kind: move, aspects: [evidence]", "move", ("evidence",)),
        ("title: Evidence for evolution, kind: move", "move", ("evidence",)),
        ("title: Spelling, kind: skill", "skill", ("spelling",)),
        ("kind: skill", "skill", ()),
    ],
)
def test_what_the_rubric_says_of_a_kind_holds(load, keys, kind, aspects):
    rubric = load(topic(keys))
    [pinned] = Rubric.stored(rubric.pinned().model_dump(mode="json")).topics
    assert rubric.topics[0].nature == pinned.nature == Nature(kind, aspects)
    assert (pinned.kind, pinned.aspects, pinned.manual) == (kind, aspects, kind == "manual")


def test_the_organization_key_is_a_skill_in_a_group_of_its_own(load):
    rubric = load(topic("aspects: organization") + "\norganization: {scale: {max: 4}}")
    assert {criterion.nature.label for criterion in rubric.criteria} == {"a skill: organization"}
    groups = {kind: [own.id for own in topics] for kind, topics in rubric.kinds.items()}
    assert groups == {"skill": ["heat"], "organization": ["organization"]}


def test_json_may_not_give_a_key_twice(load):
    with pytest.raises(InputError, match="'topics' is given twice"):
        load('{"topics": [], "topics": []}', "rubric.json")


def test_the_total_is_weighted_and_needs_every_score_that_counts(load):
    rubric = load(topic("weight: 2, manual: true") + "\norganization: {scale: {min: 1, max: 4}}")
    assert rubric.content_topics == ()
    assert total(rubric, {"heat": 1, "organization": 4}) == 0.75
    assert total(rubric, {"heat": 1}) is None
    assert total(load(topic("weight: 0")), {"heat": 1}) is None


def test_a_scale_knows_its_scores():
    halves, continuous = Scale(min=1, max=4, step=0.5), Scale(max=10)
    assert [score in halves for score in (0.5, 1, 2.5, 2.6, math.nan)] == [False, True, True, False, False]
    assert [halves.nearest(value) for value in (-3, 2.3, 9)] == [1, 2.5, 4]
    assert [continuous.nearest(value) for value in (-3, 2.347, 11)] == [0, 2.35, 10]
    assert (str(halves), str(Scale.through([0, 7, 10]))) == ("1 to 4 in steps of 0.5", "0, 7, 10")


def total(rubric, scores):
    return Scorecard.add_up({}, scores, columns_of(rubric)).total
