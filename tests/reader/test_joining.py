"""The reader earns its weight, and the promises hold with it."""

import json
import random
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricate
from rubricate.errors import InputError, ignore
from rubricate.grading.marks import Marks, merge
from rubricate.grading.rule import Consent, for_student
from rubricate.reader.weighting import TopicSample, fit_weightings
from rubricate.scale import Scale

DRAFT = "A draft by the machine."


@pytest.fixture(scope="module")
def secretly_scored(arguments, grid):
    """Scores that the text does not show, so that only a reader who is told them can agree."""
    chance, ids = random.Random(0), [topic.id for topic in grid.scored_topics]
    return [replace(own, scores={id: chance.choice(grid.scales[id].levels) for id in ids}) for own in arguments[:26]]


@pytest.fixture(scope="module")
def informed(stub_type, secretly_scored, grid, tmp_path_factory):
    with stub_type() as server:
        server.script = [server.knowing(secretly_scored, grid, lenience=1)]
        model = rubricate.train(secretly_scored[:20], grid, reader=server.reader(), notify=ignore)
        model.save(path := tmp_path_factory.mktemp("reader") / "informed.rubricate")
        yield model, path, server


@pytest.fixture
def unseen(secretly_scored):
    return [replace(essay, scores={}) for essay in secretly_scored[20:]]


def test_a_generous_reader_that_knows_is_held_to_the_teachers_standard(informed, secretly_scored, unseen):
    model = informed[0]
    for id, found in model.reader_agreement.items():
        assert found.both.qwk > found.own.qwk + 0.3
        assert found.weight > 0.5
        assert model.agreement[id] == found.both
    pairs = zip(model.assess(unseen), secretly_scored[20:], strict=True)
    errors = [result.topics[id].score - score for result, essay in pairs for id, score in essay.scores.items()]
    assert abs(np.mean(errors)) < 0.25
    assert np.mean(np.abs(errors)) < 0.5


def test_its_share_is_named_and_a_score_above_the_minimum_has_evidence(informed, unseen, grid):
    model, moved = informed[0], 0
    results = model.assess(unseen)
    assert [model.assess([essay])[0] for essay in unseen] == results
    for result, alone in zip(results, model.with_reader(None).assess(unseen), strict=True):
        for id, opinion in result.second_reading.opinions.items():
            found = result.topics[id]
            assert opinion.own == alone.topics[id].score
            assert found.confidence <= 0.5 or not opinion.differs
            assert bool(found.evidence) == (found.score > grid.scales[id].min)
            assert set(found.evidence) <= {*opinion.evidence, *alone.topics[id].evidence}
            for reason in (own for own in found.reasons if own.kind == "reader"):
                assert reason.points == pytest.approx(found.expected - alone.topics[id].expected, abs=0.01)
                moved += 1
    assert moved > len(unseen)


def test_a_random_reader_changes_no_score(stub, scored_essays, heat_rubric, new_essays, model):
    chance = random.Random(0)
    stub.script = [lambda asked: {id: {"sentences": [1], "level": chance.randint(0, 2)} for id in asked.topics}]
    with pytest.warns(rubricate.RubricateWarning, match="holds 3 scored essays"):
        joined = rubricate.train(scored_essays, heat_rubric, reader=stub.reader("random"))
    assert not any(found.weight for found in joined.reader_agreement.values())
    assert [own.topics for own in joined.assess(new_essays)] == [own.topics for own in model.assess(new_essays)]


def test_a_reader_that_a_model_did_not_learn_with_only_comments_and_moves_the_queue(stub, model, new_essays):
    stub.script = [stub.everywhere(0)]
    with pytest.warns(rubricate.RubricateWarning, match="did not learn with harsh"):
        results = model.with_reader(stub.reader("harsh")).assess(new_essays)
    for result, alone in zip(results, model.assess(new_essays), strict=True):
        assert result.topics == alone.topics
        far = any(found.score == 2 for id, found in alone.topics.items() if id in result.second_reading.opinions)
        assert (result.priority > alone.priority) == far


def test_without_scores_the_result_is_provisional(read, stub, plain):
    stub.script = [stub.everywhere(2)]
    [result] = read("It is a mystery to most people.")
    assert result.topics["heat"].expected > plain.assess([result.text])[0].topics["heat"].expected
    assert (result.topics["heat"].provisional, result.topics["heat"].confidence) == (True, None)


def test_a_model_file_has_no_address_and_scores_alone_until_it_is_given_a_reader(
    informed, unseen, secretly_scored, grid
):
    model, path, server = informed
    assert b"127.0.0.1" not in zipfile.ZipFile(path).read("model.json")
    expected, before = model.assess(unseen), len(server.asked)
    with pytest.warns(rubricate.RubricateWarning, match="learned with a second reader, stub, and is scoring without"):
        alone = rubricate.load(path)
    never = rubricate.train(secretly_scored[:20], grid, notify=ignore)
    assert alone.assess(["Buses should be free.", *unseen]) == never.assess(["Buses should be free.", *unseen])
    assert alone.agreement == never.agreement
    assert len(server.asked) == before
    assert rubricate.load(path, reader=server.reader()).assess(unseen) == expected


def test_a_model_file_cannot_name_a_reader(informed, stub, tmp_path):
    with zipfile.ZipFile(informed[1]) as old, zipfile.ZipFile(tmp_path / "edited", "w") as new:
        reader = {"record": "SecondReader", "fields": {"url": stub.url, "model": "stub"}}
        second = {"record": "AttachedReader", "fields": {"reader": reader, "calibration": None}}
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | {"second": second}))
        new.writestr("arrays.safetensors", old.read("arrays.safetensors"))
    with pytest.raises(InputError, match="damaged"):
        rubricate.load(tmp_path / "edited")
    assert not stub.asked


def test_an_essay_that_it_missed_has_the_verdict_of_the_model_alone(informed, stub, unseen):
    stub.script = ["No idea."]
    [missed], [read] = (
        informed[0].with_reader(stub.reader(), notify=ignore).assess(unseen[:1]),
        informed[0].assess(unseen[:1]),
    )
    assert {own.verdict for own in missed.topics.values() if own.verdict} == {"Weak"}
    assert "Good" in {own.verdict for own in read.topics.values()}


def test_a_misconception_is_no_evidence_whoever_cites_it(stub):
    topic = {"id": "heat", "description": "Warm water harms coral.", "misconceptions": ["Cold water harms coral."]}
    stub.script = [stub.everywhere(2)]
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": [topic]}), reader=stub.reader())
    [result] = model.assess(["Cold water harms coral."])
    assert (result.topics["heat"].score, result.second_reading.opinions) == (0, {})


def test_a_comment_goes_to_a_student_only_as_the_teachers_own(informed, unseen, grid):
    [result] = informed[0].assess(unseen[:1])
    everything, id = Consent(provisional=True, flagged=True), grid.topics[0].id
    for own in (result, merge(grid, result, Marks(), checked=True)):
        assert DRAFT not in repr(for_student(own, grid, everything))
    accepted = for_student(merge(grid, result, Marks(feedback={id: DRAFT})), grid, everything)
    assert [item.source for item in accepted.feedback if item.message == DRAFT] == ["teacher"]


def test_with_no_reader_nothing_is_imported_for_one(example, tmp_path):
    program = f"""
import sys
from rubricate.cli import main
scored, rubric = {str(example / "scored.csv")!r}, ["--rubric", {str(example / "rubric.yaml")!r}, "--encoder", "none"]
main(["train", scored, *rubric, "-o", "model"], standalone_mode=False)
main(["assess", scored, "--model", "model", "-o", "out.html"], standalone_mode=False)
import rubricate.cli.evaluate, rubricate.evaluation.experiment
print([name for name in sys.modules if name.startswith(("openai", "rubricate.reader"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "[]\n"


@settings(max_examples=50)
@given(st.lists(st.lists(st.tuples(*[st.sampled_from([1, 2, 3, 4, np.nan])] * 3), max_size=12), min_size=1, max_size=3))
def test_any_scores_give_a_weighting_that_stays_on_the_scale(topics):
    scale = Scale(min=1, max=4, step=1)
    tables = [np.array(rows, dtype=float).reshape(-1, 3).T for rows in topics]
    for found in fit_weightings([TopicSample(scale, own[0], own[[1, 1]], own[2]) for own in tables]):
        score, expected = found.joined(np.array([[1.0, 1, 4, 4]] * 2), np.array([1.0, 4, 1, 4]))
        assert all(own in scale for own in score)
        assert score[0] == 1
        assert expected[0] <= expected[1] <= expected[3]
